// These rows time the built command as a process, on loopback. The rows of one size share a server.
import { execFile } from "node:child_process";
import { appendFileSync, copyFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import type { FakePlatform } from "../../test/fakes/fake-platform.ts";
import { rereadAt } from "../baselines.ts";
import { connect } from "../client.ts";
import { startFakeDiscord, startFakeSlack } from "../fakes.mjs";
import { untilIdle } from "../idle.ts";
import { type Group, inTurns, median, medianOf, type Result, timed } from "../measure.ts";
import { type Server, startProgram, startServer } from "../server.ts";
import { COMMAND, corpus, makeSite, newLine, type Site, type Size, scaled, TOKEN, unseenReports } from "../site.ts";
import { verbTimer } from "../verbs.ts";
import { bareNode, firstAgentIn, hookPayload, shellCall } from "./agents.ts";

const MIB = 2 ** 20;

const settled = (server: Server) => untilIdle(async () => (await server.usage()).cpuMs);

/** A server that is connected to both platforms. */
async function serve(size: Size) {
  const [slack, discord] = [await startFakeSlack(), await startFakeDiscord()];
  const site = makeSite(size, { ...slack.config, ...discord.config });
  const server = await startServer(site, { ...slack.env, ...discord.env });
  await Promise.all([slack.connected(), discord.connected()]);
  return { size, site, server, slack, discord };
}

type Served = Awaited<ReturnType<typeof serve>>;

/** Asks for /friction on a connection of its own, again and again, until the work and all that follows it are done. */
async function slowestDuring(what: string, server: Server, work: () => unknown): Promise<Result> {
  const asker = connect(server.url, TOKEN);
  const ask = () => asker.call("/api/friction/command", '{"text":""}');
  const working = (async () => {
    await work();
    await settled(server);
  })();
  let ours = 0;
  while (await Promise.race([working, sleep(25, true)])) ours = Math.max(ours, await timed(ask));
  await asker.close();
  return { what: `Slowest /friction ${what}`, ours, ...(await rereadAt("M")), target: { within: 0.25 } };
}

/** More than five posts in ten seconds would be folded into one. */
function appendToPost(ledger: string, fake: FakePlatform, pauseMs: number): Promise<number> {
  return medianOf(5, async (run) => {
    await sleep(pauseMs);
    const posted = new Promise((resolve, reject) => {
      fake.onPost = resolve;
      setTimeout(() => reject(new Error(`No post came. ${fake.violations}`)), 10_000).unref();
    });
    appendFileSync(ledger, newLine(`a major entry to be timed, number ${run}`, "major"));
    return timed(() => posted);
  });
}

async function alert({ size, site, slack }: Served, ledger = site.ledger): Promise<Result> {
  const ours = await appendToPost(ledger, slack, 1100);
  const url = `${String(slack.config.slack?.api_url).replace(/\/$/, "")}/chat.postMessage`;
  const own = makeSite("empty").ledger;
  const bare = await startProgram([join(import.meta.dirname, "bare-watcher.js"), own, url, slack.channel], slack.env);
  const baseline = await appendToPost(own, slack, 200);
  await bare.stop();
  return {
    what: `Append to post received, ${size}`,
    ours,
    baseline,
    against: "Bare chokidar",
    target: { behindMs: 10 },
  };
}

/** The whole server as a process, less the same on an empty ledger, which is its imports. */
async function startToReady(size: Size, readyMs: number): Promise<Result> {
  const imports = await medianOf(3, async () => (await emptyServer()).readyMs);
  return { what: `Start to ready, ${size}`, ours: readyMs - imports, ...(await rereadAt(size)), target: { within: 2 } };
}

async function emptyServer() {
  const server = await startServer(makeSite("empty", {}));
  const { peakMb } = await server.usage();
  await server.stop();
  return { readyMs: server.readyMs, peakMb };
}

async function peakMemory(size: Size, server: Server, idleMb: number, within: number): Promise<Result> {
  const [ours, baseline] = [(await server.usage()).peakMb - idleMb, statSync(corpus(size)).size / 1e6];
  const what = `Peak resident memory above idle, ${size}`;
  return { what, ours, baseline, unit: "MB", against: "The ledger", target: { within } };
}

async function* everyVerb({ size, site, server, slack, discord }: Served) {
  const time = await verbTimer(site, server);
  yield await slowestDuring(`while every verb runs, ${size}`, server, () => time("", server.command));
  yield await time(`Slack, ${size}`, (text) => slack.command(text));
  yield await time(`Discord, ${size}`, (text) => discord.command(text));
  yield await time(`HTTP, ${size}`, server.command);
  return time;
}

async function friction({ env }: Site, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(process.execPath, [COMMAND, ...args], { env, maxBuffer: Infinity })).stdout;
}

async function* http({ site, server }: Served) {
  const ours = await medianOf(301, (run) => {
    appendFileSync(site.ledger, newLine(`a line before each request, of ${run % 20}`));
    return timed(() => server.api.call("/api/friction"));
  });
  yield { what: "GET /api/friction after one new line, M", ours, ...(await rereadAt("M")), target: { faster: 100 } };

  const agent = connect(server.url, (await friction(site, "token", "create", firstAgentIn(site))).trim());
  const hook = (fields: object) => agent.call("/hooks/claude-code", hookPayload("/work", fields));
  const common = { baseline: await medianOf(21, () => timed(bareNode)), against: "node -e 0", target: { faster: 20 } };
  for (const [does, fields] of [
    ["records nothing", shellCall("git status")],
    ["records", shellCall("cat README.md")],
    ["returns working state", { hook_event_name: "UserPromptSubmit", prompt: "go on" }],
  ] as const) {
    yield {
      what: `An HTTP hook that ${does}, M`,
      ours: await medianOf(301, () => timed(() => hook(fields))),
      ...common,
    };
  }

  // These are made beforehand, or the time to make them would count as the server's.
  const stdout = 'a line of "output"\n'.repeat((15 * MIB) / 22);
  const call = hookPayload("/work", { ...shellCall("cat build.log"), tool_response: { stdout } });
  const entries = JSON.stringify(Array.from({ length: MIB / 32 }, (_, at) => ({ summary: `tiny ${at}` })));
  yield await slowestDuring("while the largest bodies are taken in, M", server, async () => {
    await agent.call("/hooks/claude-code", call);
    await agent.call("/api/friction/entries", entries);
  });
}

export const serverM: Group = async function* () {
  const [site, starts] = [makeSite("M", {}), [] as number[]];
  for (let run = 0; run < 3; run++) {
    const server = await startServer(site);
    starts.push(server.readyMs);
    await server.stop();
  }
  yield await startToReady("M", median(starts));

  const served = await serve("M");
  const { server, slack, discord } = served;
  const { ledger } = served.site;
  await server.command("themes");
  await settled(server);
  for (const [name, fake] of Object.entries({ Slack: slack, Discord: discord })) {
    const times = await inTurns(
      201,
      () => fake.command(""),
      () => fake.command("help"),
    );
    yield { what: `/friction through ${name}, M`, ...times, against: "/friction help", target: { within: 2.5 } };
  }
  yield await alert(served);
  const time = yield* everyVerb(served);
  yield await time("Command line, M", (text) => friction(served.site, ...text.split(" ").filter(Boolean)));

  copyFileSync(ledger, `${ledger}.new`);
  yield await slowestDuring("during a reload, M", server, () => renameSync(`${ledger}.new`, ledger));
  yield* http(served);
  const majors = Buffer.from(
    unseenReports(scaled(20_000))
      .map((summary) => newLine(summary, "major"))
      .join(""),
  );
  yield await slowestDuring("during a burst of 20,000 majors, M", server, () => appendFileSync(ledger, majors));
  await server.stop();
};

export const serverD: Group = async function* () {
  await rereadAt("M");
  const idle = await serve("empty");
  const { peakMb } = await idle.server.usage();
  await idle.server.stop();

  const served = await serve("D");
  const { server } = served;
  yield await slowestDuring("while grouping from cold, D", server, () => {});
  await server.command("themes");
  yield await alert(served);
  yield* everyVerb(served);
  yield await peakMemory("D", server, peakMb, 8);
  await server.stop();
};

export const serverL: Group = async function* () {
  const site = makeSite("L", {});
  const server = await startServer(site);
  await settled(server);
  yield await (await verbTimer(site, server))("HTTP, L", server.command);
  yield await peakMemory("L", server, (await emptyServer()).peakMb, 1);
  await server.stop();
  yield await startToReady("L", server.readyMs);
};

const IDLE_MS = 20_000;

export const serverW: Group = async function* () {
  const served = await serve("W");
  const { site, server } = served;
  await settled(server);
  yield await alert(served, join(site.home, "agents/agent-7/friction.jsonl"));
  // Some seconds after a busy spell, V8 spends a while on giving memory back.
  await sleep(15_000);
  const before = await server.usage();
  await sleep(IDLE_MS);
  const ours = (await server.usage()).cpuMs - before.cpuMs;
  const core = { baseline: IDLE_MS, against: "One core", unit: "ms of CPU" } as const;
  yield { what: "An idle server, W", ours, ...core, target: { within: 0.01 } };
  await server.stop();
};
