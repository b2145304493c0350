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
  close(): void;
}

export function openPool(address: Address): Pool {
  const pool = new pg.Pool({ ...address.config, max: 8 });
  const open = new Set<pg.Client>();
  // The pool drops a connection that breaks, and whoever was using it hears through the statement.
  pool.on("error", () => {}).on("remove", (client) => open.delete(client as unknown as pg.Client));

  /** Lends a connection, and drops it if the work fails. */
  async function withConnection<T>(work: (query: Query) => Promise<T>): Promise<T> {
    const client = (await pool.connect().catch((error) => {
      throw failure(address, error);
    })) as pg.PoolClient & pg.Client;
    const query = queryOn(client, address);
    try {
      if (!open.has(client)) {
        open.add(client.on("error", () => {}));
        await query(sessionSettings(address), undefined, QUICK);
      }
      const result = await work(query);
      client.release();
      return result;
    } catch (error) {
      client.release(true);
      throw error;
    }
  }

  return {
    query: (...request) => withConnection((query) => query(...request)),
    transaction: (work) => withConnection((query) => inTransaction(query, work)),
    close() {
      if (!pool.ending) void pool.end();
      for (const client of open) hangUp(client);
    },
  };
}
