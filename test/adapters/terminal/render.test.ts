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
