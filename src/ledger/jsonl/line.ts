import { isUtf8 } from "node:buffer";
import { type Entry, LINE_LIMIT } from "../entry.ts";
import { isSpace, OPEN_BRACE, OPEN_BRACKET, objectEnd } from "../json-bytes.ts";
import { NOT_JSON, parseLine } from "../parse.ts";

export const NEWLINE = 0x0a;
export const TOO_LONG = "it is longer than the limit of 1 MiB";
export const TORN = "it was cut off before its end";
const ARRAY = "it opens an array, not a JSON object; a ledger has one object on each line, as jq -c '.[]' prints them";
const NOT_UTF8 = "it is not UTF-8; ledgers are UTF-8, so save the file in that encoding";

/** Receives an entry and the span of its bytes, from brace to brace. */
export type OnEntry = (entry: Entry, start: number, end: number) => void;

/** Reads the line between `start` and `end`. Returns why it, or a part of it, is not an entry. */
export function readLine(bytes: Buffer, start: number, end: number, onEntry: OnEntry): string | undefined {
  const from = skipPadding(bytes, start, end);
  let to = end;
  while (to > from && isSpace(bytes[to - 1])) to--;
  if (from === to) return undefined;
  if (bytes[from] === OPEN_BRACKET && bytes[from + 1] !== 0) return ARRAY;
  if (to - from > LINE_LIMIT) return TOO_LONG;

  const entry = parseLine(bytes.toString("utf8", from, to));
  if (typeof entry !== "string") return void onEntry(entry, from, to);
  const line = bytes.subarray(from, to);
  // UTF-16 text is full of NULs, and is valid UTF-8 where it has no byte-order mark.
  if (line[0] === 0 || line[1] === 0) return NOT_UTF8;
  const cause = entry === NOT_JSON && line[0] === OPEN_BRACE ? salvage(bytes, from, to, onEntry) : entry;
  // A tear can fall inside a character.
  return cause && cause !== TORN && !isUtf8(line) ? NOT_UTF8 : cause;
}

/** Skips spaces, a byte-order mark (joined files have one mid-way) and the NULs that a crash or a trim can leave. */
function skipPadding(bytes: Buffer, start: number, end: number): number {
  let at = start;
  while (at < end && bytes[at] !== OPEN_BRACE) {
    if (isSpace(bytes[at]) || (bytes[at] === 0 && bytes[at + 1] === 0)) at++;
    else if (bytes[at] === 0 && at > start && bytes[at - 1] === 0) at++;
    else if (bytes[at] === 0xef && bytes[at + 1] === 0xbb && bytes[at + 2] === 0xbf) at += 3;
    else break;
  }
  return at;
}

/** Bounds the work on a line that is nothing but braces. */
const MOST_FAILED_STARTS = 16;

/** Other writers append straight onto a last line that is torn or lacks its newline. Finds their entries. */
function salvage(bytes: Buffer, from: number, to: number, onEntry: OnEntry): string | undefined {
  let cause: string | undefined;
  let failures = 0;
  let at = from;
  while (at < to && failures < MOST_FAILED_STARTS) {
    const end = bytes[at] === OPEN_BRACE ? objectEnd(bytes, at, to) : -1;
    const entry = end < 0 ? NOT_JSON : parseLine(bytes.toString("utf8", at, end));
    // After a torn start, an object without a time of its own is more likely one nested in what was torn.
    if (typeof entry !== "string" && (failures === 0 || entry.time > 0)) {
      onEntry(entry, at, end);
      at = skipPadding(bytes, end, to);
      continue;
    }
    cause ??= end < 0 && bytes[at] === OPEN_BRACE ? TORN : typeof entry === "string" ? entry : NOT_JSON;
    failures++;
    const next = bytes.subarray(at + 1, to).indexOf('{"');
    at = next < 0 ? to : at + 1 + next;
  }
  return cause;
}

/** Each line of some bytes with its newline; the last may have none. */
export function splitLines(bytes: Buffer): Buffer[] {
  const lines: Buffer[] = [];
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    lines.push(bytes.subarray(start, end));
    start = end;
  }
  return lines;
}

export function entriesOn(line: Buffer): Entry[] {
  const entries: Entry[] = [];
  readLine(line, 0, line.length, (entry) => entries.push(entry));
  return entries;
}
