import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { openProduct } from "../support/core.ts";
import { line, makeHome } from "../support/home.ts";
import { friction } from "../support/process.ts";
import { RELEASES, releasedKeptFile } from "../support/released.ts";

const entries = [JSON.parse(line("a")), JSON.parse(line("b"))];

test.each([
  ["UTF-16", Buffer.from(`\ufeff${line("a")}${line("b")}`, "utf16le"), "ledgers are UTF-8"],
  ["one JSON array", JSON.stringify(entries), "it opens an array"],
  ["an indented JSON array", JSON.stringify(entries, null, 2), "it opens an array"],
])("a ledger that is %s gives the cause, and never an empty backlog", async (_, content, cause) => {
  const home = makeHome();
  home.append(content);
  const { code, stdout, stderr } = await friction(home, []);
  expect([code, stdout + stderr]).toEqual([1, expect.stringContaining(cause)]);
  expect(stdout).not.toContain("No open friction");
});

test.each([130, 1500])("a summary of %i words keeps its detail", async (words) => {
  const home = makeHome();
  const summary = "the build broke ".repeat(words / 3).trim();
  await friction(home, ["record", summary, "--detail", "FIX: run the generator first"]);
  const [{ detail }] = home.entries();
  expect(detail).toMatch(/\n\nFIX: run the generator first$/);
  expect(detail.length).toBeLessThanOrEqual(4000);
  expect(detail).toContain(summary.slice(0, 3900));
});

test("an entry dated 2099 does not stay the latest", async () => {
  const home = makeHome();
  const product = await openProduct(home);
  home.append(line("earlier"), line("wrong clock", { ts: "2099-01-01T00:00:00Z" }));
  await product.core.catchUp();
  home.append(line("later", { ts: new Date(Date.now() + 1000).toISOString() }));
  for (const { say } of [product, await openProduct(home)]) {
    expect((await say("list sort:recent")).rows.map(({ title }) => title)).toEqual(["later", "wrong clock", "earlier"]);
  }
});

test.each(RELEASES)("a late line that %s left in a kept file is taken in, once", async (version) => {
  const home = releasedKeptFile(version);
  const before = home.entries().length;
  for (const _ of [1, 2]) {
    const { view } = await openProduct(home);
    expect([home.entries().length, view.overview().major]).toEqual([before + 1, 1]);
    expect(readdirSync(dirname(home.ledger))).toEqual(["friction.jsonl"]);
  }
});
