import { closeSync, openSync } from "node:fs";
import { readAt } from "../../files/bytes.ts";
import type { Entry, Key } from "../entry.ts";
import { hashBytes, viewOf } from "../hash.ts";
import { NO_ROW } from "../key-index.ts";
import { parseLine } from "../parse.ts";
import type { StoredLine } from "../store.ts";
import type { Layout } from "./layout.ts";

const RUN_BYTES = 256 * 1024;

/** The lines with these keys, or `undefined` if the file is no longer what the layout says. */
export function readLines(path: string, layout: Layout, keys: readonly Key[]): StoredLine[] | undefined {
  const fd = openSync(path, "r");
  try {
    const lines: StoredLine[] = [];
    for (const { rows, from, to } of runsOf(layout, keys)) {
      const bytes = readAt(fd, from, to - from);
      if (bytes.length < to - from) return undefined;
      const view = viewOf(bytes);
      for (const row of rows) {
        const start = (layout.offsets[row] as number) - from;
        const end = start + (layout.lengths[row] as number);
        if ((hashBytes(view, start, end) | 0) !== layout.sums[row]) return undefined;
        const text = bytes.toString("utf8", start, end);
        const entry = parseLine(text) as Entry;
        entry.key = layout.keys[row] as Key;
        entry.position = layout.positions[row] as number;
        lines.push({ entry, text });
      }
    }
    return lines;
  } finally {
    closeSync(fd);
  }
}

/** Rows that follow one another, as in an export or a push, are read together. */
function runsOf(layout: Layout, keys: readonly Key[]) {
  const runs: { rows: number[]; from: number; to: number }[] = [];
  for (const key of keys) {
    const row = layout.rowOf(key);
    if (row === NO_ROW) continue;
    const from = layout.offsets[row] as number;
    const to = from + (layout.lengths[row] as number);
    const run = runs.at(-1);
    if (run?.rows.at(-1) === row - 1 && to - run.from <= RUN_BYTES) {
      run.rows.push(row);
      run.to = to;
    } else runs.push({ rows: [row], from, to });
  }
  return runs;
}
