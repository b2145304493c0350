import pg from "pg";
import { codeOf, FrictionError, messageOf } from "../../src/errors.ts";
import { MASK } from "../../src/text/secrets.ts";
import { SECOND } from "../../src/text/time.ts";
import { tlsFix } from "./tls.ts";

export type Query = <Row>(statement: string, values?: unknown[], timeLimit?: number) => Promise<Row[]>;

/** Runs statements on a pool of connections, or on one. Its errors hold no password. */
export interface Sql {
  query: Query;
  transaction<T>(work: (query: Query) => Promise<T>): Promise<T>;
}

export interface Address {
  config: pg.ClientConfig;
  /** "db.example.com:5432/friction" */
  name: string;
  password: string;
  /** Marks our own notifications, so that we are not woken by our own writes. */
  origin: string;
}

export const CHANNEL = "friction";
export const NOTIFY = `pg_notify('${CHANNEL}', current_setting('friction.origin'))`;
/** The time limit of a statement that waits for no lock. */
export const QUICK = 4 * SECOND;
const TIME_LIMIT = 15 * SECOND;

/**
 * The feed needs each statement to see the latest commits. The time limits free the locks of a replica that hangs, and
 * end a session that is still waiting for a lock after we hung up, which would otherwise use up a connection.
 */
export const sessionSettings = ({ origin }: Address): string =>
  `SET friction.origin = '${origin}'; SET default_transaction_isolation = 'read committed';
  SET idle_in_transaction_session_timeout = '5s'; SET tcp_user_timeout = '5s';
  SET statement_timeout = ${TIME_LIMIT}`;

export function failure({ name, password }: Address, error: unknown): FrictionError {
  const cause = (messageOf(error) || (codeOf(error) ?? "no answer")).replace(/\.$/, "");
  // A short password may be a word of the message, such as the user's name, and masking it there would give it away.
  const safe = password.length > 8 ? cause.replaceAll(password, MASK) : cause;
  return new FrictionError(`Can't use PostgreSQL at ${name}: ${safe}. ${tlsFix(cause) ?? ""}`.trimEnd());
}

export function queryOn(client: pg.ClientBase, address: Address): Query {
  return async (statement, values, timeLimit = TIME_LIMIT) => {
    const request = { text: statement, values, query_timeout: timeLimit };
    try {
      return (await client.query(request)).rows;
    } catch (error) {
      throw failure(address, error);
    }
  };
}

/** If `work` fails, the caller drops the connection, which rolls back. */
export async function inTransaction<T>(query: Query, work: (query: Query) => Promise<T>): Promise<T> {
  await query("BEGIN");
  const result = await work(query);
  await query("COMMIT");
  return result;
}

/** Closes at once. A polite goodbye would wait on a server that hangs. */
export function hangUp(client: pg.Client): void {
  void client.end().catch(() => {});
  client.connection.stream.destroy();
}

/** A connection of its own, for what belongs to a session. `onLost` is called once it can no longer be used. */
export async function connect(address: Address, onLost: () => void): Promise<pg.Client> {
  const client = new pg.Client(address.config);
  client.on("error", onLost).on("end", onLost);
  await client.connect().catch((error) => {
    throw failure(address, error);
  });
  return client;
}
