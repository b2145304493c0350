import fc from "fast-check";
import { expect, it } from "vitest";
import { encodeAll } from "../../../src/text/utf8.ts";

it("encodes each text as it would be alone, however much wider than ASCII they are", () => {
  const unit = fc.constantFrom("a", "\0", "é", "語", "😀", "\ud83d", "\ude00");
  const repeated = fc.tuple(unit, fc.nat(3000)).map(([character, times]) => character.repeat(times));
  const text = fc.oneof(fc.string(), fc.string({ unit }), fc.string({ unit: "binary" }), repeated);
  const encodes = (texts) => {
    const alone = texts.map((one) => Buffer.from(one));
    const { bytes, lengths } = encodeAll(texts);
    expect(lengths).toEqual(alone.map(({ length }) => length));
    expect(bytes.toString("hex")).toBe(Buffer.concat(alone).toString("hex"));
  };
  const examples = [[[]], [[""]], [["語", ""]], [["\ud83d", "\ude00"]]];
  fc.assert(fc.property(fc.array(text, { maxLength: 40, size: "max" }), encodes), { seed: 1, examples });
});

it("uses memory again only once it was released", () => {
  const encode = (letter) => encodeAll([letter.repeat(300_000)]);
  const [held, released] = [encode("a"), encode("b")];
  released.release();
  const [next, last] = [encode("c"), encode("d")];
  expect(next.bytes.buffer).toBe(released.bytes.buffer);
  expect([held, next, last].map(({ bytes }) => [...new Set(bytes.toString())].join())).toEqual(["a", "c", "d"]);
});
