import fc from "fast-check";
import { expect, it } from "vitest";
import { cueFinder } from "../../../src/text/cues.ts";

it("tells which groups have a cue in a text", () => {
  const find = cueFinder([["token", "sk-"], ["token"], [/\d{3}/]]);
  expect(["a TOKEN", "sk-123", "toke n", ""].map(find)).toEqual([0b011, 0b101, 0, 0]);
});

it("misses no word, wherever it stands", () => {
  const words = fc.array(fc.string({ minLength: 3 }), { minLength: 1, maxLength: 31 });
  const around = fc.string({ unit: "binary" });
  const finds = (all, before, after) => {
    const found = cueFinder(all.map((word) => [word]))(before + all.at(-1).toUpperCase() + after);
    expect(found >> (all.length - 1)).toBe(1);
  };
  fc.assert(fc.property(words, around, around, finds), { seed: 1 });
});

it("refuses more groups than it has bits for", () => {
  expect(() => cueFinder(Array(32).fill(["token"]))).toThrow("32 groups");
});
