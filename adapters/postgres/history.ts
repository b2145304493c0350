import { ANCHOR_BYTES } from "../../src/history/file-history.ts";
import type { HistoryStore } from "../../src/history/history.ts";
import { NOTIFY, type Sql } from "./connection.ts";

// The lock on the head row is held until the commit, so positions become visible in order.
const APPEND = `WITH head AS (
    UPDATE friction_head SET decisions = decisions + cardinality($1::bytea[])
    RETURNING decisions - cardinality($1::bytea[]) AS before
  ), added AS (
    INSERT INTO friction_history SELECT before + place, line
    FROM head, unnest($1::bytea[]) WITH ORDINALITY AS given (line, place)
  ) SELECT ${NOTIFY}`;

/** The start of the last line that we read, and then the lines after it. */
const READ = `SELECT position, CASE position WHEN $1 THEN substring(line FOR ${ANCHOR_BYTES}) ELSE line END AS line
  FROM friction_history WHERE position >= $1 ORDER BY position`;

interface Row {
  position: string;
  line: Buffer;
}

/** A history as a row per decision. Call `wake` when another process may have written. */
export function postgresHistory(sql: Sql): HistoryStore & { wake(): void } {
  let last: Row | undefined;
  let listener = () => {};
  return {
    location: "friction_history in PostgreSQL",
    async readNew() {
      let rows = await sql.query<Row>(READ, [last?.position ?? 0]);
      const isReplaced = last !== undefined && !rows[0]?.line.equals(last.line.subarray(0, ANCHOR_BYTES));
      if (isReplaced) rows = await sql.query<Row>(READ, [0]);
      const added = last && !isReplaced ? rows.slice(1) : rows;
      last = rows.at(-1);
      return { lines: added.map(({ line }) => line.toString()), isReplaced };
    },
    append: async (lines) => void (await sql.query(APPEND, [lines.map((line) => Buffer.from(line))])),
    onWrite(given) {
      listener = given;
    },
    wake: () => listener(),
  };
}
