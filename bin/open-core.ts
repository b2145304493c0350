import type { Database } from "../adapters/postgres/database.ts";
import { Core } from "../src/core.ts";
import type { Log } from "../src/log.ts";
import type { Cache } from "../src/state/cache.ts";
import type { Invocation } from "./invocation.ts";
import { databaseFrom } from "./open-database.ts";

/** The database of each core that stands on one. */
export const databases = new WeakMap<Core, Database>();

export async function openCore({ env, paths }: Invocation, log: Log, cache?: Cache): Promise<Core> {
  const database = await databaseFrom(env, log);
  try {
    const core = await Core.open({ paths, log, database, cache });
    if (database) databases.set(core, database);
    return core;
  } catch (error) {
    await database?.store.close();
    throw error;
  }
}
