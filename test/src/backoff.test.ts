import { expect, it } from "vitest";
import { backoffMs } from "../../src/backoff.ts";

it("doubles up to the longest wait, however many failures there were", () => {
  const waits = [0, 1, 2, 3, 5000].map((failures) => backoffMs(failures, { first: 100, longest: 500, jitter: 0 }));
  expect(waits).toEqual([100, 200, 400, 500, 500]);
});

it("cuts up to a quarter of a wait at random", () => {
  const waits = Array.from({ length: 100 }, () => backoffMs(9, { first: 100, longest: 400 }));
  expect(waits.filter((wait) => wait < 300 || wait > 400)).toEqual([]);
  expect(new Set(waits).size).toBeGreaterThan(1);
});
