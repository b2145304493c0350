import type { Key } from "../../src/ledger/entry.ts";
import { viewOf } from "../../src/ledger/hash.ts";
import { parseLine } from "../../src/ledger/parse.ts";
import type { StoredLine } from "../../src/ledger/store.ts";

/** The driver gives a bigint as text. */
export interface EntryRow {
  key: string;
  position: string;
  line: Buffer;
}

/** The row's entry, or the reason why it holds none. */
export function lineOf({ key, position, line }: EntryRow): StoredLine | string {
  const text = line.toString();
  const entry = parseLine(text);
  if (typeof entry === "string") return entry;
  entry.key = Number(key);
  entry.position = Number(position);
  return { entry, text };
}

const BIGINT = 20;

/** A bigint[] in the binary form that the driver sends a buffer as. Printing keys would cost as much as hashing them. */
function arrayOf(numbers: readonly number[]): Buffer {
  const bytes = Buffer.allocUnsafe(20 + 12 * numbers.length);
  const view = viewOf(bytes);
  // One dimension, no nulls, the type, the length and the first index; then each element after its size.
  for (const [index, word] of [1, 0, BIGINT, numbers.length, 1].entries()) view.setInt32(4 * index, word);
  numbers.forEach((number, index) => {
    view.setInt32(20 + 12 * index, 8);
    view.setUint32(24 + 12 * index, number / 2 ** 32);
    view.setUint32(28 + 12 * index, number);
  });
  return bytes;
}

/** Unpacks the values of `packed`. The lines travel as one run of bytes, since an array of them would go as hex. */
export const UNPACKED = `(SELECT key, place, substring($4::bytea FROM start::int FOR length::int) AS line
  FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) WITH ORDINALITY AS given (key, start, length, place)) AS given`;

/** Takes the next numbers of the feed, one for each line of `packed`. */
export const NUMBERED = `head AS (UPDATE friction_head SET revision = revision + cardinality($1::bigint[])
  RETURNING revision - cardinality($1::bigint[]) AS before)`;

export function packed(keys: readonly Key[], lengths: readonly number[], lines: Buffer): unknown[] {
  let next = 1;
  const starts = lengths.map((length) => {
    next += length;
    return next - length;
  });
  // The lines go last, or the driver would copy them again to make room for the rest.
  return [arrayOf(keys), arrayOf(starts), arrayOf(lengths), lines];
}

const KEYS_AT_ONCE = 1000;

export function* keyArrays(keys: readonly Key[]): Iterable<Buffer> {
  for (let start = 0; start < keys.length; start += KEYS_AT_ONCE)
    yield arrayOf(keys.slice(start, start + KEYS_AT_ONCE));
}

export const WITH_KEYS = "SELECT key, position, line FROM friction_entries WHERE key = ANY ($1::bigint[])";
