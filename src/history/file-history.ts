import { closeSync, openSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileError } from "../errors.ts";
import { readAt } from "../files/bytes.ts";
import { appendLines } from "../ledger/jsonl/append.ts";
import { type Kind, openingOf } from "./decisions.ts";
import type { HistoryStore } from "./history.ts";

/** This much of a line's start holds its id, so it tells whether a history is still the one that we read. */
export const ANCHOR_BYTES = 64;
const NEWLINE = 10;

export const historyPath = (stateFolder: string): string => join(stateFolder, "history.jsonl");

/** A history as a line of JSON per decision. A hook names the `kinds` that it needs, and the rest are not decoded. */
export function fileHistory(stateFolder: string, kinds?: readonly Kind[]): HistoryStore {
  const path = historyPath(stateFolder);
  let version = "";
  let last = { start: 0, end: 0, anchor: Buffer.alloc(0) };

  function readNew() {
    const stats = statSync(path, { throwIfNoEntry: false });
    const now = stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : "";
    if (now === version) return { lines: [], isReplaced: false };
    const size = stats?.size ?? 0;
    const isReplaced = size < last.end || !bytesOf(path, last.start, last.anchor.length).equals(last.anchor);
    const from = isReplaced ? 0 : last.end;
    const read = bytesOf(path, from, size - from);
    // A last line with no end is still being written, or was cut short. The next append ends it.
    const bytes = read.subarray(0, read.lastIndexOf(NEWLINE) + 1);
    if (bytes.length > 0 || isReplaced) {
      const start = bytes.subarray(0, -1).lastIndexOf(NEWLINE) + 1;
      const anchor = Buffer.from(bytes.subarray(start, start + ANCHOR_BYTES));
      last = { start: from + start, end: from + bytes.length, anchor };
    }
    version = now;
    const lines = kinds ? linesOfKinds(bytes, [...kinds, "undo"]) : bytes.toString().split("\n");
    return { lines: lines.map((line) => line.trim()).filter(Boolean), isReplaced };
  }

  return {
    location: path,
    async readNew() {
      try {
        return readNew();
      } catch (error) {
        throw fileError("read", path, error);
      }
    },
    append: async (lines) => appendLines(path, `${lines.join("\n")}\n`, { flush: true }),
  };
}

function bytesOf(path: string, offset: number, length: number): Buffer {
  if (length === 0) return Buffer.alloc(0);
  const fd = openSync(path, "r");
  try {
    return readAt(fd, offset, length);
  } finally {
    closeSync(fd);
  }
}

function linesOfKinds(bytes: Buffer, kinds: readonly Kind[]): string[] {
  const starts: number[] = [];
  for (const opening of new Set(kinds.map(openingOf))) {
    for (let at = bytes.indexOf(opening); at >= 0; at = bytes.indexOf(opening, at + 1)) {
      if (at === 0 || bytes[at - 1] === NEWLINE) starts.push(at);
    }
  }
  return starts.sort((a, b) => a - b).map((start) => bytes.toString("utf8", start, bytes.indexOf(NEWLINE, start)));
}
