import { lstatSync } from "node:fs";
import { join, relative } from "node:path";
import { hasGitRunSince } from "../files/repository.ts";
import { MINUTE } from "../text/time.ts";
import { checkoutsOf, type SourceLog } from "./logs.ts";
import type { FileRead } from "./records.ts";

export interface LogFile {
  path: string;
  /** Changes whenever the file does. */
  version: string;
  size: number;
  changedAt: number;
  /** Something other than git wrote it within the last minute, and may not have finished. */
  isFresh: boolean;
}

/** The files that each copy of a log has now, by the copy's path. */
export type Copies = Map<string, { checkout: string; files: LogFile[] }>;

export function copiesOf({ source, location, repo }: SourceLog): Copies {
  const copies: Copies = new Map();
  for (const checkout of checkoutsOf(repo)) {
    const path = join(checkout, relative(repo, location));
    const isFolder = source.filesIn && lstatSync(path, { throwIfNoEntry: false })?.isDirectory();
    const paths = isFolder ? (source.filesIn?.(path) ?? []).map((name) => join(path, name)) : [path];
    const files = paths.flatMap((file) => fileAt(file, checkout) ?? []);
    if (files.length > 0 || isFolder) copies.set(path, { checkout, files });
  }
  return copies;
}

function fileAt(path: string, checkout: string): LogFile | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  const { ino, size, ctimeMs: changedAt } = stats;
  const isFresh = Date.now() - changedAt < MINUTE && !hasGitRunSince(checkout, changedAt);
  return { path, version: `${ino}:${size}:${changedAt}`, size, changedAt, isFresh };
}

export const filesOf = (copies: Copies): LogFile[] => [...copies.values()].flatMap(({ files }) => files);

/** Whether reading the file again would tell nothing new. */
export const isAsRead = (file: LogFile, read: FileRead | undefined): read is FileRead =>
  read?.version === file.version && (!read.isWaiting || file.isFresh);
