import { codeOf, FrictionError } from "../../src/errors.ts";
import { type Amender, amenderFor, inTurn } from "../../src/ledger/amend.ts";
import { type Entry, type Key, LINE_LIMIT } from "../../src/ledger/entry.ts";
import type { Edit, StoredLine } from "../../src/ledger/store.ts";
import { Utf8Run } from "../../src/text/utf8.ts";
import { NOTIFY, type Query } from "./connection.ts";
import { type EntryRow, keyArrays, NUMBERED, packed, UNPACKED, WITH_KEYS } from "./rows.ts";

// One statement, so the feed's lock is never held while the database waits for us. It has a name, since planning it
// for its values would copy the lines several times over.
const insertion = (name: string, onConflict: string) => ({
  name,
  text: `WITH ${NUMBERED}, added AS (
    INSERT INTO friction_entries (key, position, line) SELECT key, before + place, line FROM head, ${UNPACKED}
    ${onConflict} RETURNING 1
  ) SELECT before, (SELECT count(*) FROM added), ${NOTIFY} FROM head`,
});
const INSERT_ALL = insertion("insert-all", "");
const INSERT_NEW = insertion("insert-new", "ON CONFLICT (key) DO NOTHING");
const UNIQUE_VIOLATION = "23505";

const UPDATE = `WITH ${NUMBERED}, changed AS (
    UPDATE friction_entries stored SET line = given.line, amended = before + place FROM head, ${UNPACKED}
    WHERE stored.key = given.key
  ) SELECT ${NOTIFY}`;

interface Inserted {
  before: string;
  count: string;
}

export interface Insertion {
  entries: Entry[];
  /** Gives the revision that it followed, and how many lines were new. */
  insert(query: Query): Promise<{ before: number; count: number }>;
}

export function insertOf(lines: Iterable<StoredLine>): Insertion {
  const run = new Utf8Run();
  const entries: Entry[] = [];
  const lengths: number[] = [];
  for (const { entry, text } of lines) {
    entries.push(entry);
    lengths.push(run.add(text));
  }
  const keys = entries.map(({ key }) => key);
  const values = packed(keys, lengths, run.bytes);
  const insert = async (query: Query) => {
    // Callers leave out what they know to be stored, and allowing for the rest costs the database a third more.
    const [row] = await query<Inserted>(INSERT_ALL, values).catch((error) => {
      if (codeOf(error.cause) !== UNIQUE_VIOLATION) throw error;
      return query<Inserted>(INSERT_NEW, values);
    });
    run.release();
    return { before: Number(row?.before), count: Number(row?.count) };
  };
  return { entries, insert };
}

/** Applies the edits within a transaction, and returns the keys of the lines that changed. */
export async function amendRows(query: Query, edits: readonly Edit[]): Promise<Key[]> {
  const amenders = new Map<Key, Amender>();
  for (const { keys, amendment } of edits) {
    const amender = amenderFor(amendment);
    for (const key of keys) amenders.set(key, inTurn(amenders.get(key), amender));
  }
  await query("SELECT FROM friction_head FOR UPDATE");
  const changed: Key[] = [];
  for (const some of keyArrays([...amenders.keys()])) {
    const keys: Key[] = [];
    const lines: Buffer[] = [];
    for (const row of await query<EntryRow>(WITH_KEYS, [some])) {
      const line = amenders.get(Number(row.key))?.(row.line);
      if (!line || line.equals(row.line)) continue;
      if (line.length > LINE_LIMIT) throw new FrictionError("One of these lines would pass the limit of 1 MiB.");
      keys.push(Number(row.key));
      lines.push(line);
    }
    const lengths = lines.map(({ length }) => length);
    if (keys.length > 0) await query(UPDATE, packed(keys, lengths, Buffer.concat(lines)));
    changed.push(...keys);
  }
  return changed;
}
