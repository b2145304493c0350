#!/usr/bin/env node
import { pathsFrom } from "../src/config/paths.ts";
import { shortcut } from "./agent/shortcuts.ts";
import { cacheCompiledCode } from "./caches.ts";
import { withTextKept } from "./invocation.ts";

// A harness runs a hook after every tool call, and a stuck agent vents, so neither waits for the rest to load.
void shortcut(process.argv.slice(2), process.env).then(async (exitCode) => {
  process.exitCode = exitCode;
  if (exitCode !== undefined) return;
  // The demo touches nothing of the user's.
  if (!process.argv.includes("demo")) cacheCompiledCode(pathsFrom(process.env));
  await (await import("./cli.ts")).main(
    [...process.argv.slice(0, 2), ...withTextKept(process.argv.slice(2))],
    process.env,
  );
});
