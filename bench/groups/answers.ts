import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { watch } from "chokidar";
import { View } from "../../src/backlog/view.ts";
import { historyPath } from "../../src/history/file-history.ts";
import { type Group, inTurns, median, type Result } from "../measure.ts";
import { COMMAND, makeSite, openSite, type Site } from "../site.ts";
import { bareNode, beside, HOOK, reporterOn, shellCall } from "./agents.ts";

const FAILURE = { hook_event_name: "PostToolUseFailure", tool_name: "Bash", tool_input: { command: "npm test" } };

/** A site with a hint on each of 200 themes, and replies that wait for other agents. */
async function withHints(size: "D" | "reports2000"): Promise<Site> {
  const site = makeSite(size, {});
  const { core, say } = await openSite(site);
  const themes = (await core.themes.all(new View(core.backlog))).slice(0, 200);
  for (const [at, { wholeId }] of themes.entries()) {
    await say(`hint ${wholeId} Set the variable that the README names, and run it again. when:"fault ${at} here"`);
    if (at < 10) await say(`reply ${wholeId} We are looking into it.`);
  }
  await core.close();
  return site;
}

async function replyToExit(): Promise<Result> {
  const site = makeSite("S");
  const { core, say } = await openSite(site);
  const times: [number, number][] = [];
  for (let run = 0; run < 9; run++) {
    const env = { ...site.env, FRICTION_AGENT: `agent-${run}` };
    const args = [COMMAND, "vent", "--wait", `Which region, ${"really ".repeat(run)}?`];
    const agent = spawn(process.execPath, args, { env, cwd: mkdtempSync(join(site.home, "workspace-")) });
    const id = /reply to (\w+)/.exec(String(await once(agent.stderr, "data")))?.[1];
    await say(`hint ${id} This makes sure that the history exists.`);
    const watcher = watch(historyPath(site.paths.state));
    await once(watcher, "ready");
    const start = performance.now();
    const since = () => performance.now() - start;
    const [ours, bare] = [once(agent, "exit").then(since), once(watcher, "change").then(since)];
    await say(`reply ${id} Ireland`);
    times.push([await ours, await bare]);
    await watcher.close();
  }
  await core.close();
  const [ours, baseline] = [median(times.map(([time]) => time)), median(times.map(([, time]) => time))];
  return {
    what: "A reply, to a waiting vent's exit",
    ours,
    baseline,
    against: "a bare watcher",
    target: { behindMs: 100 },
  };
}

async function recordOverMcp({ env, home }: Site): Promise<Result> {
  const client = new Client({ name: "bench", version: "1" });
  const server = { command: process.execPath, args: [COMMAND, "mcp"], env: env as Record<string, string>, cwd: home };
  await client.connect(new StdioClientTransport(server));
  let made = 0;
  const record = () =>
    client.callTool({
      name: "record_friction",
      arguments: { kind: "harness", summary: `the build cache ${"stays ".repeat(made++)}stale` },
    });
  const times = await inTurns(21, record, bareNode);
  await client.close();
  return { what: "record_friction over MCP, 2,000 reports", ...times, against: "node -e 0", target: { within: 0.8 } };
}

export const answers: Group = async function* () {
  const small = await withHints("reports2000");
  const silent = { args: HOOK, expected: /^$/, runs: 41 };
  const redTest = { ...FAILURE, error: "Exit code 1\n1 failed" };
  yield beside("A hook with nothing to say, 200 hints", 1.5, small, { ...silent, event: shellCall("npm test") });
  yield beside("The same after a red test", 1.5, small, { ...silent, event: redTest });
  for (const [size, site] of [
    ["2,000 reports", small],
    ["D", await withHints("D")],
  ] as const) {
    const hinted = { ...FAILURE, error: "Exit code 1\nfault 7 here" };
    yield beside(`A hook that gives a hint, ${size}`, 4, site, { args: HOOK, event: hinted, expected: /Hint/ });
    yield beside(`vent with 200 hints, ${size}`, 4, site, { args: ["vent", "the sandbox has no network"] });
  }
  yield replyToExit();

  writeFileSync(small.ledger, readFileSync(small.ledger, "utf8").replace(/"agent": ?"[^"]*"/g, '"agent":"one"'));
  const own = { ...small, env: { ...small.env, FRICTION_AGENT: "one" } };
  const record = { args: ["record", "--json", "the build cache is stale"], expected: /similar/, runs: 11 };
  yield beside("record with its nearest themes, 2,000 reports", 8, own, { ...record, before: reporterOn(own) });
  yield recordOverMcp(own);
};
