import { amending } from "../../src/ledger/amend.ts";
import type { Key } from "../../src/ledger/entry.ts";
import type { Edit, StoredLine } from "../../src/ledger/store.ts";
import { NOTIFY, type Query } from "./connection.ts";
import { rowsWith } from "./rows.ts";

/** The lines of `valuesOf`, each with the next number of the feed. This locks `friction_head`. */
const NUMBERED = `head AS (
    UPDATE friction_head SET revision = revision + cardinality($1::bigint[])
    RETURNING revision - cardinality($1::bigint[]) AS before
  ), given AS (
    SELECT key, before + place AS number, substring($4::bytea FROM start FOR length) AS line
    FROM head, unnest($1::bigint[], $2::int[], $3::int[]) WITH ORDINALITY AS sent (key, start, length, place)
  )`;

/** The driver would send an array of lines as hex, and escape each number of an array. */
function valuesOf(keys: readonly Key[], lines: readonly Buffer[]): unknown[] {
  const lengths = lines.map(({ length }) => length);
  const starts = [1];
  for (const length of lengths.slice(0, -1)) starts.push((starts.at(-1) as number) + length);
  return [...[keys, starts, lengths].map((numbers) => `{${numbers.join()}}`), Buffer.concat(lines)];
}

// This is one statement, so that the lock is never held while the database waits for us.
const INSERT = `WITH ${NUMBERED}, added AS (
    INSERT INTO friction_entries (key, position, line) SELECT key, number, line FROM given
    ON CONFLICT (key) DO NOTHING RETURNING 1
  ) SELECT before, (SELECT count(*) FROM added), ${NOTIFY} FROM head`;

const UPDATE = `WITH ${NUMBERED}, changed AS (
    UPDATE friction_entries stored SET line = given.line, amended = number FROM given WHERE stored.key = given.key
  ) SELECT ${NOTIFY}`;

/** Adds the lines whose keys are new, and returns their count and the revision before them. */
export async function insertRows(query: Query, lines: readonly StoredLine[]) {
  const values = valuesOf(
    lines.map(({ entry }) => entry.key),
    lines.map(({ text }) => Buffer.from(text)),
  );
  const [row] = await query<{ before: string; count: string }>(INSERT, values);
  return { before: Number(row?.before), count: Number(row?.count) };
}

/** Applies the edits within a transaction, and returns the keys of the lines that changed. */
export async function amendRows(query: Query, edits: readonly Edit[]): Promise<Key[]> {
  const { keys: edited, amend } = amending(edits);
  await query("SELECT FROM friction_head FOR UPDATE");
  const changed: Key[] = [];
  for await (const rows of rowsWith(query, edited)) {
    const keys: Key[] = [];
    const lines: Buffer[] = [];
    for (const row of rows) {
      const line = amend(Number(row.key), row.line);
      if (!line) continue;
      keys.push(Number(row.key));
      lines.push(line);
    }
    if (keys.length > 0) await query(UPDATE, valuesOf(keys, lines));
    changed.push(...keys);
  }
  return changed;
}
