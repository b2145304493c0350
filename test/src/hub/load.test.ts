import { setMaxListeners } from "node:events";
import { request as forward } from "node:http";
import { expect, it, onTestFinished } from "vitest";
import { AlertStore } from "../../../src/alerts/store.ts";
import { retrying } from "../../../src/hub/push/retry.ts";
import { createToken } from "../../../src/tokens/tokens.ts";
import { open } from "../../adapters/postgres/rig.ts";
import { startFakeSlack } from "../../fakes/slack.ts";
import { memoryLog } from "../../support/core.ts";
import { line } from "../../support/home.ts";
import { describeWithPostgres } from "../../support/postgres.ts";
import { runSql } from "../../support/postgres-server.ts";
import { listenOn, machine, pusherFor, startHub, timesElected } from "./rig.ts";

const [AGENTS, WAVES, PER_WAVE] = [50, 4, 500];

/** A load balancer that takes the replicas in turn and leaves out one that has died. */
function balancerOver(replicas) {
  let turn = 0;
  return listenOn((request, response) => {
    const alive = replicas.filter(({ server }) => server.child.signalCode === null);
    const { method, headers } = request;
    const onward = forward(alive[turn++ % alive.length].url + request.url, { method, headers }, (answer) =>
      answer.on("error", () => response.destroy()).pipe(response.writeHead(answer.statusCode)),
    );
    request.pipe(onward.on("error", () => response.destroy()));
  });
}

/** Each agent's wave has many repeats, some of them identical lines, and one major signal of its own. */
function waveOf(agent, wave) {
  const twin = line("the same on every machine", { ts: "2026-03-01T00:00:00Z" });
  const repeats = Array.from({ length: PER_WAVE - 3 }, (_, n) => line(`signal ${n}`, { detail: `${agent} ${wave}` }));
  return [twin, ...repeats, line(`major ${agent} ${wave}`, { severity: "major" }), twin].join("");
}

describeWithPostgres("two replicas under load", (postgres) => {
  // The agents are pushers in this process, each with its own home and token.
  it("store and announce everything once, while the sender is killed and the database crashes", async () => {
    const [database, slack] = [await postgres.newDatabase(), await startFakeSlack()];
    onTestFinished(() => slack.close());
    const replicas = [await startHub(database, slack), await startHub(database, slack)];
    const [first, second] = replicas;
    const url = await balancerOver(replicas);
    const agents = [];
    const { state } = await open(database);
    for (let n = 0; n < AGENTS; n++) {
      const home = machine(url, (await createToken(state, { kind: "push", name: `agent-${n}` }, 0)).token);
      agents.push({ home, pusher: await pusherFor(home) });
    }

    const stopping = new AbortController();
    onTestFinished(() => stopping.abort());
    let failures = 0;
    const patience = { goOn: () => ++failures > 0, stopped: stopping.signal };
    setMaxListeners(AGENTS, stopping.signal);
    const pushWaves = (...waves) =>
      Promise.all(
        agents.map(async ({ home, pusher }, n) => {
          for (const wave of waves) {
            home.append(waveOf(n, wave));
            await retrying(() => pusher.round(), patience);
          }
        }),
      );
    const stored = async () => Number((await runSql(database, "SELECT count(*) FROM friction_entries"))[0].count);
    const slowly = { interval: 50, timeout: 60_000 };

    let pushing = pushWaves(0, 1);
    await expect.poll(stored, slowly).toBeGreaterThan(5000);
    expect(replicas.map(timesElected)).toEqual([1, 0]);
    await first.server.stop("SIGKILL");
    await expect.poll(() => timesElected(second), { timeout: 10_000 }).toBe(1);
    await Promise.all([pushing, first.restart()]);

    const failuresBefore = failures;
    pushing = pushWaves(2, 3);
    await expect.poll(stored, slowly).toBeGreaterThan(55_000);
    await postgres.stop();
    await expect.poll(() => failures).toBeGreaterThan(failuresBefore);
    await postgres.start();
    await pushing;
    await Promise.all(agents.map(({ pusher }) => pusher.close()));

    const total = AGENTS * WAVES * PER_WAVE;
    const perMachine = `SELECT count(*)::int AS entries, count(DISTINCT line)::int AS different FROM friction_entries
      GROUP BY convert_from(line, 'UTF8')::json ->> 'pushed_by'`;
    const share = { entries: total / AGENTS, different: total / AGENTS };
    expect(await runSql(database, perMachine)).toEqual(Array(AGENTS).fill(share));
    for (const { get } of replicas) {
      await expect.poll(async () => (await get("?limit=1")).body, slowly).toMatchObject({ occurrences: total });
      expect((await get("?q=every+machine")).body.items).toMatchObject([{ count: 2 * AGENTS * WAVES }]);
    }
    const [one, other] = await Promise.all(replicas.map(({ post }) => post("/command", { text: "" })));
    expect(one.body).toMatchObject({ outcome: "done" });
    expect(one.body).toEqual(other.body);

    // A storm's message names five signals and counts the rest, so the delivery records say which were announced.
    const announced = async () => {
      const store = await AlertStore.open(state, memoryLog());
      const records = store.destinations.flatMap((destination) => [...store.alerts(destination).values()]);
      return new Set(records.flatMap(({ post }) => post?.summary ?? [])).size;
    };
    await expect.poll(announced, slowly).toBe(AGENTS * WAVES);
    const told = slack.posts.map(({ text }) => Number(/(\d+) more major signal/.exec(text)?.[1] ?? 1));
    expect(told.reduce((sum, count) => sum + count)).toBeGreaterThanOrEqual(AGENTS * WAVES);
  }, 180_000);
});
