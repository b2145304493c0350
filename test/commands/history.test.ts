import { appendFileSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { historyPath } from "../../src/history/file-history.ts";
import { OPERATOR, openProduct } from "../support/core.ts";
import { line, makeHome, put, START } from "../support/home.ts";

const BOB = { platform: "terminal", id: "bob", name: "bob" };
const DAY = 86_400_000;
const iso = (time) => new Date(time).toISOString();
const stamped = (summary, days, by = "terminal:tester") =>
  line(summary, { ts: iso(START), resolved_at: iso(START + days * DAY), resolved_by: by });

async function start(lines, options = {}) {
  const home = makeHome();
  put(home.ledger, lines.join(""));
  const time = { now: START + 10 * DAY };
  const product = await openProduct(home, { clock: () => time.now, ...options });
  const signal = (summary) => product.view.signals().find(({ subject }) => subject.summary === summary);
  const open = () => product.view.signals().flatMap(({ open, subject }) => (open ? [subject.summary] : []));
  const timeline = async (summary) => (await product.say(`show ${signal(summary).subject.id}`)).data.timeline;
  return { ...product, home, time, signal, timeline, open: () => open().sort() };
}

test("show gives a timeline of who did what and why, from every process", async () => {
  const { say, home, signal, timeline } = await start([stamped("disk is full", 1, "protoAgent"), line("disk is full")]);
  const other = await openProduct(home);
  await say("mute disk is");
  await other.say("unmute disk is", BOB);
  await say("resolve disk is full reason:grew it");
  await other.say("reopen disk is full", BOB);
  await other.say("undo", BOB);
  expect((await timeline("disk is full")).map(({ what, by, reason }) => [what, by, reason])).toEqual([
    ["Resolved", "protoAgent", ""],
    ["Muted", "terminal:tester", ""],
    ["Unmuted", "terminal:bob", ""],
    ["Resolved", "terminal:tester", "grew it"],
    ["Reopened", "terminal:bob", ""],
    ["Reopen undone", "terminal:bob", ""],
  ]);
  const show = `show ${signal("disk is full").subject.id}`;
  expect((await say(show)).text).toContain("Resolved by terminal:tester: grew it");
  expect((await say(show, { ...OPERATOR, scope: () => true })).text).not.toContain("bob");
});

test("undo goes by sequence after a clock that ran a year ahead, and then reaches older stamps", async () => {
  const lines = [
    stamped("older", 1),
    stamped("newer", 2),
    stamped("ahead", 400),
    stamped("not mine", 3, "x"),
    line("first"),
    line("second"),
  ];
  const { say, time, open } = await start(lines);
  time.now += 365 * DAY;
  await say("resolve first");
  time.now -= 365 * DAY;
  await say("resolve second");
  const reopened = [];
  for (const summary of ["second", "first", "newer", "older", "ahead"]) {
    await say("undo");
    reopened.push(summary);
    expect(open()).toEqual(reopened.toSorted());
  }
  expect((await say("undo")).outcome).toBe("failed");
});

test("undo takes back the caller's last action of any kind, and restores what it replaced", async () => {
  const { say, core, signal, open, time } = await start([stamped("flaky test", 1, "ada"), line("noise here")]);
  await say("mute noise here for:2h");
  await say("mute noise here");
  await say("unmute noise here");
  await say("reopen flaky test");
  await say("mute other text", BOB);
  const mutes = () => core.mutes.filter(({ by }) => by !== "terminal:bob").map(({ until }) => until);

  await say("undo");
  expect([open(), signal("flaky test").resolution]).toMatchObject([
    ["noise here"],
    { at: iso(START + DAY), by: "ada" },
  ]);
  expect((await say("undo")).text).toContain("Undid your unmute");
  expect(mutes()).toEqual([undefined]);
  await say("undo");
  expect(mutes()).toEqual([time.now + 2 * 3_600_000]);
  await say("undo");
  expect([mutes(), core.mutes.length, (await say("undo")).outcome]).toEqual([[], 1, "failed"]);
});

test("a signal stays regressed after a trim takes its resolved lines, unless the resolve was taken back", async () => {
  const old = ["ours", "undone", "unstamped"].map((summary) => line(`${summary} fault`, { ts: iso(START) }));
  const { say, home, core, time } = await start([...old, stamped("theirs fault", 1, "protoAgent")], { watch: true });
  for (const summary of ["ours", "unstamped", "undone"]) await say(`resolve ${summary} fault reason:fixed`);
  await say("undo");
  await expect.poll(() => core.history.decisions.some(({ found, by }) => found && by === "protoAgent")).toBe(true);
  const later = ["ours", "undone", "unstamped", "theirs"].map((name) =>
    line(`${name} fault`, { ts: iso(time.now + DAY) }),
  );
  writeFileSync(home.ledger, [old[2], ...later].join(""));

  const restarted = await openProduct(home);
  const { items } = (await restarted.say("list is:regressed", OPERATOR, { json: true })).data;
  expect(items.map(({ summary, resolved_by }) => [summary, resolved_by]).sort()).toEqual([
    ["ours fault", "terminal:tester"],
    ["theirs fault", "protoAgent"],
  ]);
  expect(restarted.view.narrow(() => true).named("harness", "ours fault").regressed).toBe(true);
});

test("a resolve of 25,000 entries adds one short line, and its undo under 11 bytes an entry", async () => {
  const { say, home } = await start(
    Array.from({ length: 25_000 }, (_, index) => line("so many", { detail: `${index}` })),
  );
  const size = () => statSync(historyPath(home.paths.state)).size;
  expect((await say("resolve so many")).data.changed).toBe(25_000);
  expect(size()).toBeLessThan(300);
  expect((await say("undo")).data.changed).toBe(25_000);
  expect(size()).toBeLessThan(11 * 25_000);
});

test("a damaged line costs that mute alone, and a history that can't be written stops no resolve", async () => {
  const { say, home, open } = await start([line("one fault")]);
  const path = historyPath(home.paths.state);
  await say("mute first text");
  await say("mute second text");
  writeFileSync(path, readFileSync(path, "utf8").replace('"rules":[', '"rules":'));
  appendFileSync(path, "\0\0\0");
  const restarted = await openProduct(home);
  await restarted.say("mute third text");
  expect(restarted.core.mutes.map(({ value }) => value)).toEqual(["second text", "third text"]);

  rmSync(path);
  put(join(path, "a folder is in its place"), "");
  expect([(await say("resolve one fault")).outcome, open()]).toEqual(["done", []]);
  expect([(await say("undo")).outcome, open()]).toEqual(["done", ["one fault"]]);
});

test("released mutes move into the history once, even if their file comes back", async () => {
  const home = makeHome();
  const path = join(home.paths.state, "mutes.json");
  const mute = (value, more) => ({ type: "text", value, label: value, by: "ada", since: 1, ...more });
  const released = JSON.stringify({ version: 1, data: [mute("ended", { until: 2 }), mute("noise")] });
  put(path, released);
  const { core, say } = await openProduct(home);
  expect([core.mutes, existsSync(path)]).toEqual([[mute("noise")], false]);
  await say("unmute noise");
  put(path, released);
  expect((await openProduct(home)).core.mutes).toEqual([]);
});

test.each(["undo", "its button"])(
  "%s takes back a resolve whose lines are gone, and not the one before",
  async (how) => {
    const { say, home, open, signal } = await start([line("one fault", { ts: iso(START) })]);
    await say("one fault");
    const kept = readFileSync(home.ledger, "utf8");
    home.append(line("two fault", { ts: iso(START) }));
    await say("two fault");
    const { at } = signal("two fault").resolution;
    put(home.ledger, kept + line("two fault", { ts: iso(START + 11 * DAY) }));
    const undone = await say(how === "undo" ? "undo" : `undo at:${at}`);
    expect(undone.text).toContain("left their ledger");
    expect([open(), signal("two fault").regressed]).toEqual([["two fault"], false]);
    await say("undo");
    expect(open()).toEqual(["one fault", "two fault"]);
  },
);
