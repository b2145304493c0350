// `npm run bench [group…]` prints a Markdown table. Each group runs in a process of its own, so none warms another.

import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { agents } from "./groups/agents.ts";
import { answers } from "./groups/answers.ts";
import { busy, overview, resolve, search } from "./groups/commands.ts";
import { fuzz } from "./groups/fuzz.ts";
import { growth } from "./groups/growth.ts";
import { http } from "./groups/http.ts";
import { hub } from "./groups/hub.ts";
import { scan } from "./groups/scan.ts";
import { alert, memory, platforms, start } from "./groups/server.ts";
import { soak } from "./groups/soak.ts";
import { sources } from "./groups/sources.ts";
import { themes, written } from "./groups/themes.ts";
import { figure, type Group, judge } from "./measure.ts";
import { readLabelled, themeQuality } from "./theme-quality.ts";

const GROUPS: Record<string, Group> = {
  overview,
  platforms,
  search,
  resolve,
  alert,
  start,
  memory,
  busy,
  agents,
  answers,
  scan,
  http,
  themes,
  written,
  hub,
  sources,
  fuzz,
  soak,
  growth,
};
/** These take minutes, and run only when named. */
const LONG = ["soak", "growth"];

async function runGroup(group: Group): Promise<void> {
  for await (const result of group()) {
    const { what, ours, baseline, against, unit = "ms" } = result;
    const { ratio, target, isMet } = judge(result);
    const cells = [
      what,
      `${figure(ours)} ${unit}`,
      `${against}: ${figure(baseline)} ${unit}`,
      ratio,
      target,
      isMet ? "yes" : "NO",
    ];
    console.log(`| ${cells.join(" | ")} |`);
  }
}

function runAll(names: string[]): void {
  const unknown = names.filter((name) => !Object.hasOwn(GROUPS, name));
  if (unknown.length > 0)
    throw new Error(`No group is called ${unknown}. There are: ${Object.keys(GROUPS).join(", ")}.`);
  const scratch = mkdtempSync(join(tmpdir(), "friction-bench-"));
  // NODE_EXTRA_CA_CERTS adds to the start-up of every Node process.
  const env = { ...process.env, BENCH_SCRATCH: scratch, NODE_EXTRA_CA_CERTS: undefined };
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}\n`);
  console.log("| What | frictiond | Baseline | Ratio | Target | Met |\n| --- | --- | --- | --- | --- | --- |");
  try {
    for (const name of names) {
      const args = ["--expose-gc", ...process.execArgv, import.meta.filename, name];
      if (spawnSync(process.execPath, args, { env, stdio: "inherit" }).status !== 0) process.exitCode = 1;
      for (const home of readdirSync(scratch))
        if (home.startsWith("home-")) rmSync(join(scratch, home), { recursive: true });
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

const asked = process.argv.slice(2);
if (process.env.BENCH_SCRATCH) await runGroup(GROUPS[asked[0] as string] as Group);
else if (asked[0] === "quality") console.log(await themeQuality(await readLabelled(asked[1] ?? "")));
else runAll(asked.length > 0 ? asked : Object.keys(GROUPS).filter((name) => !LONG.includes(name)));
