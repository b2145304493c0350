import { readSync } from "node:fs";
import type { Entry } from "../../entry.ts";
import { unrankedKey } from "../../identity.ts";
import { NEWLINE, readLine } from "../line.ts";
import type { Batch } from "./batch.ts";
import { firstSummaries, stampNumbering, traitNumbering } from "./numbering.ts";

const BATCH_BYTES = 256 * 1024;
const OVERLAP_BYTES = 2048;

/**
 * The second thread's side. It stops at whatever needs care (the end of the file, a long line, a rewrite), and leaves
 * that to the usual reading.
 */
export function* skim(fd: number, size: number): Generator<Batch> {
  const [traitsOf, stampOf, summaryOf] = [traitNumbering(), stampNumbering(), firstSummaries()];
  let tail = Buffer.alloc(0);
  for (let offset = 0; ; ) {
    const read = Buffer.allocUnsafeSlow(tail.length + Math.min(BATCH_BYTES, size - offset));
    const length = readSync(fd, read, 0, read.length, offset - tail.length);
    const end = read.subarray(0, length).lastIndexOf(NEWLINE) + 1;
    if (end <= tail.length || !read.subarray(0, tail.length).equals(tail)) return;

    const bytes = read.subarray(tail.length, end);
    const batch: Omit<Batch, "numbers"> = { bytes, newTraits: [], newStamps: [], summaries: [], lines: 0, skipped: [] };
    const numbers: number[] = [];
    const add = (entry: Entry, start: number, end: number) => {
      numbers.push(start, end, unrankedKey(entry), entry.time, entry.signalHash);
      numbers.push(
        traitsOf(entry, batch.newTraits),
        stampOf(entry, batch.newStamps),
        summaryOf(entry, batch.summaries),
      );
    };
    for (let start = 0; start < bytes.length; batch.lines++) {
      const newline = bytes.indexOf(NEWLINE, start);
      const cause = readLine(bytes, start, newline, add);
      if (cause) batch.skipped.push({ line: batch.lines, cause });
      start = newline + 1;
    }
    offset += bytes.length;
    tail = Buffer.from(bytes.subarray(-OVERLAP_BYTES));
    yield { ...batch, numbers: new Float64Array(numbers) };
  }
}
