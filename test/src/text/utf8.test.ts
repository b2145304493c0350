import fc from "fast-check";
import { expect, it } from "vitest";
import { Utf8Run } from "../../../src/text/utf8.ts";

it("encodes each text as it would be alone, however much wider than ASCII they are", () => {
  const unit = fc.constantFrom("a", "\0", "é", "語", "😀", "\ud83d", "\ude00");
  const repeated = fc.tuple(unit, fc.nat(3000)).map(([character, times]) => character.repeat(times));
  const text = fc.oneof(fc.string(), fc.string({ unit }), fc.string({ unit: "binary" }), repeated);
  const encodes = (texts) => {
    const alone = texts.map((one) => Buffer.from(one));
    const run = new Utf8Run();
    expect(texts.map((one) => run.add(one))).toEqual(alone.map(({ length }) => length));
    expect(run.bytes.toString("hex")).toBe(Buffer.concat(alone).toString("hex"));
  };
  const examples = [[[]], [[""]], [["語", ""]], [["\ud83d", "\ude00"]], [["a", "語".repeat(400_000), "b"]]];
  fc.assert(fc.property(fc.array(text, { maxLength: 40, size: "max" }), encodes), { seed: 1, examples });
});

it("uses memory again only once it was released", () => {
  const encode = (letter) => {
    const run = new Utf8Run();
    run.add(letter.repeat(300_000));
    return run;
  };
  const [held, released] = [encode("a"), encode("b")];
  const memory = released.bytes.buffer;
  released.release();
  const [next, last] = [encode("c"), encode("d")];
  expect(next.bytes.buffer).toBe(memory);
  expect([held, next, last].map(({ bytes }) => [...new Set(bytes.toString())].join())).toEqual(["a", "c", "d"]);
});
