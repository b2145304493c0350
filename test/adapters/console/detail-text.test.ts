import fc from "fast-check";
import { expect, test } from "vitest";
import { cutNotice, prettyJson } from "../../../adapters/console/backlog/detail-text.ts";
import { capturedReports } from "../../../src/capture/captured.ts";
import { DETAIL_LIMIT } from "../../../src/ledger/entry.ts";
import { clipCodePoints } from "../../../src/text/clip.ts";
import { mask } from "../../../src/text/secrets.ts";

test("JSON is indented as JSON.stringify would", () => {
  const indents = (value) => expect(prettyJson(JSON.stringify([value]))).toBe(JSON.stringify([value], null, 2));
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 5 }), (value) => void indents(value)),
    { seed: 1 },
  );
});

test("numbers and repeated keys stay as they were written", () => {
  expect(prettyJson('{"a":1.10,"a":9007199254740993}')).toBe('{\n  "a": 1.10,\n  "a": 9007199254740993\n}');
});

test.each(["", "42", '"text"', "[error] it broke", '{"cut": "sho…'])("%j is left as text", (detail) => {
  expect(prettyJson(detail)).toBeUndefined();
});

test.each([
  ["words", "word ".repeat(200)],
  ["emoji", "🙂".repeat(700)],
  ["an indent", `${"x".repeat(570)}\n${" ".repeat(32)}at main()`],
  ["a long secret", `password=${"a".repeat(200)} ${"word ".repeat(200)}`],
])("a cut through %s is noticed", (_, whole) => {
  expect(cutNotice(mask(clipCodePoints(whole, DETAIL_LIMIT)), "agent")).toContain("cut to 600");
});

test.each([
  ["trails off", "Waiting for the lock…"],
  ["is long and trails off", `${"word ".repeat(80)}and so on…`],
  ["is past the limit and trails off", `${"a whole vent ".repeat(100)}…`],
  ["is past the limit", "a whole vent ".repeat(100)],
  ["quotes JSON", '{"status":"Loading…"}'],
])("a report that %s was not cut", (_, detail) => {
  expect(cutNotice(detail, "agent")).toBeUndefined();
});

test("a captured call says when its values were cut", () => {
  const captured = (command) => capturedReports({ tool: "bash", args: { command } }, { summary: "s" })[0].detail;
  expect(cutNotice(captured("cat a ".repeat(200)), "auto")).toContain("Values that end in … were cut");
  expect(cutNotice(captured("cat a"), "auto")).toBeUndefined();
});
