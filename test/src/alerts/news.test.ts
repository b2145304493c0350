import { appendFileSync, mkdirSync, readFileSync, renameSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DAY, HOUR, MINUTE, SECOND } from "../../../src/text/time.ts";
import { line, put, replace } from "../../support/home.ts";
import { friction } from "../../support/process.ts";
import { major, makeRig, many } from "./rig.ts";

const LONG_AGO = { ts: "2020-01-01T00:00:00Z" };
const UNDATED = { ts: undefined };
const history = (count) => Array.from({ length: count }, (_, index) => major(`old ${index}`));

const agentLedger = (rig, name) => rig.home.path(".protoagent", name, "friction/friction.jsonl");

test("the first start announces no history, and any line appended is news", async () => {
  const rig = await makeRig({}, history(100)).start();
  await rig.add(major("backdated", LONG_AGO), major("undated", UNDATED));
  await rig.whileDown(() => rig.home.append(major("backdated 2", LONG_AGO), major("undated 2", UNDATED)));
  await rig.whileDown();
  expect(rig.summaries()).toEqual(["backdated", "undated", "backdated 2", "undated 2"]);
});

test.each([
  ["a trim of the head", (old) => old.slice(90)],
  ["a trim of everything", () => []],
  ["the last lines deleted", (old) => old.slice(0, 95)],
])("a backdated line is found after %s while down", async (_, rewrite) => {
  const old = history(100);
  const rig = await makeRig({}, old).start();
  await rig.whileDown(() => put(rig.home.ledger, [...rewrite(old), major("missed", LONG_AGO)].join("")));
  expect(rig.summaries()).toEqual(["missed"]);
});

test.each([
  ["reversed", (old) => old.toReversed()],
  ["restored from an old backup", (old) => old.slice(0, 10)],
])("a ledger %s while down brings only what was never seen", async (_, rewrite) => {
  const old = history(100);
  const rig = await makeRig({}, old).start();
  await rig.whileDown(() => put(rig.home.ledger, [major("missed", LONG_AGO), ...rewrite(old)].join("")));
  await rig.whileDown(() => put(rig.home.ledger, old.join("")));
  expect(rig.summaries()).toEqual(["missed"]);
});

describe.each(["running", "down"])("while %s", (when) => {
  const ODD_DATES = [
    ["undated", () => UNDATED],
    ["a minute old", (rig) => ({ ts: rig.now(-MINUTE) })],
    ["from a clock with no zone, hours behind", (rig) => ({ ts: rig.now(-8 * HOUR).slice(0, -1) })],
    ["dated 2099", () => ({ ts: "2099-01-01T00:00:00Z" })],
  ];

  test.each(ODD_DATES.slice(0, 2))("the first major after a rotation is announced once: %s", async (_, date) => {
    const rig = await makeRig({}, [major("old", { ts: new Date().toISOString() })]).start();
    await rig.during(when, () => renameSync(rig.home.ledger, `${rig.home.ledger}.1`));
    await rig.during(when, () => rig.home.append(major("after a rename", date(rig))));
    await rig.during(when, () => put(rig.home.ledger, major("after a truncation", date(rig))));
    await rig.whileDown();
    expect(rig.summaries()).toEqual(["after a rename", "after a truncation"]);
  });

  test.each(ODD_DATES)("a new agent's first major is announced once: %s", async (_, date) => {
    const rig = await makeRig().start();
    await rig.during(when, () => put(agentLedger(rig, "new"), major("first", date(rig))));
    await rig.whileDown();
    expect(rig.summaries()).toEqual(["first"]);
  });

  test("switching between branches announces nothing twice, and no history", async () => {
    const branch = [major("old"), major("old, undated", UNDATED), major("old, resolved", { resolved_at: LONG_AGO.ts })];
    const rig = await makeRig({}, branch).start();
    const other = major("only on the other branch", LONG_AGO);
    for (const lines of [[...branch.slice(2), other], branch, [...branch.slice(2), other]]) {
      rig.pass(20 * DAY);
      await rig.during(when, () => replace(rig.home.ledger, lines.join("")));
    }
    expect(rig.posts).toMatchObject([{ edits: 0, data: { summary: "only on the other branch" } }]);
  });

  test("agents that share an entry_id or an undated line each bring news, and a copied ledger brings none", async () => {
    const rig = makeRig();
    const [byId, undated, dated] = [{ entry_id: "1" }, major("same words", UNDATED), major("dated")];
    put(agentLedger(rig, "one"), major("first's", byId) + undated + dated);
    await rig.start();
    await rig.during(when, () => put(agentLedger(rig, "two"), major("second's", byId) + undated + dated));
    expect(rig.summaries()).toEqual(["second's", "same words"]);
  });

  test.each(["before", "after"])("an undated major that was resolved %s a rotation is news again", async (order) => {
    const [undated, noise] = [major("backup failed", UNDATED), line("noise")];
    const rig = await makeRig({}, [noise]).start();
    await rig.add(undated);
    const steps = [
      () => rig.say("backup failed").then(rig.settle),
      () => rig.whileDown(() => put(rig.home.ledger, noise)),
    ];
    for (const step of order === "before" ? steps : steps.reverse()) await step();
    await rig.during(when, () => rig.home.append(undated));
    await rig.whileDown();
    expect(rig.posts.map(({ data }) => data.state)).toEqual(["resolved", "open"]);
  });

  test("a line marked as backfill is history", async () => {
    const rig = await makeRig().start();
    await rig.during(when, () => rig.home.append(major("scanned", { backfill: true }), major("new")));
    await rig.whileDown();
    expect(rig.summaries()).toEqual(["new"]);
  });

  test("a resolved major in the history is not news when it is reopened", async () => {
    const rig = await makeRig({}, [major("old", { resolved_at: LONG_AGO.ts })]).start();
    await rig.during(when, async () => expect((await friction(rig.home, ["reopen", "old"])).code).toBe(0));
    await rig.whileDown();
    expect(rig.posts).toEqual([]);
  });

  test("a ledger that was unreadable at the first start brings its history as history", async () => {
    const rig = makeRig();
    const ledger = agentLedger(rig, "broken");
    mkdirSync(ledger, { recursive: true });
    await rig.start();
    await rig.during(when, () => {
      rmdirSync(ledger);
      put(ledger, major("old"));
    });
    await expect.poll(async () => (await rig.stored()).ledgers.get(ledger)).toBe(true);
    await rig.during(when, () => appendFileSync(ledger, major("new")));
    expect(rig.summaries()).toEqual(["new"]);
  });

  test("a followed ledger that the config comes to name another way loses no news", async () => {
    const rig = makeRig();
    put(agentLedger(rig, "one"), major("old"));
    await rig.start();
    await rig.during(when, () => {
      rig.configure({ ledgers: [agentLedger(rig, "o*")] });
      appendFileSync(agentLedger(rig, "one"), major("new"));
    });
    expect(rig.summaries()).toEqual(["new"]);
  });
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
  await rig.whileDown(() => replace(rig.home.ledger, lines.join("")));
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
  await rig.during(when, change);
  await rig.whileDown(() => put(other, readFileSync(other) + major("after")));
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
  await rig.during(when, move);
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
  await rig.whileDown();
  const move = () => {
    ledger.append(now("often"));
    ledger.move();
  };
  await rig.during(when, move);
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
  await rig.during(when, move);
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
  await rig.whileDown(ledger.move);
  expect(rig.posts).toMatchObject([{ data: { state: "reopened" } }, { data: { summary: "undated" } }]);
});

test("a sender that stops half-way through a newly configured ledger takes the rest for history", async () => {
  const rig = await makeRig().start();
  const other = rig.home.path("other.jsonl");
  put(other, history(20_000).join(""));
  rig.configure({ ledgers: [other] });
  const begun = new Promise((resolve) => rig.core.backlog.onChange(resolve));
  void rig.core.catchUp();
  await begun;
  await rig.whileDown();
  expect(rig.posts).toEqual([]);
});

test("a burst that waited out a restart is still announced in full", async () => {
  const rig = await makeRig().start();
  rig.fault = () => ({ status: "retry", error: "down" });
  rig.home.append(...history(2500));
  await rig.look();
  await rig.whileDown(() => {
    put(rig.home.ledger, "");
    rig.fault = () => undefined;
  });
  expect(rig.posts.map(({ data }) => data.count)).toEqual([1, 1, 1, 1, 1, 2495]);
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
