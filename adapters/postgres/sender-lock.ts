import { createQueue } from "../../src/files/queue.ts";
import type { State } from "../../src/state/state.ts";
import { SECOND } from "../../src/text/time.ts";
import {
  type Address,
  connect,
  hangUp,
  inTransaction,
  QUICK,
  queryOn,
  type Sql,
  sessionSettings,
} from "./connection.ts";
import { PostgresState } from "./state.ts";

/** A session that contends for the right to send alerts. It never reconnects, so open another once it has ended. */
export interface SenderLock {
  /** Takes the lock unless another session has it. */
  tryTake(): Promise<boolean>;
  /** Asks the database whether this session, and so any lock that it took, still stands. */
  isAlive(): Promise<boolean>;
  /** Writes through this session, so a holder that was deposed can't overwrite its successor's records. */
  state: State;
  ended: AbortSignal;
  end(): void;
}

export async function openSenderLock(address: Address): Promise<SenderLock> {
  const ending = new AbortController();
  const client = await connect(address, () => ending.abort());
  const query = queryOn(client, address);
  const queue = createQueue();

  function end(): void {
    ending.abort();
    hangUp(client);
  }
  const inTurn = <T>(work: () => Promise<T>) =>
    queue(work).catch((error) => {
      end();
      throw error;
    });
  const sql: Sql = {
    query: (text, values) => inTurn(() => query(text, values, QUICK)),
    transaction: (work) => inTurn(() => inTransaction((text, values) => query(text, values, QUICK), work)),
  };
  const isAlive = () =>
    sql.query("SELECT").then(
      () => true,
      () => false,
    );

  // The database ends a session that falls silent, which frees the lock of a holder that hangs or is cut off.
  await sql.query(`${sessionSettings(address)}; SET idle_session_timeout = '5s'`);
  const heartbeat = setInterval(() => (ending.signal.aborted ? clearInterval(heartbeat) : isAlive()), SECOND).unref();

  async function tryTake(): Promise<boolean> {
    const statement = "SELECT pg_try_advisory_lock('friction_head'::regclass::oid::int, 1) AS taken";
    return (await sql.query<{ taken: boolean }>(statement))[0]?.taken === true;
  }
  return { tryTake, isAlive, state: new PostgresState(sql), ended: ending.signal, end };
}
