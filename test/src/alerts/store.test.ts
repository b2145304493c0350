import { readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { AlertStore } from "../../../src/alerts/store.ts";
import { DAY, SECOND } from "../../../src/text/time.ts";
import { memoryLog } from "../../support/core.ts";
import { line, put } from "../../support/home.ts";
import { major, makeRig, many } from "./rig.ts";

const DOWN = { status: "retry", error: "HTTP 500" };

/** Spoils the latest stored line of the first record whose line holds all these words. */
function damage(rig, ...words) {
  const lines = readFileSync(rig.records, "utf8").split("\n");
  const index = lines.findLastIndex((text) => words.every((word) => text.includes(word)));
  lines[index] = lines[index].slice(0, 40);
  put(rig.records, lines.join("\n"));
}

test("what an alert writes does not grow with the records or the ledgers", async () => {
  const rig = makeRig();
  for (let agent = 0; agent < 100; agent++) {
    put(rig.home.path(`.protoagent/${agent}/friction/friction.jsonl`), major(`old ${agent}`));
  }
  await rig.start();
  await rig.add(...many(600, (index) => major(`storm ${index}`)));
  await rig.whileDown(() => rig.pass(11 * SECOND));
  const before = statSync(rig.records);
  await rig.add(major("one more"));
  await rig.stop();
  expect(rig.posts).toHaveLength(7);
  expect(statSync(rig.records).ino).toBe(before.ino);
  expect(statSync(rig.records).size - before.size).toBeLessThan(3000);
});

test("a waiting alert whose record is damaged is found again, for that destination alone", async () => {
  const rig = await makeRig({ discord: { channel: "12" }, alerts: { detail: true } }, [major("history")]).start();
  await rig.add(major("told"), major("regressed"));
  await rig.say("resolve regressed");
  await rig.settle();
  rig.pass(11 * SECOND);
  rig.fault = (channel) => (channel === "C0MAIN" ? { ...DOWN, afterMs: DAY } : undefined);
  rig.home.append(major("tried"), major("waits", { detail: "why" }), major("regressed", { ts: rig.now() }));
  await rig.look();
  await expect.poll(() => rig.summaries("12")).toHaveLength(5);
  await rig.whileDown(() => {
    for (const summary of ["waits", "regressed"]) damage(rig, "alert/slack", summary);
    rig.fault = () => undefined;
  });
  await rig.whileDown();
  for (const channel of ["C0MAIN", "12"]) {
    expect(rig.summaries(channel).sort()).toEqual(["regressed", "regressed", "told", "tried", "waits"]);
  }
  expect(rig.posts.map(({ data }) => data.count)).toEqual(many(10, () => 1));
  expect(rig.posts.filter(({ data }) => data.detail === "why")).toHaveLength(2);
  expect(rig.log.lines).toEqual([expect.stringContaining("2 damaged alert records")]);
});

test("one damaged record of the history costs one alert, and a file of rubbish none", async () => {
  const rig = await makeRig(
    {},
    many(50, (index) => major(`old ${index}`)),
  ).start();
  await rig.whileDown(() => damage(rig, '"seen '));
  expect(rig.posts).toHaveLength(1);
  await rig.whileDown(() => put(rig.records, '\0\0\n{"version":1,"key":"alert/x y","data":{"post":7}}\n'));
  await rig.add(major("after"));
  expect(rig.summaries().slice(1)).toEqual(["after"]);
});

test("signals that come and go for months leave only the latest records", async () => {
  const rig = await makeRig().start();
  for (let round = 0; round < 11; round++) {
    await rig.add(...many(20, (index) => major(`round ${round} signal ${index}`)));
    rig.pass(11 * SECOND);
    await rig.say("resolve round");
    await rig.settle();
    await rig.whileDown(() => {
      put(rig.home.ledger, line("minor"));
      rig.pass(20 * DAY);
    });
  }
  await rig.stop();
  const store = await rig.stored();
  const sizes = [store.alerts("slack:C0MAIN"), store.storms("slack:C0MAIN"), store.seen].map(({ size }) => size);
  expect(sizes).toEqual([20, 10, 100]);
});

test.each(["alerts.json", "alerts.jsonl"])("%s from a newer version is refused and left alone", async (name) => {
  const rig = makeRig();
  const path = `${rig.home.paths.state}/${name}`;
  put(path, '{"version":99}\n');
  await expect(rig.start()).rejects.toThrow("Upgrade frictiond");
  expect(readFileSync(path, "utf8")).toBe('{"version":99}\n');
});

test("a server that has lost its lock does not say that alerts still go out", async () => {
  const log = memoryLog();
  const state = {
    readRecords: async () => ({ records: new Map(), damaged: 0 }),
    writeRecords: () => Promise.reject(new Error("the lock is lost")),
  };
  const store = await AlertStore.open(state, log, async () => false);
  store.ledgers.set("ledger", true);
  await store.close({ isSaving: true });
  expect([store.problem, log.lines]).toEqual([expect.stringContaining("the lock is lost"), []]);
});
