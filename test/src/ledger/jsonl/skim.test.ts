import { closeSync, openSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, inject, it } from "vitest";
import { ledgerLines } from "../../../../bench/corpus.ts";
import { skim } from "../../../../src/ledger/jsonl/skim/skim.ts";
import { SkimmedEntry } from "../../../../src/ledger/jsonl/skim/skimmed-entry.ts";
import { JsonlStore } from "../../../../src/ledger/jsonl/store.ts";
import { memoryLog } from "../../../support/core.ts";
import { line, makeHome, put } from "../../../support/home.ts";

async function load(path, skimmer) {
  const store = new JsonlStore(path, { clock: Date.now, log: memoryLog(), skimmer });
  const entries = [];
  await store.follow(({ put }) => entries.push(...put));
  return { store, entries };
}

it("reads a large ledger on two threads exactly as on one", async () => {
  const home = makeHome();
  const twin = line("twin", { issue_url: "https://example.com/1", pushed_by: "ci", push_id: "1@ci" });
  const vent = `${JSON.stringify({ timestamp: 1, message: "a\nb", workspace: "/w/x", resolution_owner: "self", harness: "h" })}\r\n`;
  const stamped = (by) => line("stamped", { resolved_at: "2026-03-02T00:00:00Z", resolved_by: by });
  const odd = [
    twin,
    twin,
    stamped("one"),
    stamped("another"),
    stamped("one"),
    "\n",
    "junk\n",
    vent,
    '{"summary":"torn',
    line("glued"),
    Buffer.from([0x97, 10]),
  ];
  const bulk = (seed) => [...ledgerLines(25_000, 500, seed)].map((text) => `${text.trimEnd()}\n`).join("");
  home.append(
    "\ufeff",
    ...odd,
    bulk(1),
    ...odd,
    bulk(2),
    line("long", { detail: "x".repeat(600_000) }),
    ...odd,
    line("last").trimEnd(),
  );

  const one = await load(home.ledger);
  const two = await load(home.ledger, pathToFileURL(join(inject("built"), "skimmer.js")));
  const fields = Object.keys(one.entries[0]);
  const flat = ({ entries }) => entries.map((entry) => JSON.stringify(fields.map((name) => entry[name])));
  const expected = flat(one);
  expect(flat(two).filter((text, index) => text !== expected[index])).toEqual([]);
  expect(two.store.health()).toEqual(one.store.health());
  if (availableParallelism() > 1)
    expect(two.entries.filter((entry) => entry instanceof SkimmedEntry).length).toBeGreaterThan(15_000);

  const keys = two.entries.filter(({ stamp }, index) => !stamp && index % 1000 === 0).map(({ key }) => key);
  const amendment = { type: "resolve", stamp: { at: "2026-03-02T00:00:00Z", by: "", reason: "" } };
  expect(await two.store.amend([{ keys, amendment }])).toEqual(keys);
  await Promise.all([one.store.close(), two.store.close()]);
});

it("stops where the file was rewritten under it", () => {
  const home = makeHome();
  const lines = Array.from({ length: 8000 }, (_, n) => line(`entry ${n}`));
  put(home.ledger, lines.join(""));
  const fd = openSync(home.ledger, "r");
  const batches = skim(fd, statSync(home.ledger).size);
  expect(batches.next().done).toBe(false);
  put(home.ledger, lines.slice(1).join(""));
  expect(batches.next().done).toBe(true);
  closeSync(fd);
});
