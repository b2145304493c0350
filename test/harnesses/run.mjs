// `npm run test:harnesses [vitest's arguments]`: installs the pinned harnesses, then tests them with no network.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

const PINNED = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@google/gemini-cli": "0.72.0",
  "@openai/codex": "0.177.4",
  "opencode-ai": "1.19.5",
};

const folder = resolve(process.env.HARNESS_CACHE || join(homedir(), ".cache", "frictiond-harnesses"));
const installedVersion = (name) => {
  const manifest = join(folder, "node_modules", name, "package.json");
  return existsSync(manifest) && JSON.parse(readFileSync(manifest, "utf8")).version;
};

if (Object.entries(PINNED).some(([name, version]) => installedVersion(name) !== version)) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, dependencies: PINNED }));
  // Install scripts would run a harness's code outside the namespace.
  const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock"];
  execFileSync("npm", ["install", "--prefix", folder, ...flags], { stdio: "inherit" });
}

const asRoot = process.getuid() === 0 ? [] : ["--map-root-user"];
const vitest = ["node_modules/.bin/vitest", "run", "--config", "test/harnesses/vitest.config.ts"];
const { status, error } = spawnSync(
  "unshare",
  ["--net", ...asRoot, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...vitest, ...process.argv.slice(2)],
  { stdio: "inherit", env: { ...process.env, HARNESS_CACHE: folder, PATH: `${process.env.PATH}:/usr/sbin:/sbin` } },
);
if (error) console.error(`These tests need Linux, with unshare and ip: ${error.message}`);
process.exitCode = status ?? 1;
