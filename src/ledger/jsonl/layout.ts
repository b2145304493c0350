import { readAt } from "../../files/bytes.ts";
import { type Entry, type Key, LINE_LIMIT } from "../entry.ts";
import { hashBytes, viewOf } from "../hash.ts";
import { hasId, rankedKey, unrankedKey } from "../identity.ts";
import { isSpace } from "../json-bytes.ts";
import { SKIPPED_LISTED, type SkippedLine } from "../store.ts";
import { NEWLINE, readLine, TOO_LONG, TORN } from "./line.ts";
import { Rows } from "./rows.ts";

/** How much of each end of what was read is kept, to tell an append from a rewrite without reading it all again. */
export const ANCHOR_BYTES = 2048;
const CHUNK_BYTES = 128 * 1024;
/** The longest line fits, with the spaces that a reopen leaves on it. */
const LONG_CHUNK_BYTES = 2 * LINE_LIMIT;

export interface Reading {
  fd: number;
  size: number;
  /** Whether the bytes that were just read can be believed. */
  isSound(): boolean;
  /** Hears of each entry with the checksum of its bytes, and sets its position. */
  onEntry(entry: Entry, sum: number): void;
}

/** Where each entry stands in one version of a ledger file. */
export class Layout {
  rows = new Rows();
  readonly skipped: SkippedLine[] = [];
  skippedCount = 0;
  /** How many bytes have been read for good. */
  end = 0;
  /** The number of the line that starts or continues at `end`. */
  line = 1;
  /** The start of an entry follows `end`, and is waited for. */
  isTorn = false;

  readonly #ranks = new Map<Key, number>();
  #head: Buffer = Buffer.alloc(0);
  #tail: Buffer = Buffer.alloc(0);
  /** What lies just before `end`, when that is not the end of a line. */
  #unterminated: "read" | "overlong" | undefined;

  /** Whether the file still begins and ends, up to `end`, as it did. */
  isStartOf(fd: number): boolean {
    const [head, tail] = [this.#head, this.#tail];
    return readAt(fd, 0, head.length).equals(head) && readAt(fd, this.end - tail.length, tail.length).equals(tail);
  }

  /**
   * How far the file has been read and where these entries stand, in numbers alone, from which another process can read on.
   * The last row is always among them, since a trim is known to have ended by that.
   */
  bookmark(keys: Iterable<Key>): number[] | undefined {
    if (this.#unterminated) return undefined;
    const rows = this.rows.of(new Set([...keys, this.rows.lastKey ?? 0]));
    return [this.end, this.line, this.#anchorSum].concat(this.rows.numbersOf(rows));
  }

  /** The layout of a bookmark's entries, if the file still begins and ends, up to the bookmark, as it did. */
  static resume(fd: number, bookmark: Float64Array): Layout | undefined {
    const layout = new Layout();
    [layout.end, layout.line] = [bookmark[0] as number, bookmark[1] as number];
    layout.#readAnchors(fd);
    if (layout.#anchorSum !== bookmark[2]) return undefined;
    layout.rows = new Rows(bookmark.subarray(3));
    return layout;
  }

  get #anchorSum(): number {
    const bytes = Buffer.concat([this.#head, this.#tail]);
    return hashBytes(viewOf(bytes), 0, bytes.length);
  }

  #readAnchors(fd: number): void {
    const length = Math.min(this.end, ANCHOR_BYTES);
    [this.#head, this.#tail] = [readAt(fd, 0, length), readAt(fd, this.end - length, length)];
  }

  /** Follows a change that we made ourselves to these rows, which must be in order, so that nothing is read again. */
  move(fd: number, changes: readonly { row: number; length: number; sum: number; growth: number }[]): void {
    const { count, offsets, lengths, sums } = this.rows;
    let shift = 0;
    changes.forEach(({ row, length, sum, growth }, index) => {
      [lengths[row], sums[row]] = [length, sum];
      shift += growth;
      const last = changes[index + 1]?.row ?? count - 1;
      for (let later = row + 1; later <= last; later++) (offsets[later] as number) += shift;
    });
    this.end += shift;
    this.#readAnchors(fd);
  }

  /** Reads the next chunk. Says `diverged`, having taken nothing from it, if the file is not the one read so far. */
  advance({ fd, size, isSound, onEntry }: Reading): "more" | "done" | "diverged" {
    // The anchor comes in the same read as the new bytes, so that no trim can fall between the two.
    const overlap = this.#tail.length;
    const base = this.end - overlap;
    const read = (most: number) => readAt(fd, base, overlap + Math.min(most, size - this.end));
    let bytes = read(CHUNK_BYTES);
    if (bytes.length === overlap + CHUNK_BYTES && !bytes.includes(NEWLINE, overlap)) bytes = read(LONG_CHUNK_BYTES);
    const isLast = base + bytes.length >= size;
    const isShort = !isLast && bytes.length < overlap + CHUNK_BYTES;
    if (isShort || !bytes.subarray(0, overlap).equals(this.#tail) || !this.isStartOf(fd) || !isSound())
      return "diverged";

    let start = overlap;
    if (this.#unterminated) {
      const newline = bytes.indexOf(NEWLINE, start);
      const rest = bytes.subarray(start, newline < 0 ? bytes.length : newline);
      // A line that we took for whole has grown, and must be read again as one.
      if (this.#unterminated === "read" && !rest.every(isSpace)) return "diverged";
      start += rest.length;
      if (newline >= 0) this.#unterminated = undefined;
    }

    const view = viewOf(bytes);
    const readTo = (end: number) => {
      const cause = readLine(bytes, start, end, (entry, from, to) =>
        this.#add(entry, base + from, to - from, hashBytes(view, from, to) | 0, onEntry),
      );
      if (cause !== undefined && this.skippedCount++ < SKIPPED_LISTED) this.skipped.push({ line: this.line, cause });
      return cause;
    };
    for (let newline = bytes.indexOf(NEWLINE, start); newline >= 0; newline = bytes.indexOf(NEWLINE, start)) {
      readTo(newline);
      this.line++;
      start = newline + 1;
    }
    // Archived lines leave spaces behind, which may run on for longer than a line may.
    while (!isLast && isSpace(bytes[start])) start++;

    if (bytes.length - start >= LONG_CHUNK_BYTES || (isLast && isWhole(bytes, start))) {
      this.#unterminated = readTo(bytes.length) === TOO_LONG ? "overlong" : "read";
      start = bytes.length;
    }
    this.isTorn = isLast && !bytes.subarray(start).every(isSpace);
    if (base === 0) this.#head = Buffer.from(bytes.subarray(0, Math.min(start, ANCHOR_BYTES)));
    this.#tail = Buffer.from(bytes.subarray(Math.max(0, start - ANCHOR_BYTES), start));
    this.end = base + start;
    return isLast ? "done" : "more";
  }

  #add(entry: Entry, offset: number, length: number, sum: number, onEntry: Reading["onEntry"]): void {
    const { byKey } = this.rows;
    const unranked = unrankedKey(entry);
    entry.key = unranked;
    while (!hasId(entry) && byKey.has(entry.key)) {
      const rank = (this.#ranks.get(unranked) ?? 0) + 1;
      this.#ranks.set(unranked, rank);
      entry.key = rankedKey(unranked, rank);
    }
    if (!byKey.has(entry.key)) onEntry(entry, sum);
    this.rows.add(entry.key, offset, length, sum, entry.position);
  }
}

/** A last line with no newline is waited for only while it looks like the start of an entry. */
function isWhole(bytes: Buffer, start: number): boolean {
  let entries = 0;
  const cause = readLine(bytes, start, bytes.length, () => entries++);
  return entries > 0 || (cause !== undefined && cause !== TORN);
}
