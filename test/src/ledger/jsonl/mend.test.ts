import fc from "fast-check";
import { expect, test } from "vitest";
import { mending } from "../../../../src/ledger/jsonl/mend.ts";

const STAMP = ',"resolved_at":"2026-03-02T00:00:00Z"';
const entry = (n, stamp = "") =>
  `{"ts":"2026-03-01T10:00:${n}.000Z","summary":"noise ${n}","detail":"${"d".repeat(n % 3)}"${stamp}}\n`;
const numbers = (from, to) => Array.from({ length: to - from }, (_, n) => from + n);
const before = numbers(10, 50).map((n) => entry(n));
/** A resolve has stamped every fourth line from the 20th on. */
const after = numbers(10, 50).map((n) => entry(n, n >= 20 && n % 4 === 0 ? STAMP : ""));
const [from, wrote] = [before.slice(0, 10).join("").length, after.slice(10).join("")];
const trimmed = (text, lines) =>
  text
    .split(/(?<=\n)/)
    .slice(lines)
    .join("");

function mended(content, isSuspect) {
  const splice = mending(Buffer.from(content), Buffer.from(wrote), isSuspect);
  const { offset = 0, length = 0, bytes = "" } = splice ?? {};
  const text = content.slice(0, offset) + bytes.toString() + content.slice(offset + length);
  return text.split(/(?<=\n)/).map((text) => Number(JSON.parse(text).summary.slice(6)));
}

test("a trim that read half of our write is mended", () => {
  const room = "\t".repeat(after.join("").length - before.join("").length);
  const property = fc.property(fc.integer({ min: from + 200, max: before.join("").length - 200 }), (cut) => {
    const read = after.join("").slice(0, cut) + (before.join("") + room).slice(cut) + entry(50);
    expect(mended(trimmed(read, 3), false)).toEqual(numbers(13, 51));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a write that lands on a file that has just been trimmed is mended", () => {
  for (let lines = 1; lines < 39; lines++) {
    const kept = trimmed(before.join(""), lines);
    const content = kept.slice(0, from).padEnd(from, "\0") + wrote + entry(50);
    expect(mended(content, true), `${lines} trimmed`).toEqual(numbers(10 + lines, 51));
  }
});

test("a trim that writes over the start of our write is mended", () => {
  for (let lines = 1; lines < 25; lines++) {
    const kept = trimmed(before.join(""), lines);
    const content = kept + ("\0".repeat(from) + wrote).slice(kept.length) + entry(50);
    expect(mended(content, true), `${lines} trimmed`).toEqual(numbers(10 + lines, 51));
  }
});

test("lines that someone deleted or added are left so", () => {
  const edited = [...after.slice(12, 20), entry(55), ...after.slice(20, 25), ...after.slice(30)].join("");
  expect(mending(Buffer.from(edited), Buffer.from(wrote), false)).toBeUndefined();
});
