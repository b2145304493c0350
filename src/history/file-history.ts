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

/** All decisions of a kind, or one. */
export type Wanted = Kind | { type: Kind; id: string };

/** A history as a line of JSON per decision. A hook names those that it needs, and the rest are not decoded. */
export function fileHistory(stateFolder: string, wanted?: readonly Wanted[]): HistoryStore {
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
    const lines = wanted ? linesOf(bytes, [...wanted, "undo"]) : bytes.toString().split("\n");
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

function linesOf(bytes: Buffer, wanted: readonly Wanted[]): string[] {
  const openings = wanted.map((one) => (typeof one === "string" ? openingOf(one) : openingOf(one.type, one.id)));
  const pattern = new RegExp(`^(?:${openings.map((text) => text.replace(/\W/g, "\\$&")).join("|")})`, "gm");
  // In Latin-1 a character is a byte, so a match's index is its place in the file.
  const starts = Array.from(bytes.toString("latin1").matchAll(pattern), ({ index }) => index);
  return starts.map((start) => bytes.toString("utf8", start, bytes.indexOf(NEWLINE, start)));
}
