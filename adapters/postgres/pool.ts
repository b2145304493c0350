import pg from "pg";
import {
  type Address,
  failure,
  hangUp,
  inTransaction,
  QUICK,
  type Query,
  queryOn,
  type Sql,
  sessionSettings,
} from "./connection.ts";

export interface Pool extends Sql {
  /** Work that overlaps shares one connection, where its statements run in order with no round trip between them. */
  pipelined<T>(work: (query: Query) => Promise<T>): Promise<T>;
  close(): void;
}

/** A connection that goes back to the pool when its last user is done, or is dropped if any of them failed. */
interface Loan {
  client: Promise<pg.PoolClient>;
  users: number;
  hasFailed: boolean;
}

export function openPool(address: Address): Pool {
  const pool = new pg.Pool({ ...address.config, max: 8, pipeline: true });
  const open = new Set<pg.Client>();
  // The pool drops a connection that breaks, and whoever was using it hears through the statement.
  pool.on("error", () => {}).on("remove", (client) => open.delete(client as unknown as pg.Client));
  let shared: Loan | undefined;

  async function connect(): Promise<pg.PoolClient> {
    const client = (await pool.connect().catch((error) => {
      throw failure(address, error);
    })) as pg.PoolClient & pg.Client;
    if (open.has(client)) return client;
    open.add(client.on("error", () => {}));
    await queryOn(client, address)(sessionSettings(address), undefined, QUICK).catch((error) => {
      client.release(true);
      throw error;
    });
    return client;
  }

  const borrow = (): Loan => ({ client: connect(), users: 0, hasFailed: false });

  async function use<T>(loan: Loan, work: (query: Query) => Promise<T>): Promise<T> {
    let client: pg.PoolClient | undefined;
    loan.users++;
    try {
      client = await loan.client;
      return await work(queryOn(client, address));
    } catch (error) {
      loan.hasFailed = true;
      throw error;
    } finally {
      if (--loan.users === 0) client?.release(loan.hasFailed);
    }
  }

  return {
    query: (...request) => use(borrow(), (query) => query(...request)),
    transaction: (work) => use(borrow(), (query) => inTransaction(query, work)),
    pipelined(work) {
      if (!shared || shared.users === 0 || shared.hasFailed) shared = borrow();
      return use(shared, work);
    },
    close() {
      if (!pool.ending) void pool.end();
      for (const client of open) hangUp(client);
    },
  };
}
