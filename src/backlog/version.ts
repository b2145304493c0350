import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Paths } from "../config/paths.ts";
import type { Settings } from "../config/schema.ts";
import { historyPath } from "../history/file-history.ts";
import { discoverLedgers } from "../ledger/discover.ts";
import { hashText } from "../ledger/hash.ts";
import { copiesOf, filesOf } from "../sources/copies.ts";
import { logsFolder, tableOf } from "../sources/records.ts";
import { tablePath } from "../state/file-records.ts";
import { COPIES } from "./copy-table.ts";
import type { Identity } from "./ownership.ts";

/** File times can tick this coarsely, and a ledger that was written within it may be in the middle of a trim. */
export const SETTLED_MS = 2000;

/**
 * A number that stands for all that a `Core` would read for this agent, found without reading any of it. Undefined while
 * a file is so newly written that a further change might not show.
 */
export function backlogVersion(paths: Paths, settings: Settings, agent: Identity, now: number): number | undefined {
  let isSettled = true;
  const versionOf = (path: string) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && now - stats.ctimeMs < SETTLED_MS) isSettled = false;
    return stats && [stats.dev, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs];
  };
  const ledgers = discoverLedgers(paths, settings, agent).map(({ log, ...ledger }) => {
    if (!log) return [ledger, versionOf(ledger.location)];
    const copies = copiesOf(log);
    const files = filesOf(copies).map(({ path, isFresh }) => [path, isFresh, versionOf(path)]);
    const records = versionOf(tablePath(logsFolder(paths.state), tableOf(log.location).name));
    return [ledger, log.repo, existsSync(log.repo), [...copies.keys()], files, records];
  });
  // The last is where released versions kept mutes.
  const state = [historyPath(paths.state), tablePath(paths.state, COPIES.name), join(paths.state, "mutes.json")];
  const version = hashText(JSON.stringify([settings, paths, ledgers, state.map(versionOf)]));
  return isSettled ? version : undefined;
}
