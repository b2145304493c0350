import { statSync } from "node:fs";
import { join } from "node:path";
import manifest from "../package.json" with { type: "json" };
import type { Paths } from "../src/config/paths.ts";
import { attempt } from "../src/errors.ts";
import { type Cache, fileCache } from "../src/state/cache.ts";

/** Tells this installation from any other, since two builds can share a version. */
export function thisBuild(): string {
  const installed = attempt(() => statSync(join(import.meta.dirname, "../package.json")));
  return [process.version, manifest.version, installed?.ino, installed?.ctimeMs ?? Math.random()].join();
}

/**
 * Node 22.8 and later can keep compiled code for the next start. What is in that folder gets run, so the state folder must
 * be this user's, and closed to others.
 */
export function cacheCompiledCode({ state }: Paths): void {
  const { enableCompileCache } = process.getBuiltinModule("node:module") as {
    enableCompileCache?(folder: string): void;
  };
  const stats = enableCompileCache && attempt(() => statSync(state));
  if (stats && stats.uid === process.getuid?.() && (stats.mode & 0o022) === 0)
    enableCompileCache(join(state, "cache/code"));
}

/** There is one index for each set of ledgers, and it takes about 600 bytes for each signal. */
export const indexCache = ({ state }: Paths): Cache => fileCache(join(state, "cache/themes"), thisBuild(), 16);

/** Each agent has one working state, and an index for each of its larger ledgers. */
export const stateCache = ({ state }: Paths): Cache => fileCache(join(state, "cache/working-state"), thisBuild(), 1000);
