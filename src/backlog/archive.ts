import type { Key } from "../ledger/entry.ts";
import type { Ledger } from "../ledger/store.ts";
import { DAY, NO_TIME } from "../text/time.ts";
import type { Backlog } from "./backlog.ts";

const KEEP_RESOLVED_MS = 30 * DAY;

/** The entries that may leave an overfull ledger: those resolved long ago, and never an open one. */
export function dueForArchive(backlog: Backlog, ledger: Ledger, maxEntries: number, now: number): Key[] {
  if (ledger.store.health().entries <= maxEntries) return [];
  const isDue = (time = NO_TIME) => time !== NO_TIME && now - time > KEEP_RESOLVED_MS;
  return backlog.occurrences(ledger).flatMap(({ key, resolution }) => (isDue(resolution?.time) ? [key] : []));
}
