import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { HOUR, MINUTE, SECOND } from "../../../src/text/time.ts";
import { put } from "../../support/home.ts";
import { major, makeRig, many } from "./rig.ts";

const burst = (count, name = "storm") => many(count, (index) => major(`${name} ${index} end`));

async function later(rig, typed) {
  rig.pass(10 * SECOND);
  await rig.say(typed);
  await rig.settle();
}

test("a storm's message follows its signals' counts, resolves and reopens, also after a restart", async () => {
  const rig = await makeRig().start();
  await rig.add(...burst(13));
  const storm = rig.posts[5];
  rig.pass(10 * SECOND);
  await rig.add(major("storm 12 end"), major("storm 12 end"));
  expect(storm.data.worst[0]).toMatchObject({ summary: "storm 12 end", count: 3 });
  await later(rig, "resolve storm 12 end");
  expect(storm.text).toMatch(/🚨 8 more major signals[\s\S]*resolved by terminal:tester[\s\S]*1 of them resolved/);
  await rig.stop();
  await later(await rig.start(), "resolve storm");
  expect(storm.text).toContain("✅ Resolved: 8 more major signals");
  await later(rig, "undo");
  expect(storm.text).toMatch(/🚨 8 more major signals[\s\S]*1 of them resolved/);
  expect(rig.posts).toHaveLength(6);
});

test("a storm still counts a signal that has since had a post of its own, and so does an earlier storm", async () => {
  const rig = await makeRig().start();
  await rig.add(...burst(6));
  rig.pass(4 * HOUR);
  await rig.add(major("storm 5 end"), ...burst(6, "next"));
  await later(rig, "resolve end");
  const storms = rig.posts.filter(({ data }) => data?.worst);
  expect(storms.map(({ text }) => text.split("\n")[0])).toEqual([
    "✅ Resolved: 1 more major signal",
    "✅ Resolved: 2 more major signals",
  ]);
});

test("while edits are rate-limited, new alerts and storms still go out, and the edits follow", async () => {
  const rig = await makeRig().start();
  await rig.add(...burst(7));
  const known = rig.posts.map(({ key }) => key);
  let refusals = 0;
  rig.fault = (_channel, _post, postId) =>
    known.includes(postId) && ++refusals ? { status: "retry", error: "rate limited", afterMs: HOUR } : undefined;
  rig.pass(2 * SECOND);
  rig.home.append(...burst(20, "more"));
  await rig.look();
  await expect.poll(() => refusals).toBe(1);
  await rig.say("resolve storm 0 end");
  rig.home.append(major("need a key", { resolution_owner: "operator" }));
  await rig.look();
  await expect.poll(() => rig.summaries()).toContain("need a key");
  rig.pass(MINUTE);
  await expect.poll(() => rig.posts.reduce((sum, { data }) => sum + data.count, 0)).toBe(28);
  expect([refusals, rig.posts[0].data.state]).toEqual([1, "open"]);
  rig.fault = () => undefined;
  rig.pass(HOUR);
  await rig.settle();
  expect(rig.posts[0].data.state).toBe("resolved");
});

test("a storm is stored ahead of its records, and a crash among those counts no signal twice", async () => {
  const rig = await makeRig().start();
  await rig.add(...burst(12));
  await rig.stop();
  const lines = readFileSync(rig.records, "utf8").split(/(?<=\n)/);
  const storm = lines.findIndex((line) => line.includes('"key":"storm/'));
  expect(lines.slice(storm + 1)).toHaveLength(7);
  for (const kept of [0, 3]) {
    put(rig.records, lines.slice(0, storm + 1 + kept).join(""));
    await (await rig.start()).settle();
    await rig.stop();
  }
  expect(rig.posts.map(({ data }) => data.count)).toEqual([1, 1, 1, 1, 1, 7]);
});

test("while many alerts wait for room, a call for a human goes out, and they follow unprompted", async () => {
  const rig = await makeRig().start();
  await rig.add(...burst(6));
  rig.fault = (_channel, _post, postId) => postId && { status: "retry", error: "rate limited", afterMs: HOUR };
  rig.home.append(...burst(200, "more"));
  await rig.look();
  rig.home.append(major("need a key", { resolution_owner: "operator" }));
  await rig.look();
  await expect.poll(() => rig.summaries()).toContain("need a key");
  rig.pass(MINUTE);
  await rig.settle();
  expect(rig.posts.reduce((sum, { data }) => sum + data.count, 0)).toBe(207);
});

test("news that waits in a storm is stored with no request to prompt it", async () => {
  const rig = await makeRig().start();
  rig.fault = () => ({ status: "retry", error: "rate limited", afterMs: HOUR });
  const stored = async () => (await rig.stored()).alerts("slack:C0MAIN").size;
  for (const round of [1, 2, 3]) {
    rig.home.append(...burst(100, `round ${round}`));
    await rig.look();
    await expect.poll(stored, { interval: 100 }).toBe(100 * round);
  }
  expect(rig.attempts).toHaveLength(1);
});
