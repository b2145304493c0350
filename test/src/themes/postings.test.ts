import fc from "fast-check";
import { expect, test } from "vitest";
import { Postings } from "../../../src/themes/postings.ts";

test("lists that grow and shrink keep their items", () => {
  const steps = fc.array(fc.tuple(fc.nat(3), fc.nat(2)), { maxLength: 300, size: "max" });
  const check = (taken) => {
    const [postings, lists] = [new Postings(4), [[], [], [], []]];
    for (const [item, [slot, roll]] of taken.entries()) {
      if (roll > 0) {
        postings.push(slot, item);
        lists[slot].push(item);
      } else if (lists[slot].pop() !== undefined) postings.pop(slot);
    }
    const { items, starts, lengths } = postings;
    expect(lists.map((_, slot) => [...items.subarray(starts[slot], starts[slot] + lengths[slot])])).toEqual(lists);
  };
  fc.assert(fc.property(steps, check), { seed: 1 });
});

test("lists that come and go, as with each trim of a ledger, take no more room", () => {
  const postings = new Postings(1000);
  const room = Array.from({ length: 1000 }, (_, slot) => {
    for (let item = 0; item < 20; item++) postings.push(slot, item);
    for (let item = 0; item < 20; item++) postings.pop(slot);
    return postings.items.length;
  });
  expect(room.at(-1)).toBe(room[0]);
});
