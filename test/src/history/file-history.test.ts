import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packKeys, unpackKeys } from "../../../src/history/decisions.ts";
import { fileHistory, historyPath } from "../../../src/history/file-history.ts";
import { History } from "../../../src/history/history.ts";
import { historyContract, link, URLS } from "./contract.ts";

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), "history-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

historyContract(() => {
  const folder = newFolder();
  const path = historyPath(folder);
  const keepFirst = () => writeFileSync(path, `${readFileSync(path, "utf8").split("\n")[0]}\n`);
  return { open: () => fileHistory(folder), keepFirst };
});

test("a line that a crash cut short does not spoil the next", async () => {
  const folder = newFolder();
  const history = new History(fileHistory(folder));
  appendFileSync(historyPath(folder), '{"type":"link","id":"cut');
  await history.refresh();
  await history.record([link("next")]);
  expect([history.fold(URLS), history.damaged]).toEqual([["next"], 1]);
});

test("a reader of some kinds gets those, and knows which were undone", async () => {
  const folder = newFolder();
  const common = { time: 1, by: "terminal:ada", signals: [] };
  await new History(fileHistory(folder)).record([
    link("one", { id: "1" }),
    { type: "resolve", at: '\n{"type":"link",', ...common },
    link("two"),
    { type: "undo", undoes: "1", ...common },
  ]);
  const some = new History(fileHistory(folder, URLS.kinds));
  await some.refresh();
  expect([some.fold(URLS), some.decisions.length, some.damaged]).toEqual([["two"], 3, 0]);
  const one = new History(fileHistory(folder, [{ type: "link", id: "1" }]));
  await one.refresh();
  expect(one.decisions.map(({ type }) => type)).toEqual(["link", "undo"]);
});

test("keys survive packing", () => {
  const keys = [0, 1, 2 ** 32, 2 ** 53 - 1];
  expect(unpackKeys(packKeys(keys))).toEqual(keys);
});
