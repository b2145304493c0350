import fc from "fast-check";
import { expect, it } from "vitest";
import { inBase36 } from "../../../src/hub/push/local-ledgers.ts";

it("writes a key as hubs have it stored", () => {
  const keys = fc.oneof(fc.maxSafeNat(), fc.nat(), fc.constantFrom(0, 36 ** 5 - 1, 36 ** 5, 36 ** 10));
  fc.assert(
    fc.property(keys, (key) => void expect(inBase36(key)).toBe(key.toString(36))),
    { seed: 1, numRuns: 2000 },
  );
});
