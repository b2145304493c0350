import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";

const SETTINGS = ["user.name=test", "user.email=test@example.com", "protocol.file.allow=always"];

/** Runs the real git, with none of the user's configuration. */
export function git(cwd: string, ...args: string[]): void {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  execFileSync("git", [...SETTINGS.flatMap((setting) => ["-c", setting]), ...args], { cwd, env, stdio: "pipe" });
}

/** Makes a repository with one commit on `main`, and returns its path. */
export function newRepository(path: string): string {
  mkdirSync(path, { recursive: true });
  git(path, "init", "--initial-branch=main");
  git(path, "commit", "--allow-empty", "--message=Start");
  return path;
}

/** Adds a worktree on a branch named after its folder, and returns its path. */
export function newWorktree(repository: string, path: string): string {
  git(repository, "worktree", "add", path);
  return path;
}
