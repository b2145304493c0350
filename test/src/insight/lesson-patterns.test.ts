import { expect, test } from "vitest";
import { patternMatcher } from "../../../src/insight/lesson-patterns.ts";

const TEXTS = ["exit code 137 from the build", "retry retry", "first\nsecond", `${"a".repeat(60)}!`];

async function run(...patterns) {
  const problems = [];
  const matches = patternMatcher({ path: "oom.md", patterns }, problems);
  await matches(TEXTS);
  return { places: [...(await matches(TEXTS))], problems };
}

test.each([
  ["EXIT code 1\\d\\d", [0]],
  ["(?i)\\Aexit", [0]],
  ["(?P<word>\\w{5}) (?P=word)\\Z", [1]],
  ["first.second", []],
  ["(?s)first.second", [2]],
])("Python's %s", async (pattern, places) => {
  expect(await run(pattern)).toEqual({ places, problems: [] });
});

test("a pattern that is malformed or would never end is named, and the others still run", async () => {
  expect(await run("(", "^(a+)+$", "retry")).toEqual({
    places: [1],
    problems: [expect.stringMatching(/^oom.md.*not a regular expression/), expect.stringContaining("takes too long")],
  });
});
