import { readAt } from "../../files/bytes.ts";
import { startPace } from "../../pace.ts";
import type { Entry, Key } from "../entry.ts";
import { hashLine } from "../hash.ts";
import { parseLine } from "../parse.ts";
import type { StoredLine } from "../store.ts";
import type { Layout } from "./layout.ts";

/** Rows that lie this close together, as in an export, come from one read of a limited size. */
const LARGEST_GAP = 4 * 1024;
const LARGEST_READ = 128 * 1024;
/** Enough to see the spaces that a stamp left. */
const FOLLOWING = 2048;

/** Visits each row's bytes and some that follow them. False if the file is no longer what the layout says. */
export async function visitRows(
  fd: number,
  layout: Layout,
  rows: readonly number[],
  visit: (row: number, line: Buffer, following: Buffer) => void,
): Promise<boolean> {
  const pace = startPace();
  let [base, end, bytes] = [0, 0, Buffer.alloc(0) as Buffer];
  for (const [index, row] of rows.entries()) {
    const [offset, length] = [layout.rows.offsets[row] as number, layout.rows.lengths[row] as number];
    if (offset < base || offset + length + FOLLOWING > end) {
      if (pace.due()) await pace.rest();
      [base, end] = [offset, endOfRun(layout, rows, index)];
      bytes = readAt(fd, base, Math.min(end, layout.end) - base);
    }
    const line = bytes.subarray(offset - base, offset - base + length);
    if (hashLine(line) !== layout.rows.sums[row]) return false;
    visit(row, line, bytes.subarray(offset - base + length));
  }
  return true;
}

/** Where to stop reading so as to get the row at `first`, and those after it that lie close by. */
function endOfRun({ rows: { offsets, lengths } }: Layout, rows: readonly number[], first: number): number {
  const start = offsets[rows[first] as number] as number;
  let end = start;
  for (let index = first; index < rows.length && end - start < LARGEST_READ; index++) {
    const row = rows[index] as number;
    const offset = offsets[row] as number;
    if (offset < start || offset > end + LARGEST_GAP) break;
    end = Math.max(end, offset + (lengths[row] as number) + FOLLOWING);
  }
  return end;
}

export function storedLine(layout: Layout, row: number, line: Buffer): StoredLine {
  const text = line.toString();
  const entry = parseLine(text) as Entry;
  entry.key = layout.rows.keys[row] as Key;
  entry.position = layout.rows.positions[row] as number;
  return { entry, text };
}
