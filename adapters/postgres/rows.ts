import { batches } from "../../src/batches.ts";
import type { Key } from "../../src/ledger/entry.ts";
import { parseLine } from "../../src/ledger/parse.ts";
import type { StoredLine } from "../../src/ledger/store.ts";
import type { Query } from "./connection.ts";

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

const KEYS_AT_ONCE = 1000;

/** The rows that have these keys, a batch at a time. */
export async function* rowsWith(query: Query, keys: readonly Key[]): AsyncGenerator<EntryRow[]> {
  const statement = "SELECT key, position, line FROM friction_entries WHERE key = ANY ($1::bigint[])";
  for (const some of batches(keys, KEYS_AT_ONCE)) yield query<EntryRow>(statement, [some]);
}
