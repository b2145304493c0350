import { expect, test } from "vitest";
import { renderTerminal } from "../../../adapters/terminal/render.ts";
import { reply, rows } from "../../../src/reply.ts";

const title = "the build step reads a stale cache and then reports a missing module ".repeat(3).trim();
const row = (index) => ({ id: `abcdef0${index}`, severity: "minor", count: 1, title, notes: ["billing", "3d ago"] });
const shown = (count, columns) =>
  renderTerminal(reply("done", [rows(Array.from({ length: count }, (_, index) => row(index)))]), {
    colour: false,
    columns,
  }).split("\n");

test.each([60, 80, 120])(
  "ten long rows take twenty lines of %i columns, with their notes and no count of one",
  (columns) => {
    const lines = shown(10, columns);
    expect(lines).toHaveLength(20);
    expect(lines.filter((line) => line.length > columns || line.includes("×"))).toEqual([]);
    expect(lines.filter((line) => line.endsWith("billing · 3d ago"))).toHaveLength(10);
  },
);

test("a row alone, or in a pipe, keeps its whole summary", () => {
  expect(shown(1, 80).join(" ").replace(/ +/g, " ")).toContain(title);
  expect(shown(10, undefined).filter((line) => line.includes(title))).toHaveLength(10);
});

test("rows take one line each only if that keeps the worst of them on the screen", () => {
  const list = (length) => rows(Array.from({ length }, (_, index) => row(index)));
  const height = (lines, ...blocks) =>
    renderTerminal(reply("done", blocks), { colour: false, columns: 80, lines }).split("\n").length;
  expect(height(24, list(10), list(5))).toBe(15);
  expect([height(24, list(10)), height(50, list(10), list(5)), height(24, list(40))]).toEqual([20, 30, 80]);
});
