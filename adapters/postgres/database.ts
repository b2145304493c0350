import type { HistoryStore } from "../../src/history/history.ts";
import type { Store } from "../../src/ledger/store.ts";
import type { Log } from "../../src/log.ts";
import type { State } from "../../src/state/state.ts";
import { reach } from "./address.ts";
import { postgresHistory } from "./history.ts";
import { openPool } from "./pool.ts";
import { migrate } from "./schema.ts";
import { openSenderLock, type SenderLock } from "./sender-lock.ts";
import { PostgresState } from "./state.ts";
import { PostgresStore } from "./store.ts";

/** Closing its store closes all of it, except the locks. */
export interface Database {
  /** The same for every replica, however it reaches the database, since shared records name their ledger by it. */
  location: string;
  store: Store;
  state: State;
  history: HistoryStore;
  openSenderLock(): Promise<SenderLock>;
}

/** Connects, and creates or migrates the schema. It reads no entry. */
export async function openDatabase(url: string, log: Log): Promise<Database> {
  const address = await reach(url);
  const pool = openPool(address);
  await migrate(pool).catch((error) => {
    pool.close();
    throw error;
  });
  const state = new PostgresState(pool);
  const history = postgresHistory(pool);
  const store = new PostgresStore({ address, pool, state, log, onWake: history.wake });
  return { location: "PostgreSQL", store, state, history, openSenderLock: () => openSenderLock(address) };
}
