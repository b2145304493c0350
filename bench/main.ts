// `npm run bench [group…]` prints Markdown tables. Each group runs in a process of its own, so none warms another.

import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { agents } from "./groups/agents.ts";
import { answers } from "./groups/answers.ts";
import { cli } from "./groups/cli.ts";
import { fuzz } from "./groups/fuzz.ts";
import { handlerD, handlerM, handlerS } from "./groups/handler.ts";
import { hub } from "./groups/hub.ts";
import { scan } from "./groups/scan.ts";
import { serverD, serverL, serverM, serverW } from "./groups/server.ts";
import { soak } from "./groups/soak.ts";
import { sources } from "./groups/sources.ts";
import { figure, type Group, judge, median, type Result, type VerbTimes } from "./measure.ts";
import { SCALE, SEED, scratch } from "./site.ts";
import { readLabelled, themeQuality } from "./theme-quality.ts";

const GROUPS: Record<string, Group> = {
  "handler-s": handlerS,
  "handler-m": handlerM,
  "handler-d": handlerD,
  "server-m": serverM,
  "server-d": serverD,
  "server-l": serverL,
  "server-w": serverW,
  cli,
  agents,
  answers,
  sources,
  scan,
  hub,
  fuzz,
  soak,
};
/** These look for faults, and run only when named. */
const CHECKS = ["fuzz", "soak"];
/** A group that takes longer than this has hung. */
const GROUP_LIMIT_MS = 300_000;
const SLOWEST_SHOWN = 4;

const row = (...cells: string[]) => `| ${cells.join(" | ")} |`;
const header = (...names: string[]) => `\n${row(...names)}\n${row(...names.map(() => "---"))}`;

function resultRow(result: Result): string {
  const { what, ours, baseline, against, unit = "ms" } = result;
  const { ratio, target, isMet } = judge(result);
  return row(
    what,
    `${figure(ours)} ${unit}`,
    `${against}: ${figure(baseline)} ${unit}`,
    ratio,
    target,
    isMet ? "yes" : "NO",
  );
}

function verbsRow({ through, times }: VerbTimes): string {
  const slowest = [...times].sort(([, a], [, b]) => b - a).slice(0, SLOWEST_SHOWN);
  const named = slowest.map(([verb, time]) => `\`${verb}\` ${figure(time)}`);
  return row(through, figure(median([...times.values()])), named.join(", "));
}

async function runGroup(group: Group): Promise<void> {
  for await (const result of group()) {
    if ("times" in result) appendFileSync(join(scratch(), "verbs"), `${verbsRow(result)}\n`);
    else console.log(resultRow(result));
  }
}

function runAll(names: string[]): void {
  const unknown = names.filter((name) => !Object.hasOwn(GROUPS, name));
  if (unknown.length > 0)
    throw new Error(`No group is called ${unknown}. There are: ${Object.keys(GROUPS).join(", ")}.`);
  if (!(SCALE >= 0.01) || !Number.isInteger(SEED))
    throw new Error("BENCH_SCALE must be 0.01 or more, and BENCH_SEED a whole number.");
  const folder = mkdtempSync(join(tmpdir(), "friction-bench-"));
  // NODE_EXTRA_CA_CERTS adds to the start-up of every Node process.
  const env = { ...process.env, BENCH_SCRATCH: folder, NODE_EXTRA_CA_CERTS: undefined };
  const scale = SCALE === 1 ? "" : `, sizes scaled by ${SCALE}`;
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, seed ${SEED}${scale}.`);
  console.log(header("What", "frictiond", "Baseline", "Ratio", "Target", "Met"));
  const outcomes: string[] = [];
  try {
    for (const name of names) {
      const args = ["--expose-gc", ...process.execArgv, import.meta.filename, name];
      const timeout = CHECKS.includes(name) ? undefined : GROUP_LIMIT_MS;
      const began = performance.now();
      const { status, signal } = spawnSync(process.execPath, args, { env, stdio: "inherit", timeout });
      const failure = status === 0 ? "" : ` FAILED (${signal ?? `exit ${status}`})`;
      outcomes.push(`${name} ${Math.round((performance.now() - began) / 1000)} s${failure}`);
      if (failure) process.exitCode = 1;
      for (const home of readdirSync(folder).filter((name) => name.startsWith("home-")))
        rmSync(join(folder, home), { recursive: true, force: true, maxRetries: 10 });
    }
    if (existsSync(join(folder, "verbs"))) {
      console.log(header("Every verb", "Median, ms", "Slowest, ms"));
      console.log(readFileSync(join(folder, "verbs"), "utf8"));
    }
    console.error(outcomes.join(", "));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const asked = process.argv.slice(2);
if (process.env.BENCH_SCRATCH) {
  // Exiting stops the servers that the group started, which dying of the signal would not.
  process.once("SIGTERM", () => process.exit(124));
  await runGroup(GROUPS[asked[0] as string] as Group);
  process.exit();
} else if (asked[0] === "quality") console.log(await themeQuality(await readLabelled(asked[1] ?? "")));
else runAll(asked.length > 0 ? asked : Object.keys(GROUPS).filter((name) => !CHECKS.includes(name)));
