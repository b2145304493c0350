// Builds the product and the benchmark into a temporary folder, and runs the benchmark.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";

mkdirSync(".build", { recursive: true });
const dir = mkdtempSync(".build/bench-");
try {
  execFileSync(process.execPath, ["scripts/build.mjs", join(dir, "product")], { stdio: "inherit" });
  const input = ["main", "bare-watcher", "probe"].map((name) => `./bench/${name}.ts`);
  await build({ input, platform: "node", external: /^[@a-z]/, output: { dir } });
  process.exitCode = spawnSync(process.execPath, [join(dir, "main.js"), ...process.argv.slice(2)], {
    stdio: "inherit",
  }).status;
} finally {
  rmSync(dir, { recursive: true, force: true });
}
