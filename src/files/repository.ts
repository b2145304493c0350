import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";

/** The repository that a folder is in. A folder outside any stands for itself. Links in the paths are followed. */
export interface Repository {
  /** The top of this checkout, which may be a worktree. */
  root: string;
  /** The path of the main checkout, or of a bare repository. Its worktrees share it, and another clone does not. */
  id: string;
  /** What its agent is called. Two repositories can have the same name. */
  name: string;
  /** Absent while HEAD is detached. */
  branch?: string;
}

/** Reads git's own files, since starting git would double the time of a hook. Never throws. */
export function repositoryOf(folder: string): Repository {
  const start = realPath(folder);
  let root = start;
  while (!existsSync(join(root, ".git"))) {
    if (root === dirname(root)) return { root: start, id: start, name: repositoryName(start) };
    root = dirname(root);
  }
  const gitDir = gitDirOf(root);
  const id = mainOfWorktree(root, gitDir) ?? mainOfSubmodule(root, gitDir) ?? root;
  // Git allows no branch to start with a dot, and writes ".invalid" here when its refs are not in files.
  const branch = /^ref: refs\/heads\/([^.].*)$/.exec(textOf(join(gitDir, "HEAD")))?.[1];
  return { root, id, name: repositoryName(id), branch };
}

/** The last part of a repository's path, whichever system wrote it, less the ending of a bare one. */
export function repositoryName(id: string): string {
  return (id.split(/[\\/]/).findLast(Boolean) ?? id).replace(/(?<=.)\.git$/, "");
}

/** Whether an operator's word means this agent: its name, or the end of its repository's path, as in `clientA/app`. */
export function isCalled(word: string, name: string, repo = ""): boolean {
  if (word === name) return true;
  const path = repo.replaceAll("\\", "/");
  return word.includes("/") && repositoryName(repo) === name && (path === word || path.endsWith(`/${word}`));
}

/** Whether git has been at work in a checkout since this time. It writes its index last when it checks out or stages. */
export function hasGitRunSince(root: string, time: number): boolean {
  const index = join(gitDirOf(root), "index");
  return existsSync(`${index}.lock`) || (existsSync(index) && statSync(index).mtimeMs >= time);
}

/** The worktrees that git lists. It keeps one whose folder was deleted until it is pruned. Never throws. */
export function worktreesOf(id: string): string[] {
  const folder = join(existsSync(join(id, ".git")) ? gitDirOf(id) : id, "worktrees");
  try {
    return readdirSync(folder).map((name) => dirname(pathIn(join(folder, name), "gitdir") ?? folder));
  } catch {
    return [];
  }
}

/** In a worktree or a submodule, `.git` is a file that names the folder. */
function gitDirOf(root: string): string {
  const pointer = /^gitdir: (.+)$/.exec(textOf(join(root, ".git")))?.[1];
  return pointer ? realPath(resolve(root, pointer)) : join(root, ".git");
}

function mainOfWorktree(root: string, gitDir: string): string | undefined {
  // The repository must point back, or any copied or unpacked folder could pass for a worktree of it.
  if (pathIn(gitDir, "gitdir") !== join(root, ".git")) return undefined;
  const shared = pathIn(gitDir, "commondir");
  if (!shared) return undefined;
  if (basename(shared) === ".git" || gitDirOf(dirname(shared)) === shared) return dirname(shared);
  const submodule = /^\s*worktree = (.+)$/m.exec(textOf(join(shared, "config")))?.[1];
  return submodule ? realPath(resolve(shared, submodule)) : shared;
}

/** A submodule is a repository of its own, and the same one in each worktree of the repository around it. */
function mainOfSubmodule(root: string, gitDir: string): string | undefined {
  if (gitDir.startsWith(root + sep) || !gitDir.includes(`${sep}modules${sep}`) || root === dirname(root))
    return undefined;
  const outer = repositoryOf(dirname(root));
  return join(outer.id, relative(outer.root, root));
}

function pathIn(gitDir: string, file: string): string | undefined {
  const path = textOf(join(gitDir, file));
  return path ? realPath(resolve(gitDir, path)) : undefined;
}

const LARGEST_FILE = 1024 * 1024;

/** Empty for anything but a small, readable file: reading a named pipe would never end. */
function textOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= LARGEST_FILE ? readFileSync(path, "utf8").trim() : "";
  } catch {
    return "";
  }
}

export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return resolve(path);
  }
}
