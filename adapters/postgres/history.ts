import { ANCHOR_BYTES } from "../../src/history/file-history.ts";
import type { HistoryStore } from "../../src/history/history.ts";
import { NOTIFY, QUICK, type Sql } from "./connection.ts";

// The lock on the head row is held until the commit, so positions become visible in order.
const APPEND = `WITH head AS (
    UPDATE friction_head SET decisions = decisions + cardinality($1::bytea[])
    RETURNING decisions - cardinality($1::bytea[]) AS before
  ), added AS (
    INSERT INTO friction_history SELECT before + place, line
    FROM head, unnest($1::bytea[]) WITH ORDINALITY AS given (line, place)
  ) SELECT ${NOTIFY}`;

const PAGE_ROWS = 500;

/** The start of the last line that we read, and then the lines after it. */
const READ = `SELECT position, CASE position WHEN $1 THEN substring(line FOR ${ANCHOR_BYTES}) ELSE line END AS line
  FROM friction_history WHERE position >= $1 ORDER BY position LIMIT ${PAGE_ROWS}`;

interface Row {
  position: string;
  line: Buffer;
}

/** A history as a row per decision. Call `wake` when another process may have written. */
export function postgresHistory(sql: Sql): HistoryStore & { wake(): void } {
  let last: Row | undefined;
  let listener = () => {};

  /** It reads in pages, so that each statement is quick and a database that has gone silent is soon noticed. */
  async function rowsFrom(first: Row | undefined): Promise<Row[]> {
    const page = await sql.query<Row>(READ, [first?.position ?? 0], QUICK);
    return page.length < PAGE_ROWS ? page : [...page, ...(await rowsFrom(page.at(-1))).slice(1)];
  }

  return {
    location: "friction_history in PostgreSQL",
    async readNew() {
      const rows = await rowsFrom(last);
      const isReplaced = last !== undefined && !rows.shift()?.line.equals(last.line.subarray(0, ANCHOR_BYTES));
      const added = isReplaced ? await rowsFrom(undefined) : rows;
      last = added.at(-1) ?? (isReplaced ? undefined : last);
      return { lines: added.map(({ line }) => line.toString()), isReplaced };
    },
    append: async (lines) => void (await sql.query(APPEND, [lines.map((line) => Buffer.from(line))])),
    onWrite(given) {
      listener = given;
    },
    wake: () => listener(),
  };
}
