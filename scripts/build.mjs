// Builds the package into a folder (default: dist). With --types, also the library's declarations.
import { execFileSync } from "node:child_process";
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { build } from "rolldown";
import manifest from "../package.json" with { type: "json" };
import { buildConsole } from "./build-console.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const { values, positionals } = parseArgs({ options: { types: { type: "boolean" } }, allowPositionals: true });
const outDir = resolve(positionals[0] ?? join(root, "dist"));

// Short commands load these on every run, and one bundled file loads several times faster than a package's many.
const BUNDLED = /^(commander|smol-toml|stemmer|unbash|yaml|zod\/mini|zod\/v4\/core)$/;
const installed = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
const isExternal = (id) => !BUNDLED.test(id) && installed.some((name) => id === name || id.startsWith(`${name}/`));

// A module that one command loads on demand may be another's from the start.
const checks = { ineffectiveDynamicImport: false };

const bundle = (input, output, options) =>
  build({
    ...options,
    checks,
    cwd: root,
    input,
    platform: "node",
    external: isExternal,
    output: { dir: outDir, ...output },
  });
const markAs = (type, folder) => writeFileSync(join(outDir, folder, "package.json"), JSON.stringify({ type }));

const cliApart = {
  name: "cli-apart",
  resolveId: (id) => (id === "./cli.ts" ? { id: "./chunks/cli.js", external: true } : null),
};

// Finding and opening a small file takes longer than compiling it, so these and all that they import share one.
const shared = {
  name: "shared",
  test: /(bin[\\/]agent[\\/](hook|vent|settings)|file-state|record-once|answers[\\/]tell|capture[\\/](failure|loops|captured))\.ts$/,
};
const verbs = { name: "verbs", test: /bin[\\/](cli|agent[\\/]record)\.ts$/ };

rmSync(outDir, { recursive: true, force: true });
await Promise.all([
  // The entry, with `hook` and `vent`, is CommonJS: starting Node's ES module loader would take much of their time.
  bundle(
    { friction: "bin/friction.ts" },
    { format: "cjs", minify: true, chunkFileNames: "shortcuts/[name]-[hash].js", codeSplitting: { groups: [shared] } },
    { plugins: [cliApart] },
  ),
  bundle(
    { cli: "bin/cli.ts" },
    {
      entryFileNames: "chunks/[name].js",
      chunkFileNames: "chunks/[name]-[hash].js",
      codeSplitting: { groups: [verbs] },
    },
  ),
  bundle(
    { index: "adapters/library/index.ts", langchain: "adapters/langchain/index.ts" },
    { entryFileNames: "library/[name].js", chunkFileNames: "library/[name]-[hash].js" },
  ),
]);
markAs("commonjs", ".");
markAs("module", "chunks");
markAs("module", "library");

// `friction setup` installs these.
for (const folder of ["skills", "agents"]) cpSync(join(root, folder), join(outDir, folder), { recursive: true });
cpSync(join(root, "adapters/hooks/setup/opencode-plugin.js"), join(outDir, "opencode-plugin.js"));
await buildConsole(outDir);

if (values.types) {
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  const args = ["--project", join(root, "tsconfig.types.json"), "--outDir", join(outDir, "library/types")];
  execFileSync(process.execPath, [tsc, ...args], { stdio: "inherit" });
}
