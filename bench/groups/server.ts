import { appendFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { FakePlatform } from "../../test/fakes/fake-platform.ts";
import { rereadTime } from "../baselines.ts";
import { startFakeDiscord, startFakeSlack } from "../fakes.mjs";
import { type Group, inTurns, median, medianOf, timed } from "../measure.ts";
import { makeSite, newLine, type Site, startProbedServer, startProgram, startServer } from "../site.ts";

export const platforms: Group = async function* () {
  for (const [name, startFake] of [
    ["Slack", startFakeSlack],
    ["Discord", startFakeDiscord],
  ] as const) {
    const fake = await startFake();
    const server = await startServer(makeSite("M", fake.config), fake.env);
    await fake.connected();
    const times = await inTurns(
      301,
      () => fake.command(""),
      () => fake.command("help"),
    );
    yield { what: `/friction through ${name}, M`, ...times, against: "/friction help", target: { within: 2 } };
    await server.stop();
    await fake.close();
  }
};

/** More than five posts in ten seconds would be folded into one. */
const BETWEEN_ALERTS_MS = 2100;

export const alert: Group = async function* () {
  const fake = await startFakeSlack();
  const site = makeSite("M", fake.config);
  const server = await startServer(site, fake.env);
  const ours = await appendToPost(site, fake, BETWEEN_ALERTS_MS);
  await server.stop();

  const url = `${String(fake.config.slack?.api_url).replace(/\/$/, "")}/chat.postMessage`;
  const bare = await startProgram(
    [join(import.meta.dirname, "bare-watcher.js"), site.ledger, url, fake.channel],
    fake.env,
  );
  const baseline = await appendToPost(site, fake, 300);
  yield { what: "Append to post received, M", ours, baseline, against: "Bare chokidar", target: { behindMs: 50 } };
  await bare.stop();
  await fake.close();
};

function appendToPost({ ledger }: Site, fake: FakePlatform, pauseMs: number): Promise<number> {
  return medianOf(9, async (run) => {
    await sleep(pauseMs);
    const posted = new Promise((resolve, reject) => {
      fake.onPost = resolve;
      setTimeout(() => reject(new Error(`No post came. ${fake.violations}`)), 10_000).unref();
    });
    appendFileSync(ledger, newLine(`a major entry to be timed, number ${run}`, "major"));
    return timed(() => posted);
  });
}

/** The whole server as a process, less the same on an empty ledger, which is its imports. */
export const start: Group = async function* () {
  async function toReady(site: Site): Promise<number> {
    const began = performance.now();
    const server = await startServer(site);
    const time = performance.now() - began;
    await server.stop();
    return time;
  }
  const empty = makeSite("empty", {});
  for (const [size, runs] of [
    ["M", 9],
    ["L", 3],
  ] as const) {
    const site = makeSite(size, {});
    const [imports, whole, reread]: [number[], number[], number[]] = [[], [], []];
    // In turn, so that a noisy moment falls on all three.
    for (let run = 0; run < runs; run++) {
      imports.push(await toReady(empty));
      whole.push(await toReady(site));
      reread.push(await rereadTime(site.ledger, 1));
    }
    const times = { ours: median(whole) - median(imports), baseline: median(reread) };
    yield { what: `Start to ready, ${size}`, ...times, against: "Reread", target: { within: 1.25 } };
  }
};

export const memory: Group = async function* () {
  async function held(site: Site): Promise<number> {
    const server = await startProbedServer(site);
    const { bytes } = await server.probe();
    await server.stop();
    return bytes;
  }
  const large = makeSite("L", {});
  const ours = ((await held(large)) - (await held(makeSite("empty", {})))) / 1e6;
  const baseline = statSync(large.ledger).size / 1e6;
  yield {
    what: "Heap and buffers above idle, L",
    ours,
    baseline,
    unit: "MB",
    against: "The ledger",
    target: { within: 0.5 },
  };
};
