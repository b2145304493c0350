import fc from "fast-check";
import { expect, test } from "vitest";
import { Leaders } from "../../../src/themes/leaders.ts";

test("the leaders are always the first of a full sort", () => {
  const order = (a, b) => b.score - a.score || a.key - b.key;
  const step = fc.oneof(fc.record({ key: fc.nat(99), score: fc.nat(150) }), fc.constant("drop the first"));
  const holds = fc.property(fc.array(fc.array(step, { maxLength: 6 }), { minLength: 60, maxLength: 80 }), (rounds) => {
    const rows = new Map(Array.from({ length: 100 }, (_, key) => [key, { key, score: key }]));
    const sorted = () => [...rows.values()].sort(order);
    const leaders = new Leaders(
      3,
      order,
      () => rows.keys(),
      (key) => rows.get(key),
    );
    for (const steps of rounds) {
      for (const one of steps) {
        const key = one.key ?? sorted()[0]?.key;
        if (one === "drop the first") rows.delete(key);
        else rows.set(key, Object.assign(rows.get(key) ?? {}, one));
        leaders.changed(key);
      }
      expect(leaders.get()).toEqual(sorted().slice(0, 3));
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 30 });
});
