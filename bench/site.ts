import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, copyFileSync, existsSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stringify } from "yaml";
import { openChat } from "../bin/open-chat.ts";
import { plainLog } from "../bin/plain-log.ts";
import type { Caller } from "../commands/chat.ts";
import { pathsFrom } from "../src/config/paths.ts";
import { Core } from "../src/core.ts";
import { ledgerLines } from "./corpus.ts";

/** Entries and signals. */
const SIZES = {
  empty: [0, 0],
  S: [2000, 200],
  /** A tenth of M. */
  T: [20_000, 1000],
  M: [200_000, 10_000],
  L: [1_000_000, 50_000],
  /** Written reports: every wording differs. */
  D: [100_000, 100_000],
  tenthOfD: [10_000, 10_000],
  reports5000: [5000, 5000],
  reports2000: [2000, 2000],
} as const;

export const OPERATOR: Caller = { platform: "terminal", id: "bench", name: "bench" };
export const COMMAND = join(import.meta.dirname, "product/friction.js");
export const TOKEN = "token-for-the-benchmark-alone";

const scratch = () => process.env.BENCH_SCRATCH as string;
const seed = () => Number(process.env.BENCH_SEED ?? 1);

/** A generated ledger, made once for all the groups of a run. */
function corpus(size: keyof typeof SIZES): string {
  const path = join(scratch(), `${size}.jsonl`);
  if (existsSync(path)) return path;
  const [entries, signals] = SIZES[size];
  let batch: string[] = [];
  for (const line of entries > 0 ? ledgerLines(entries, signals, seed()) : []) {
    if (batch.push(`${line.trimEnd()}\n`) < 10_000) continue;
    appendFileSync(path, batch.join(""));
    batch = [];
  }
  appendFileSync(path, batch.join(""));
  return path;
}

/** A home folder with a ledger of its own. It is named by `FRICTION_LOG`, so that nothing is archived from it. */
export function makeSite(size: keyof typeof SIZES, config?: object) {
  const home = mkdtempSync(join(scratch(), "home-"));
  const ledger = join(home, "friction.jsonl");
  copyFileSync(corpus(size), ledger);
  const env = { PATH: process.env.PATH, HOME: home, FRICTION_LOG: ledger, FRICTION_TOKEN: TOKEN };
  const paths = pathsFrom(env);
  if (config) {
    mkdirSync(dirname(paths.config), { recursive: true });
    writeFileSync(paths.config, stringify({ http: { port: 0 }, ...config }));
  }
  return { home, ledger, env, paths };
}

export type Site = ReturnType<typeof makeSite>;

export async function openSite({ paths, env }: Site) {
  const core = await Core.open({ paths, log: plainLog() });
  const chat = openChat(core, env);
  const say = async (text: string) => {
    const reply = await chat.answer(text, OPERATOR);
    if (reply.outcome !== "done") throw new Error(`"${text}" failed: ${JSON.stringify(reply.blocks)}`);
    return reply;
  };
  return { core, chat, say };
}

/** Starts a Node program and waits for it to print "ready". */
export async function startProgram(args: string[], env: NodeJS.ProcessEnv) {
  const child = spawn(process.execPath, args, { env, stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const kill = () => child.kill();
  process.once("exit", kill);
  void exited.then(() => process.off("exit", kill));
  let output = "";
  await new Promise((resolve, reject) => {
    void exited.then(() => reject(new Error(`It ended before it was ready:\n${output}`)));
    child.stdout.on("data", (text) => {
      if (!output.includes("ready")) output += text;
      if (output.includes("ready")) resolve(undefined);
    });
  });
  const stop = () => child.kill() && exited;
  return { child, output, url: /http:\/\/127\.0\.0\.1:\d+/.exec(output)?.[0] as string, stop };
}

export const startServer = (site: Site, env: object = {}) => startProgram([COMMAND, "serve"], { ...site.env, ...env });

/** A server that can be asked what it holds. */
export async function startProbedServer(site: Site, env: object = {}) {
  const flags = ["--expose-gc", "--import", join(import.meta.dirname, "memory-probe.js")];
  const server = await startProgram([...flags, COMMAND, "serve"], { ...site.env, ...env });
  async function probe(): Promise<{ bytes: number; files: number }> {
    server.child.kill("SIGUSR2");
    const [report] = await once(server.child.stdout, "data");
    return JSON.parse(report);
  }
  return { ...server, probe };
}

export function newLine(summary: string, severity = "minor"): string {
  const ts = new Date().toISOString();
  return `${JSON.stringify({ ts, kind: "harness", summary, detail: `Seen again: ${summary}`, severity, source: "agent" })}\n`;
}
