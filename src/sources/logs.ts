import { closeSync, type Dirent, existsSync, openSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { readAt } from "../files/bytes.ts";
import { childrenOf as listFolder } from "../files/glob.ts";
import { realPath, repositoryOf } from "../files/repository.ts";
import { logsEverRead } from "./records.ts";
import type { Source } from "./source.ts";
import { SOURCES } from "./table.ts";

/** A log of another tool. Its copies in a repository's worktrees are one log. */
export interface SourceLog {
  source: Source;
  /** Where it is, or would be, in the main checkout. */
  location: string;
  /** Where it was found, which may be in a worktree. */
  path: string;
  /** As `Repository.id`. */
  repo: string;
}

/** Where repositories keep a log, besides their top folder. */
const USUAL_FOLDERS = /^(?:docs?|notes|\.agents|\.claude|\.github|\.papercuts)$/i;
/** How far below a folder its repositories may be: enough for host/owner/name. */
const DEPTH = 4;

export interface Search {
  /** The state folder. */
  state: string;
  /** A glob may match a thousand ledgers, so its files are told by name and not opened. */
  isGlobMatch: boolean;
  /** Only this repository's logs are wanted from a folder. */
  repo?: string;
}

/** The logs that a path under `ledgers` stands for, or undefined if it is a ledger. */
export function logsNamedBy(path: string, { state, isGlobMatch, repo }: Search): SourceLog[] | undefined {
  const byName = SOURCES.find((source) => source.isLog(path));
  if (!byName && !path.endsWith(".jsonl") && existsSync(`${path}${sep}.`) && listFolder(path)) {
    const folder = realPath(path);
    const found = repo ? logsOfRepositoryUnder(folder, repo) : logsUnder(folder);
    return [...found, ...deletedUnder(folder, state, found, repo)];
  }
  if (!byName && (isGlobMatch || /[\\/]friction(?:-ledger)?\.jsonl$/.test(path))) return undefined;
  const opening = openingOf(path);
  const source = opening ? SOURCES.find((one) => one.opensWith?.(opening, path)) : byName;
  return source && [logIn(source, realPath(path))];
}

/** A log that was deleted from a repository that is still there, as on a switch to a branch that has none. */
function deletedUnder(folder: string, state: string, found: SourceLog[], repo: string | undefined): SourceLog[] {
  const isFound = new Set(found.map(({ location }) => location));
  return logsEverRead(state)
    .filter(
      (read) => isWithin(read.location, folder) && !isFound.has(read.location) && (repo ?? read.repo) === read.repo,
    )
    .filter((read) => existsSync(read.repo) && !existsSync(read.location))
    .flatMap((read) =>
      SOURCES.filter(({ isLog }) => isLog(read.location)).map((source) => ({ ...read, source, path: read.location })),
    );
}

/** The logs in the usual places of a repository or project, or of each one under a folder. */
function logsUnder(folder: string, depth = DEPTH): SourceLog[] {
  const children = childrenOf(folder);
  const isRepository = children.some(({ name }) => name === ".git");
  const own = isRepository ? logsOfRepository(folder) : logsIn(folder, children);
  // A folder of repositories may be under version control itself, so the first is always looked into.
  const below = isRepository ? (depth === DEPTH ? 1 : 0) : depth;
  const deeper = below > 0 ? children.filter(isWalked) : [];
  return [...own, ...deeper.flatMap(({ name }) => logsUnder(join(folder, name), below - 1))];
}

/** Those of `logsUnder` that belong to one repository, found without looking at the others. */
function logsOfRepositoryUnder(folder: string, repo: string): SourceLog[] {
  if (isWithin(folder, repo)) return logsUnder(folder);
  return checkoutsOf(repo).some((checkout) => isWithin(checkout, folder)) ? logsOfRepository(repo) : [];
}

export const logsOfRepository = (root: string): SourceLog[] =>
  checkoutsOf(repositoryOf(root).id).flatMap((checkout) => logsIn(checkout));

/** Every log under a folder, however deep. This takes too long for anything but `friction follow`. */
export function allLogsUnder(folder: string): SourceLog[] {
  const children = childrenOf(folder);
  const deeper = children.filter(isWalked);
  return [...logsAmong(folder, children), ...deeper.flatMap(({ name }) => allLogsUnder(join(folder, name)))];
}

/** Other people's code, build output, and logs that are only samples. */
const NEVER_OURS =
  /^(?:node_modules|vendor|third_party|site-packages|target|dist|build|fixtures|testdata|templates|examples)$/;

/** The main checkout and the worktrees that git lists for it. */
export function checkoutsOf(repo: string): string[] {
  const list = [join(repo, ".git/worktrees"), join(repo, "worktrees")].find(existsSync);
  const worktrees = (list ? childrenOf(list) : []).flatMap(({ name }) => {
    try {
      const folder = join(list as string, name);
      return realPath(dirname(resolve(folder, readFileSync(join(folder, "gitdir"), "utf8").trim())));
    } catch {
      return [];
    }
  });
  return [repo, ...worktrees.filter((root) => root !== repo && repositoryOf(root).id === repo)];
}

export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);

function logsIn(folder: string, children = childrenOf(folder)): SourceLog[] {
  const usual = children.filter((child) => child.isDirectory() && USUAL_FOLDERS.test(child.name));
  const inside = usual.map(({ name }) => join(folder, name));
  return [...logsAmong(folder, children), ...inside.flatMap((path) => logsAmong(path, childrenOf(path)))];
}

/** A link is passed over: in a stranger's repository it could lead to any file of ours. */
function logsAmong(folder: string, children: Dirent[]): SourceLog[] {
  return children.flatMap((child) => {
    const path = folder + sep + child.name;
    const source = SOURCES.find((one) => one.isLog(path) && (one.filesIn ? child.isDirectory() : child.isFile()));
    return source ? logIn(source, realPath(path)) : [];
  });
}

function logIn(source: Source, path: string): SourceLog {
  // Outside a repository, a log in a usual folder still belongs to the project above it.
  const folder = dirname(path);
  const { root, id } = repositoryOf(folder);
  const isAside = !existsSync(join(root, ".git")) && USUAL_FOLDERS.test(relative(dirname(folder), folder));
  return { source, path, location: join(id, relative(root, path)), repo: isAside ? dirname(folder) : id };
}

const isWalked = (child: Dirent) =>
  child.isDirectory() &&
  !NEVER_OURS.test(child.name) &&
  (!child.name.startsWith(".") || USUAL_FOLDERS.test(child.name));

const childrenOf = (folder: string) => listFolder(folder) ?? [];

function openingOf(path: string): string {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return "";
    const fd = openSync(path, "r");
    try {
      return readAt(fd, 0, 512).toString().trim();
    } finally {
      closeSync(fd);
    }
  } catch {
    return "";
  }
}
