import { readSync, type Stats } from "node:fs";
import { readAt } from "../../files/bytes.ts";
import { type Entry, type Key, LINE_LIMIT } from "../entry.ts";
import { hashBytes, viewOf } from "../hash.ts";
import { rankedKey, unrankedKey } from "../identity.ts";
import { KeyIndex, NO_ROW } from "../key-index.ts";
import type { SkippedLine } from "../store.ts";
import { NEWLINE, readLine, TOO_LONG, TORN } from "./line.ts";
import type { Skimmed } from "./skim/receive.ts";

type OnRow = (entry: Entry, sum: number) => void;

/** How much of each end of what was read is kept, to tell an append from a rewrite without reading it all again. */
const ANCHOR_BYTES = 2048;
/** Small enough that a chunk's entries are garbage before the collector has had to move them. */
const CHUNK_BYTES = 128 * 1024;
/** Room for the longest line with a byte-order mark and CRLF. */
const LONG_CHUNK_BYTES = LINE_LIMIT + 8;
const SKIPPED_LISTED = 20;
const chunk = Buffer.allocUnsafeSlow(ANCHOR_BYTES + CHUNK_BYTES);
const NOTHING: Buffer = Buffer.alloc(0);

/** Tells one file from the next at the same path. Inode numbers are reused; where birth times are unknown, Node gives the change time. */
export function isSameFile(a: Stats, b: Stats): boolean {
  const birthsKnown = a.birthtimeMs !== a.ctimeMs || b.birthtimeMs !== b.ctimeMs;
  return a.ino === b.ino && a.dev === b.dev && (!birthsKnown || a.birthtimeMs === b.birthtimeMs);
}

/** Where each entry stands in one version of a ledger file, as columns with a row per entry. */
export class Layout {
  readonly keys: Key[] = [];
  readonly offsets: number[] = [];
  readonly lengths: number[] = [];
  /** Checksums of each entry's bytes. */
  readonly sums: number[] = [];
  readonly positions: number[] = [];
  readonly skipped: SkippedLine[] = [];
  skippedCount = 0;
  /** How many bytes have been read for good. */
  end = 0;
  /** The number of the line that starts or continues at `end`. */
  line = 1;
  file: Stats;

  readonly #index = new KeyIndex(this.keys);
  readonly #repeats = new Map<Key, number>();
  #head = NOTHING;
  #tail = NOTHING;
  /** What lies just before `end`, when that is not a newline. */
  #unterminated: "read" | "overlong" | undefined;

  constructor(file: Stats) {
    this.file = file;
  }

  rowOf(key: Key): number {
    return this.#index.rowOf(key);
  }

  /** Whether the file still begins and ends, up to `end`, as it did. */
  isStartOf(fd: number): boolean {
    const tail = this.#tail;
    return this.#beginsAsBefore(fd) && readAt(fd, this.end - tail.length, tail.length).equals(tail);
  }

  /** After we rewrote the file ourselves and moved the rows to match. */
  adopt(file: Stats, end: number, fd: number): void {
    this.file = file;
    this.end = end;
    const length = Math.min(end, ANCHOR_BYTES);
    this.#head = Buffer.from(readAt(fd, 0, length));
    this.#tail = Buffer.from(readAt(fd, end - length, length));
  }

  /**
   * Reads the next chunk of a file of `size` bytes, giving each entry its key and a row. `onEntry` gives it its
   * position. Says `diverged`, having read nothing, if the file is no longer the one read so far.
   */
  advance(fd: number, size: number, onEntry: OnRow): "more" | "done" | "diverged" {
    // The anchor comes in the same read as the new bytes, so that no trim can fall between the two.
    const overlap = this.#tail.length;
    const base = this.end - overlap;
    let most = CHUNK_BYTES;
    let bytes = readChunk(fd, base, overlap + Math.min(most, size - this.end));
    if (bytes.length - overlap === most && !bytes.includes(NEWLINE, overlap)) {
      most = LONG_CHUNK_BYTES;
      bytes = readAt(fd, base, overlap + Math.min(most, size - this.end));
    }
    if (!bytes.subarray(0, overlap).equals(this.#tail) || !this.#beginsAsBefore(fd)) return "diverged";
    const isLast = bytes.length - overlap < most;

    let start = overlap;
    if (this.#unterminated && start < bytes.length) {
      const newline = bytes.indexOf(NEWLINE, start);
      const rest = bytes.toString("latin1", start, newline < 0 ? bytes.length : newline);
      // A line that we took for whole has grown, and must be read again as one.
      if (this.#unterminated === "read" && rest !== "" && rest !== "\r") return "diverged";
      start += rest.length;
      if (newline >= 0) this.#unterminated = undefined;
    }

    const view = viewOf(bytes);
    const add = (entry: Entry, from: number, to: number) => {
      entry.key = unrankedKey(entry);
      this.#add(entry, base + from, to - from, hashBytes(view, from, to) | 0, onEntry);
    };
    for (let newline = bytes.indexOf(NEWLINE, start); newline >= 0; newline = bytes.indexOf(NEWLINE, start)) {
      this.#skip(readLine(bytes, start, newline, add));
      this.line++;
      start = newline + 1;
    }

    if (bytes.length - start >= LONG_CHUNK_BYTES) {
      this.#skip(TOO_LONG);
      this.#unterminated = "overlong";
      start = bytes.length;
    } else if (isLast && start < bytes.length && isWhole(bytes, start)) {
      this.#skip(readLine(bytes, start, bytes.length, add));
      this.#unterminated = "read";
      start = bytes.length;
    }
    this.#keepAnchors(bytes.subarray(0, start), base);
    return isLast ? "done" : "more";
  }

  /** `advance` for the next lines as a second thread read them. */
  absorb({ bytes, entries, lines, skipped }: Skimmed, onEntry: OnRow): void {
    const view = viewOf(bytes);
    for (const entry of entries) {
      const { start, end } = entry;
      this.#add(entry, this.end + start, end - start, hashBytes(view, start, end) | 0, onEntry);
    }
    for (const { line, cause } of skipped) this.#skip(cause, this.line + line);
    this.line += lines;
    this.#keepAnchors(bytes, this.end);
  }

  #add(entry: Entry, offset: number, length: number, sum: number, onEntry: OnRow): void {
    entry.key = this.#ranked(entry.key);
    onEntry(entry, sum);
    this.#index.add(this.keys.push(entry.key) - 1);
    this.offsets.push(offset);
    this.lengths.push(length);
    this.sums.push(sum);
    this.positions.push(entry.position);
  }

  #beginsAsBefore(fd: number): boolean {
    return readAt(fd, 0, this.#head.length).equals(this.#head);
  }

  #keepAnchors(read: Buffer, base: number): void {
    if (base === 0) this.#head = Buffer.from(read.subarray(0, ANCHOR_BYTES));
    this.#tail = Buffer.from(read.subarray(-ANCHOR_BYTES));
    this.end = base + read.length;
  }

  #ranked(unranked: Key): Key {
    let key = unranked;
    while (this.#index.rowOf(key) !== NO_ROW) {
      const rank = (this.#repeats.get(unranked) ?? 0) + 1;
      this.#repeats.set(unranked, rank);
      key = rankedKey(unranked, rank);
    }
    return key;
  }

  #skip(cause: string | undefined, line = this.line): void {
    if (cause !== undefined && this.skippedCount++ < SKIPPED_LISTED) this.skipped.push({ line, cause });
  }
}

/** Valid until the next call. Fresh memory for each chunk would cost as much as the read. */
function readChunk(fd: number, offset: number, length: number): Buffer {
  return chunk.subarray(0, readSync(fd, chunk, 0, Math.max(0, length), offset));
}

/** A last line with no newline is waited for only while it looks like the start of an entry. */
function isWhole(bytes: Buffer, start: number): boolean {
  let entries = 0;
  const cause = readLine(bytes, start, bytes.length, () => entries++);
  return entries > 0 || (cause !== undefined && cause !== TORN);
}
