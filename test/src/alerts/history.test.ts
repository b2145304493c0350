import { appendFileSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Journal } from "../../../src/alerts/journal.ts";
import { DAY, HOUR, SECOND } from "../../../src/text/time.ts";
import { line, put, replace } from "../../support/home.ts";
import { friction } from "../../support/process.ts";
import { major, makeRig, many } from "./rig.ts";

const LONG_AGO = { ts: "2020-01-01T00:00:00Z" };
const UNDATED = { ts: undefined };
const history = (count) => Array.from({ length: count }, (_, index) => major(`old ${index}`));

async function whileDown(rig, change) {
  await rig.stop();
  change();
  await (await rig.start()).settle();
}

test("the first start announces no history, and any line appended is news", async () => {
  const rig = await makeRig({}, history(100)).start();
  await rig.add(major("backdated", LONG_AGO), major("undated", UNDATED));
  await whileDown(rig, () => rig.home.append(major("backdated 2", LONG_AGO), major("undated 2", UNDATED)));
  await whileDown(rig, () => {});
  expect(rig.summaries()).toEqual(["backdated", "undated", "backdated 2", "undated 2"]);
});

test.each([
  ["a trim of the head", (old) => old.slice(90)],
  ["a trim of everything", () => []],
  ["the last lines deleted", (old) => old.slice(0, 95)],
])("a backdated line is found after %s while down", async (_, rewrite) => {
  const old = history(100);
  const rig = await makeRig({}, old).start();
  await whileDown(rig, () => put(rig.home.ledger, [...rewrite(old), major("missed", LONG_AGO)].join("")));
  expect(rig.summaries()).toEqual(["missed"]);
});

test.each([
  ["reversed", (old) => old.toReversed()],
  ["restored from an old backup", (old) => old.slice(0, 10)],
])("a ledger %s while down brings only what is dated later", async (_, rewrite) => {
  const old = history(100);
  const rig = await makeRig({}, old).start();
  await whileDown(rig, () => put(rig.home.ledger, [...rewrite(old), major("missed")].join("")));
  expect(rig.summaries()).toEqual(["missed"]);
});

test("a resolve and a regression that both came while down are both told", async () => {
  const rig = await makeRig().start();
  const first = major("a");
  await rig.add(first);
  const stamp = { resolved_at: rig.now(), resolved_by: "agent" };
  const lines = [
    major("a", { ...JSON.parse(first), ...stamp }),
    major("b", stamp),
    major("a", { ts: rig.now(SECOND) }),
  ];
  await whileDown(rig, () => replace(rig.home.ledger, lines.join("")));
  expect(rig.posts.map(({ data }) => [data.state, data.reason])).toEqual([
    ["resolved", "new"],
    ["open", "regression"],
  ]);
});

test.each(["running", "down"])("a ledger, route or major owner configured while %s brings no history", async (when) => {
  const rig = await makeRig({}, [line("owned", { resolution_owner: "tooling" })]).start();
  await rig.add(major("before"), line("owned too", { resolution_owner: "tooling" }));
  const other = rig.home.path("other.jsonl");
  put(other, major("recent elsewhere", { ts: rig.now() }));
  const change = () =>
    rig.configure({ ledgers: [other], discord: { channel: "12" }, friction: { major_owners: ["tooling"] } });
  if (when === "down") await whileDown(rig, change);
  else change();
  await rig.settle();
  await whileDown(rig, () => put(other, readFileSync(other) + major("after")));
  expect(rig.summaries("C0MAIN")).toEqual(["before", "after"]);
  expect(rig.summaries("12")).toEqual(["after"]);
});

test.each(["running", "down"])("a ledger that moves while %s brings only what is new and untold", async (when) => {
  const rig = makeRig();
  const ledger = oldLedger(rig);
  await rig.start();
  ledger.append(major("told", { ts: rig.now() }));
  await rig.settle();
  const move = () => {
    ledger.append(major("untold", { ts: rig.now(1) }));
    ledger.move();
  };
  if (when === "down") await whileDown(rig, move);
  else move();
  await rig.settle();
  expect(rig.posts).toMatchObject([{ edits: 0, data: { summary: "told" } }, { data: { summary: "untold" } }]);
});

/** A ledger where protoAgent used to keep it, and the move to its new place. */
function oldLedger(rig) {
  const [from, to] = ["friction", "main/friction"].map((folder) => rig.home.path(".protoagent", folder));
  const file = join(from, "friction.jsonl");
  put(file, major("old"));
  return {
    append: (...lines) => appendFileSync(file, lines.join("")),
    move() {
      mkdirSync(rig.home.path(".protoagent/main"));
      renameSync(from, to);
    },
  };
}

test.each(["running", "down"])("a move while %s, months on, repeats no alert and no count", async (when) => {
  const rig = makeRig();
  const ledger = oldLedger(rig);
  await rig.start();
  const now = (summary) => major(summary, { ts: rig.now() });
  ledger.append(...many(8, () => now("often")), ...many(9, (index) => now(`folded ${index}`)));
  await rig.settle();
  rig.pass(90 * DAY);
  await whileDown(rig, () => {});
  const move = () => {
    ledger.append(now("often"));
    ledger.move();
  };
  if (when === "down") await whileDown(rig, move);
  else move();
  await rig.settle();
  expect(rig.posts.map(({ data }) => data?.count)).toEqual([undefined, 1, 1, 1, 1, 5, 9]);
});

test.each(["running", "down"])("a move while %s announces nothing that came under an earlier mute", async (when) => {
  const rig = makeRig();
  const ledger = oldLedger(rig);
  await rig.start();
  await rig.say("mute noise for:1h");
  ledger.append(major("noise early", { ts: rig.now(SECOND) }));
  await rig.settle();
  rig.pass(2 * HOUR);
  const move = () => {
    ledger.append(major("noise late", { ts: rig.now() }));
    ledger.move();
  };
  if (when === "down") await whileDown(rig, move);
  else move();
  await rig.settle();
  expect(rig.summaries()).toEqual(["noise late"]);
});

test("an undated line, and a reopen, are not missed because their ledger then moved while down", async () => {
  const rig = makeRig();
  const ledger = oldLedger(rig);
  await rig.start();
  ledger.append(major("told"));
  await rig.settle();
  await rig.say("resolve told");
  await rig.settle();
  await rig.stop();
  await friction(rig.home, ["reopen", "told"]);
  ledger.append(major("undated", UNDATED));
  await whileDown(rig, ledger.move);
  expect(rig.posts).toMatchObject([{ data: { state: "reopened" } }, { data: { summary: "undated" } }]);
});

test("a year of signals that come and go leaves only the last month's records", async () => {
  const rig = await makeRig().start();
  for (let round = 0; round < 18; round++) {
    await rig.add(...many(100, (index) => major(`round ${round} signal ${index}`)));
    put(rig.home.ledger, "");
    rig.pass(20 * DAY);
    await whileDown(rig, () => {});
  }
  await rig.stop();
  const journal = await Journal.open(rig.core.state, rig.log, rig.clock());
  expect([journal.of("slack:C0MAIN").size, Object.keys(journal.storms).length]).toEqual([100, 10]);
  const { state } = rig.home.paths;
  const stored = readdirSync(state).filter((name) => name.startsWith("alerts-records"));
  expect(stored.map((name) => readFileSync(join(state, name))).join()).not.toContain("round 0 ");
});

test.each(["{", '{"version":1,"data":{"records":7}}'])(
  "damaged state (%s) is named and brings no flood",
  async (text) => {
    const rig = await makeRig({}, history(50)).start();
    await whileDown(rig, () => put(join(rig.home.paths.state, "alerts.json"), text));
    await rig.add(major("after"));
    expect(rig.log.lines).toEqual([expect.stringContaining("was damaged")]);
    expect(rig.summaries()).toEqual(["after"]);
  },
);

test("a sender that stops half-way through a newly configured ledger takes the rest for history", async () => {
  const rig = await makeRig().start();
  const other = rig.home.path("other.jsonl");
  put(other, history(20_000).join(""));
  rig.configure({ ledgers: [other] });
  const begun = new Promise((resolve) => rig.core.backlog.onChange(resolve));
  void rig.core.catchUp();
  await begun;
  await whileDown(rig, () => {});
  expect(rig.posts).toEqual([]);
});

test("state from a newer version is refused and left alone", async () => {
  const rig = makeRig();
  put(join(rig.home.paths.state, "alerts.json"), '{"version":99}');
  await expect(rig.start()).rejects.toThrow("Upgrade frictiond");
});

test("what each alert writes does not grow with the records, and they all survive a restart", async () => {
  const rig = await makeRig().start();
  await rig.add(...history(600));
  const { state } = rig.home.paths;
  await expect.poll(() => statSync(join(state, "alerts.json")).size).toBeLessThan(40_000);
  expect(readdirSync(state).filter((name) => name.startsWith("alerts-records")).length).toBeGreaterThan(20);
  rig.pass(10 * SECOND);
  await whileDown(rig, () => rig.home.append(...history(600)));
  expect(rig.posts).toHaveLength(6);
});

test("a burst that waited out a restart is still announced in full", async () => {
  const rig = await makeRig().start();
  rig.fault = () => ({ status: "retry", error: "down" });
  rig.home.append(...history(2500));
  await rig.look();
  await whileDown(rig, () => {
    put(rig.home.ledger, "");
    rig.fault = () => undefined;
  });
  expect(rig.posts.map(({ data }) => data.count)).toEqual([1, 1, 1, 1, 1, 2495]);
  await expect.poll(() => rig.core.state.list("alerts-overflow")).toEqual([]);
});

test("through any appends, trims, replacements and restarts, each new major is announced once", async () => {
  const step = fc.record({
    act: fc.constantFrom("append", "append", "trim", "replace", "restart"),
    date: fc.constantFrom({}, LONG_AGO, UNDATED),
    isDown: fc.boolean(),
  });
  const property = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 8 }), async (steps) => {
    let lines = history(40);
    const rig = await makeRig({}, lines).start();
    const expected = [];
    for (const { act, date, isDown } of steps) {
      rig.pass(11 * SECOND);
      if (isDown || act === "restart") await rig.stop();
      if (act === "trim") lines = lines.slice(Math.ceil(lines.length / 2));
      expected.push(`new ${expected.length}`);
      lines.push(major(expected.at(-1), date));
      if (act === "append") rig.home.append(lines.at(-1));
      else (act === "trim" ? put : replace)(rig.home.ledger, lines.join(""));
      if (isDown || act === "restart") await rig.start();
      await rig.settle();
    }
    await rig.stop();
    expect(rig.summaries()).toEqual(expected);
  });
  await fc.assert(property, { seed: 3, numRuns: 12 });
});
