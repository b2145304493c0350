import { realpathSync } from "node:fs";
import { basename, dirname, join, parse, sep } from "node:path";
import { expandPath, type Paths, USUAL_PLACES } from "../config/paths.ts";
import type { Settings } from "../config/schema.ts";
import { attempt } from "../errors.ts";
import { expand, isGlob, mayExist } from "../files/glob.ts";
import { repositoryName } from "../files/repository.ts";
import { logsNamedBy, type SourceLog } from "../sources/logs.ts";
import type { Ledger } from "./store.ts";

export interface LedgerFile extends Omit<Ledger, "store"> {
  /** The path or glob that names it. */
  pattern: string;
  /** Set if it is no ledger, but the log of another tool. */
  log?: SourceLog;
}

/**
 * The ledger files to follow now. A file named twice is listed once, under the name that the config gives it. With
 * `agent`, the logs of other tools are only that agent's.
 */
export function discoverLedgers(
  paths: Paths,
  settings: Settings,
  agent?: { name: string; repo?: string; isNamed?: boolean },
): LedgerFile[] {
  const repo = agent?.isNamed ? undefined : agent?.repo;
  const file = (location: string, name: string, role: Ledger["role"], pattern = location): LedgerFile => ({
    name,
    location,
    role,
    pattern,
  });
  const listed = ({ name, path }: { name?: string; path: string }): LedgerFile[] =>
    expand(path).flatMap(({ found, matched }) => {
      const logs = logsNamedBy(found, { state: paths.state, isGlobMatch: isGlob(path), repo });
      if (!logs) return file(found, matched || name || nameFromPath(found), "other", path);
      return logs.map((log) => ({
        ...file(log.location, (!matched && name) || repositoryName(log.repo), "other", path),
        log,
      }));
    });
  const usual = () =>
    paths.protoAgent.flatMap((pattern) =>
      expand(pattern)
        .filter(({ found }) => mayExist(found))
        .map(({ found, matched }) => file(found, matched || nameFromPath(found), "other", pattern)),
    );

  const byRealPath = new Map<string, LedgerFile>();
  const others =
    settings.ledgers?.flatMap((one) => (isUsualPlaces(one.path, paths) ? usual() : listed(one))) ?? usual();
  for (const other of others.filter(({ log, name }) => !log || !agent || name === agent.name)) {
    const real = realPath(other.location);
    if (!byRealPath.has(real)) byRealPath.set(real, other);
  }
  for (const ours of [file(paths.vents, "gptme", "vents"), file(paths.ledger, "local", "own")]) {
    const real = realPath(ours.location);
    byRealPath.set(real, { ...ours, name: byRealPath.get(real)?.name ?? ours.name });
  }
  return [...byRealPath.values()].sort((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role));
}

const ROLES = ["own", "vents", "other"];

/** Every path or glob under which a ledger would be followed, whether or not one is there yet. */
export function ledgerPatterns(paths: Paths, settings: Settings): string[] {
  const listed = settings.ledgers?.flatMap(({ path }) => (isUsualPlaces(path, paths) ? paths.protoAgent : path));
  return [paths.ledger, paths.vents, ...(listed ?? paths.protoAgent)];
}

export const isUsualPlaces = (path: string, { home }: Paths): boolean => path === expandPath(USUAL_PLACES, home, ".");

/** The last part of the path that is more telling than "friction". */
function nameFromPath(path: string): string {
  const parts = [...dirname(path).split(sep), parse(path).name];
  return parts.findLast((part) => !/^(friction|friction-ledger|ledger)?$/.test(part))?.replace(/^\./, "") ?? "ledger";
}

/** Follows links in as much of the path as exists. */
function realPath(path: string): string {
  const real = attempt(() => realpathSync.native(path));
  return real ?? (dirname(path) === path ? path : join(realPath(dirname(path)), basename(path)));
}
