import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SETTLED_MS } from "../../src/backlog/version.ts";
import { type Group, median, type Result, timed } from "../measure.ts";
import { COMMAND, makeSite, newLine, type Site, unseenReports } from "../site.ts";

let calls = 0;

export const hookPayload = (cwd: string, fields: object): string =>
  JSON.stringify({ session_id: `session-${calls++}`, tool_use_id: `call-${calls}`, cwd, ...fields });

export const shellCall = (command: string) => ({
  hook_event_name: "PostToolUse",
  tool_name: "Bash",
  tool_input: { command },
  tool_response: { stdout: "", stderr: "" },
});

const START = { hook_event_name: "SessionStart", source: "startup" };

export const bareNode = () => spawnSync(process.execPath, ["-e", "0"], { env: {} });

interface Run {
  args: string[];
  /** A hook's event. */
  event?: object;
  /** What it must print. */
  expected?: RegExp;
  runs?: number;
  /** By default each run has a workspace of its own, as it has a session, so that no limit or earlier answer cuts it short. */
  cwd?: string;
  /** Called before each run, and not timed. */
  before?(): void;
}

/** The command's time beside that of starting Node, after one run that is not counted. */
export async function beside(what: string, within: number, site: Site, given: Run): Promise<Result> {
  const { args, event, expected = /(?:)/, runs = 21, before } = given;
  const [ours, bare]: [number[], number[]] = [[], []];
  for (let run = 0; run <= runs; run++) {
    before?.();
    const cwd = given.cwd ?? mkdtempSync(join(site.home, "workspace-"));
    const options = { env: site.env, cwd, input: event ? hookPayload(cwd, event) : "" };
    const start = performance.now();
    const { status, stdout, stderr } = spawnSync(process.execPath, [COMMAND, ...args], options);
    ours.push(performance.now() - start);
    bare.push(await timed(bareNode));
    if (status !== 0 || !expected.test(`${stdout}`)) throw new Error(`${what} failed: ${stdout}${stderr}`);
  }
  return {
    what,
    ours: median(ours.slice(1)),
    baseline: median(bare.slice(1)),
    against: "node -e 0",
    target: { within },
  };
}

/** Adds a report in a new wording each time that it is called. */
export function reporterOn({ ledger }: Site): () => void {
  const summaries = unseenReports(30);
  return () => appendFileSync(ledger, newLine(summaries.pop() as string));
}

export const cacheDeleter =
  ({ paths }: Site) =>
  () =>
    rmSync(join(paths.state, "cache"), { recursive: true, force: true });

export const firstAgentIn = ({ ledger }: Site): string =>
  /"agent": ?"([^"]+)"/.exec(readFileSync(ledger, "latin1"))?.[1] as string;

export const HOOK = ["hook", "claude-code"];

export const agents: Group = async function* () {
  for (const size of ["S", "D", "W"] as const) {
    const site = makeSite(size, { friction: { working_state_limit: 3 } });
    const name = size === "W" ? "agent-0" : firstAgentIn(site);
    const named = { ...site, env: { ...site.env, FRICTION_AGENT: name } };
    const prompt = { args: HOOK, event: START, expected: /OPEN FRICTION/, cwd: site.home };
    const afterEntry = { ...prompt, before: reporterOn(site), runs: 11 };
    yield beside(`A hook that returns working state with no cache, ${size}`, 4, named, {
      ...prompt,
      before: cacheDeleter(site),
      runs: 1,
    });
    // Ledgers that were written a moment ago are never passed over.
    await sleep(SETTLED_MS);
    yield beside(`A hook that returns working state after a new entry, ${size}`, 4, named, afterEntry);
    await sleep(SETTLED_MS);
    yield beside(`The same when nothing has changed, ${size}`, 4, named, prompt);
    yield beside(`A hook that records, ${size}`, 4, site, { args: HOOK, event: shellCall("cat src/index.ts") });
    yield beside(`vent, ${size}`, 4, site, { args: ["vent", "the sandbox has no network"] });
  }
};
