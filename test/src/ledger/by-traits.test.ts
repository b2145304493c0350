import fc from "fast-check";
import { expect, it } from "vitest";
import { ByTraits } from "../../../src/ledger/by-traits.ts";
import { OWNERS, SEVERITIES, SOURCES } from "../../../src/ledger/entry.ts";

it("gives two entries one value exactly when all their traits agree", () => {
  const text = fc.constantFrom("", "a");
  const fields = {
    agent: text,
    tool: text,
    suggest: text,
    pushedBy: text,
    severity: fc.constantFrom(...SEVERITIES),
    source: fc.constantFrom(...SOURCES),
    owner: fc.constantFrom("", ...OWNERS),
    variant: fc.nat(2),
  };
  const tellsApart = (entries) => {
    const known = new ByTraits((entry) => JSON.stringify(entry));
    const expected = entries.map((entry) => JSON.stringify(entry));
    expect(entries.map((entry) => known.of(entry, entry.variant))).toEqual(expected);
    expect(known.all).toEqual([...new Set(expected)]);
  };
  fc.assert(fc.property(fc.array(fc.record(fields), { minLength: 300 }), tellsApart), { seed: 1, numRuns: 20 });
});
