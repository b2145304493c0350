import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Paths } from "../config/paths.ts";
import type { Settings } from "../config/schema.ts";
import { attempt } from "../errors.ts";
import { versionOf as fileVersion } from "../files/version.ts";
import { historyPath } from "../history/file-history.ts";
import { discoverLedgers, type LedgerFile } from "../ledger/discover.ts";
import { hashText } from "../ledger/hash.ts";
import { copiesOf, filesOf } from "../sources/copies.ts";
import { logsFolder, tableOf } from "../sources/records.ts";
import { tablePath } from "../state/file-records.ts";
import { COPIES } from "./copy-table.ts";
import type { Identity } from "./ownership.ts";

/** File times can tick this coarsely, and a ledger that was written within it may be in the middle of a trim. */
export const SETTLED_MS = 2000;

export interface BacklogVersion {
  /** Undefined while a file is so newly written that a further change might not show. So is a ledger's. */
  whole: number | undefined;
  ledgers: { file: LedgerFile; version: number | undefined }[];
}

/** Numbers that stand for all that a `Core` would read for this agent, found without reading any of it. */
export function backlogVersion(paths: Paths, settings: Settings, agent: Identity, now: number): BacklogVersion {
  const versionOf = (about: unknown, files: string[]) => {
    const stats = attempt(() => files.map((path) => statSync(path, { throwIfNoEntry: false })));
    if (!stats || stats.some((one) => one && now - one.ctimeMs < SETTLED_MS)) return undefined;
    return hashText(JSON.stringify(about) + stats.map(fileVersion).join());
  };
  const ledgers = discoverLedgers(paths, settings, agent).map((file) => {
    const { log, location, name, role } = file;
    if (!log) return { file, version: versionOf([location, name, role], [location]) };
    const copies = copiesOf(log);
    const files = filesOf(copies).map(({ path, isFresh }) => ({ path, isFresh }));
    const records = tablePath(logsFolder(paths.state), tableOf(log.location).name);
    const about = [location, name, log.repo, existsSync(log.repo), [...copies.keys()], files];
    return { file, version: versionOf(about, [...files.map(({ path }) => path), records]) };
  });
  const versions = ledgers.map(({ version }) => version);
  // The last is where released versions kept mutes.
  const state = [historyPath(paths.state), tablePath(paths.state, COPIES.name), join(paths.state, "mutes.json")];
  return { ledgers, whole: versions.includes(undefined) ? undefined : versionOf([settings, paths, versions], state) };
}
