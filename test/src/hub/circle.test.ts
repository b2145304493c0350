import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { line } from "../../support/home.ts";
import { friction } from "../../support/process.ts";
import { pusherFor, startHub, TOKEN } from "./rig.ts";

async function hubWith(summary) {
  const hub = await startHub();
  hub.home.append(line(summary));
  return hub;
}

/** The machine of one hub, set up to push to another. */
async function link({ home }, to, token = undefined) {
  return {
    ...home,
    env: { ...home.env, FRICTION_URL: to.url, FRICTION_PUSH_TOKEN: token ?? (await to.pushToken("hub")) },
  };
}

async function push(home) {
  const pusher = await pusherFor(home);
  return pusher
    .round()
    .then(({ added }) => added)
    .catch(({ message }) => message)
    .finally(() => pusher.close());
}

const CIRCLE = expect.stringContaining("in a circle");

it.each([undefined, TOKEN])("refuses to push back to a hub that pushes here (token: %s)", async (token) => {
  const [a, b] = await Promise.all(["a", "b"].map(hubWith));
  const [forth, back] = [await link(a, b, token), await link(b, a, token)];
  expect(await push(forth)).toBe(1);
  expect(await friction(back, ["push", "--follow"])).toMatchObject({ code: 1, stderr: CIRCLE });
  a.home.append(line("a"));
  expect([await push(forth), await push(back)]).toEqual([1, CIRCLE]);
  expect([await a.counts(), await b.counts()]).toEqual([{ a: 2 }, { a: 2, b: 1 }]);

  // Another ledger on that machine is no part of the circle.
  const env = { FRICTION_LOG: b.home.path("other.jsonl") };
  await friction(back, ["record", "other"], { env });
  expect((await friction(back, ["push"], { env })).stdout).toContain("Pushed 1 new entry");

  const { state } = a.home.paths;
  for (const name of readdirSync(state)) if (name.startsWith("onward-")) rmSync(join(state, name));
  expect(await push(back)).toBe(3);
});

it("lets at most one of two hubs that start together push", async () => {
  const [a, b] = await Promise.all(["a", "b"].map(hubWith));
  expect(await Promise.all([await link(a, b), await link(b, a)].map(push))).toContainEqual(CIRCLE);
});

it("passes entries along a chain, and stops pushers that are running when it becomes a ring", async () => {
  const [a, b, c] = await Promise.all(["a", "b", "c"].map(hubWith));
  const pushers = await Promise.all([await link(a, b), await link(b, c), await link(c, a)].map(pusherFor));
  onTestFinished(() => Promise.all(pushers.map((pusher) => pusher.close())));
  async function lap() {
    const outcomes = [];
    for (const pusher of pushers) outcomes.push(await pusher.round().then(({ added }) => added, String));
    return outcomes;
  }
  expect((await lap()).slice(0, 2)).toEqual([1, 2]);
  expect(await lap()).toContainEqual(CIRCLE);
  for (const outcome of await lap()) expect([0, CIRCLE]).toContainEqual(outcome);
});
