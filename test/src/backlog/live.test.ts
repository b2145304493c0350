import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Backlog } from "../../../src/backlog/backlog.ts";
import { itemsOf } from "../../../src/backlog/list.ts";
import { isOpen, isResolved, newStamp, reopenAs, select, triage } from "../../../src/backlog/triage.ts";
import { View } from "../../../src/backlog/view.ts";
import { JsonlStore } from "../../../src/ledger/jsonl/store.ts";
import { memoryLog, openProduct } from "../../support/core.ts";
import { line, makeHome, put, replace, START } from "../../support/home.ts";

async function open(path) {
  const store = new JsonlStore(path, { log: memoryLog(), stallMs: 0 });
  const backlog = new Backlog((owner) => owner === "operator", memoryLog());
  await backlog.follow({ name: "local", location: path, role: "own", store });
  return { store, backlog, view: new View(backlog) };
}

async function snapshot({ store, view }) {
  await store.refresh();
  const totals = view.overview();
  const { entries, skipped, skippedCount } = store.health();
  const items = await itemsOf(view, view.signals().sort(view.order()));
  return { totals, items, entries, skipped, skippedCount };
}

// Few values for each field, so that equal times and identical lines are common.
const anyLine = fc
  .record(
    {
      ts: fc.constantFrom(...[0, 1, 2].map((second) => new Date(START + 1000 * second).toISOString())),
      summary: fc.constantFrom("a", "b", "é→", "token=one", "token=two", ..."cdefghijk"),
      kind: fc.constantFrom("harness", "model"),
      detail: fc.constantFrom("", "x", "y".repeat(3000)),
      severity: fc.constantFrom("minor", "major"),
      agent: fc.constantFrom("one", "two"),
      tool: fc.constantFrom("read", "write"),
      entry_id: fc.constantFrom("1", "2", undefined, undefined, undefined),
      resolution_owner: fc.constantFrom("operator", "self"),
    },
    { requiredKeys: ["summary"] },
  )
  .map((fields) => `${JSON.stringify(fields)}\n`);

const step = fc.record({
  act: fc.constantFrom(
    "append",
    "append",
    "append",
    "repeat",
    "partial",
    "junk",
    "trim",
    "rename",
    "reverse",
    "delete",
    "resolve",
    "resolve",
    "reopen",
  ),
  text: anyLine,
  n: fc.nat(200),
  look: fc.boolean(),
});

it("equals a backlog read afresh after any sequence of changes", { timeout: 120_000 }, async () => {
  const home = makeHome();
  let run = 0;
  const property = fc.asyncProperty(fc.array(step, { minLength: 5, maxLength: 40, size: "max" }), async (steps) => {
    const path = home.path(`${run++}/ledger.jsonl`);
    put(path, "");
    const live = await open(path);
    const lines = () => readFileSync(path, "latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];
    const bytes = (parts) => Buffer.from(parts.join(""), "latin1");
    let unwritten = Buffer.alloc(0);
    for (const [index, { act, text, n, look }] of steps.entries()) {
      if (act === "append") appendFileSync(path, Buffer.concat([unwritten, Buffer.from(text)]));
      if (act === "repeat") appendFileSync(path, bytes(lines().slice(-2)));
      if (act === "partial") appendFileSync(path, Buffer.from(text).subarray(0, n % 3 ? n : -1));
      unwritten = act === "partial" && n % 2 ? Buffer.from(text).subarray(n % 3 ? n : -1) : Buffer.alloc(0);
      if (act === "junk") appendFileSync(path, "not an entry\n");
      if (act === "trim") writeFileSync(path, bytes(lines().slice(n % 4)));
      if (act === "rename") replace(path, bytes(lines().filter((_, at) => at !== n % 8)));
      if (act === "reverse") replace(path, bytes(lines().reverse()));
      if (act === "delete") {
        rmSync(path);
        if (look) await live.store.refresh();
        put(path, text);
      }
      if (act === "resolve" || act === "reopen") {
        const signals = live.view.signals().filter((_, at) => at % 3 === n % 3);
        const selection = select(live.view, signals, act === "reopen" ? isResolved : isOpen);
        const parts = { backlog: live.backlog, history: { record: async () => [] }, clock: Date.now };
        const stamp = newStamp(START + 500 + index, "me");
        const done =
          act === "reopen" ? reopenAs(parts, selection, "me") : triage(parts, selection, { type: act, stamp });
        expect((await done).failures).toEqual([]);
      }
      if (look) await snapshot(live);
    }
    await live.store.refresh();
    await live.store.close();
    const fresh = await open(path);
    expect(await snapshot(live)).toEqual(await snapshot(fresh));
    await fresh.store.close();
  });
  await fc.assert(property, { seed: Number(process.env.SEED ?? 7), numRuns: Number(process.env.RUNS ?? 150) });
});

describe("a watched backlog keeps itself current", () => {
  const summaries = (view) => () =>
    view
      .signals()
      .map(({ subject, count }) => `${subject.summary}×${count}`)
      .sort();

  it("through appends, a rename, a trim, and a folder that is deleted and made again", async () => {
    const home = makeHome();
    const { view } = await openProduct(home, { watch: true });
    const [a, b, c] = [line("a"), line("b"), line("c")];
    home.append(a);
    await expect.poll(summaries(view)).toEqual(["a×1"]);
    replace(home.ledger, a + b);
    await expect.poll(summaries(view)).toEqual(["a×1", "b×1"]);
    writeFileSync(home.ledger, b + c);
    await expect.poll(summaries(view)).toEqual(["b×1", "c×1"]);
    rmSync(dirname(home.ledger), { recursive: true });
    for (let n = 0; n < 20; n++) home.append(line("d"));
    await expect.poll(summaries(view)).toEqual(["d×20"]);
  });

  it("as protoAgent's ledgers appear and the config names others", async () => {
    const home = makeHome();
    const { view, core } = await openProduct(home, { watch: true });
    const arrivals = [];
    core.backlog.onChange(({ entries, arrival }) =>
      arrivals.push(...entries.map(({ entry }) => `${entry.summary} ${arrival}`)),
    );
    put(home.path(".protoagent/dev/friction/friction.jsonl"), line("found"));
    await expect.poll(summaries(view)).toEqual(["found×1"]);
    expect([...view.signals()[0].agents.keys()]).toEqual(["dev"]);

    put(home.path("other.jsonl"), line("named"));
    home.configure({ ledgers: [{ name: "other", path: "~/other.jsonl" }] });
    await expect.poll(summaries(view)).toEqual(["named×1"]);
    expect(arrivals).toEqual(["found live", "named history"]);
  });

  it("as the owners that make an entry major change", async () => {
    const home = makeHome();
    home.append(line("a", { resolution_owner: "tooling" }));
    const { view } = await openProduct(home, { watch: true });
    expect(view.overview().major).toBe(0);
    home.configure({ friction: { major_owners: ["tooling"] } });
    await expect.poll(() => view.overview().major).toBe(1);
  });
});
