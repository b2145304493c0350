import {
  appendFileSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { stringify } from "yaml";
import { openChat } from "../bin/open-chat.ts";
import { plainLog } from "../bin/plain-log.ts";
import type { Caller } from "../commands/chat.ts";
import { pathsFrom } from "../src/config/paths.ts";
import { Core } from "../src/core.ts";
import { CORPUS_END, ledgerLines, reports } from "./corpus.ts";

export const SEED = Number(process.env.BENCH_SEED ?? 1);
export const SCALE = Number(process.env.BENCH_SCALE ?? 1);

/** A large count, made smaller by `BENCH_SCALE` for a quick check of the benchmark itself. */
export const scaled = (count: number): number => Math.ceil(count * SCALE);

/** Entries and signals. */
const SIZES = {
  empty: [0, 0],
  S: [2000, 200],
  M: [200_000, 10_000].map(scaled),
  L: [1_000_000, 50_000].map(scaled),
  /** Written reports: every wording differs. */
  D: [100_000, 100_000].map(scaled),
  /** In 1,000 ledgers, each of one agent. */
  W: [100_000, 10_000].map(scaled),
  tenthOfD: [10_000, 10_000].map(scaled),
  reports5000: [5000, 5000],
  reports2000: [2000, 2000],
} as const;

export type Size = keyof typeof SIZES;

export const OPERATOR: Caller = { platform: "terminal", id: "bench", name: "bench" };
export const COMMAND = join(import.meta.dirname, "product/friction.js");
export const TOKEN = "token-for-the-benchmark-alone";

export const scratch = () => process.env.BENCH_SCRATCH as string;

/** A generated ledger, made once for all the groups of a run. */
export function corpus(size: Size): string {
  const path = join(scratch(), `${size}.jsonl`);
  if (existsSync(path)) return path;
  const [entries = 0, signals = 0] = SIZES[size];
  let batch: string[] = [];
  for (const line of entries > 0 ? ledgerLines(entries, signals, SEED) : []) {
    if (batch.push(`${line.trimEnd()}\n`) < 10_000) continue;
    appendFileSync(path, batch.join(""));
    batch = [];
  }
  appendFileSync(path, batch.join(""));
  return path;
}

/** Deals the lines out to the ledgers of `agent-0`, `agent-1` and so on. Returns the glob that names them. */
function spread(path: string, folder: string): string {
  const lines = readFileSync(path, "utf8")
    .replace(/,"agent":"[^"]*"/g, "")
    .split(/(?<=\n)/);
  for (let agent = 0, agents = scaled(1000); agent < agents; agent++) {
    mkdirSync(join(folder, `agent-${agent}`), { recursive: true });
    const own = lines.filter((_, at) => at % agents === agent);
    writeFileSync(join(folder, `agent-${agent}/friction.jsonl`), own.join(""));
  }
  return join(folder, "*/friction.jsonl");
}

/** A home folder with a ledger of its own. It is named by `FRICTION_LOG`, so that nothing is archived from it. */
export function makeSite(size: Size, config?: object) {
  const home = mkdtempSync(join(scratch(), "home-"));
  const ledger = join(home, "friction.jsonl");
  copyFileSync(corpus(size === "W" ? "empty" : size), ledger);
  // An empty ledger that has only just been written looks like one in the middle of a trim, and is waited for.
  utimesSync(ledger, new Date(CORPUS_END), new Date(CORPUS_END));
  const ledgers = size === "W" ? { ledgers: [{ path: spread(corpus(size), join(home, "agents")) }] } : undefined;
  const env = { PATH: process.env.PATH, HOME: home, FRICTION_LOG: ledger, FRICTION_TOKEN: TOKEN };
  const paths = pathsFrom(env);
  if (config || ledgers) {
    mkdirSync(dirname(paths.config), { recursive: true });
    writeFileSync(paths.config, stringify({ http: { port: 0 }, ...ledgers, ...config }));
  }
  return { home, ledger, env, paths };
}

export type Site = ReturnType<typeof makeSite>;

export async function openSite({ paths, env }: Site, clock?: () => number) {
  const core = await Core.open({ paths, log: plainLog(), clock });
  const chat = openChat(core, env);
  const say = async (text: string) => {
    const reply = await chat.answer(text, OPERATOR);
    if (reply.outcome !== "done") throw new Error(`"${text}" failed: ${JSON.stringify(reply.blocks)}`);
    return reply;
  };
  return { core, chat, say };
}

export function newLine(summary: string, severity = "minor"): string {
  const ts = new Date().toISOString();
  return `${JSON.stringify({ ts, kind: "harness", summary, detail: `Seen again: ${summary}`, severity, source: "agent" })}\n`;
}

/** Wordings that are in no generated ledger. */
export const unseenReports = (count: number): string[] =>
  reports(count, SEED + 1000).map(({ summary }, at) => `${summary.slice(0, 150)} once more, take ${at.toString(36)}x`);
