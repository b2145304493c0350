import type { LedgerFile } from "../ledger/discover.ts";
import { JsonlStore } from "../ledger/jsonl/store.ts";
import type { Store } from "../ledger/store.ts";
import type { Log } from "../log.ts";
import { type SourceOptions, SourceStore } from "./store.ts";

export type StoreOptions = Omit<SourceOptions, "agent"> & { log: Log };

/** The store for a ledger, or for another tool's log. */
export function openStore(
  { location, name, log }: Pick<LedgerFile, "location" | "name" | "log">,
  options: StoreOptions,
): Store {
  return log
    ? new SourceStore(log, { ...options, agent: name })
    : new JsonlStore(location, { log: options.log, spareFolder: options.state });
}
