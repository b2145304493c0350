import { randomUUID } from "node:crypto";
import {
  decodeDocument,
  decodeRecord,
  encodeDocument,
  encodeRecord,
  type RecordChange,
  type Records,
  type State,
  type StateDocument,
  type StateTable,
} from "../../src/state/state.ts";
import { NOTIFY, QUICK, type Query, type Sql } from "./connection.ts";

/** Both are null for a document that does not exist. The tag changes with every write. */
interface Row {
  tag: string | null;
  body: Buffer | null;
}

interface Cached extends Row {
  /** Weak, so that a document made for a single read is not kept current for ever. */
  document: WeakRef<object>;
  decoded?: { value: unknown };
}

async function rowOf(query: Query, name: string): Promise<Row> {
  const [row] = await query<Row>("SELECT tag, body FROM friction_state WHERE name = $1", [name], QUICK);
  return row ?? { tag: null, body: null };
}

function decode<T>(document: StateDocument<T>, { body }: Row): T {
  return body ? decodeDocument(document, body.toString(), `"${document.name}" in friction_state`) : document.empty;
}

/** Holds off other writers of this name until the transaction ends. */
const lockName = (query: Query, table: string, name: string) =>
  query(`SELECT pg_advisory_xact_lock('${table}'::regclass::oid::int, hashtext($1))`, [name]);

const PAGE = 5000;

/** The text type refuses some characters, so a key is stored as JSON. */
const keyColumn = (key: string) => JSON.stringify(key);

/** State as a row per document or record. A document is read once and then served from memory, which `refresh` updates. */
export class PostgresState implements State {
  readonly #sql: Sql;
  readonly #cache = new Map<string, Cached>();
  /** The bodies that the last read of each table could not use. */
  readonly #damaged = new Map<string, Buffer[]>();

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async read<T>(document: StateDocument<T>): Promise<T> {
    const { name } = document;
    let cached = this.#cache.get(name);
    if (cached?.document.deref() !== document) {
      const before = cached;
      cached = { ...(await rowOf(this.#sql.query, name)), document: new WeakRef(document) };
      if (this.#cache.get(name) === before) this.#cache.set(name, cached);
    }
    cached.decoded ??= { value: decode(document, cached) };
    return cached.decoded.value as T;
  }

  async update<T>(document: StateDocument<T>, change: (value: T) => T): Promise<T> {
    const { name } = document;
    const tag = randomUUID();
    const { value, body } = await this.#sql.transaction(async (query) => {
      // A row lock would not cover a document that has no row yet.
      await lockName(query, "friction_state", name);
      const value = change(decode(document, await rowOf(query, name)));
      const body = Buffer.from(encodeDocument(document, value));
      await query(
        `INSERT INTO friction_state VALUES ($1, $2, $3) ON CONFLICT (name) DO UPDATE SET tag = $2, body = $3
         RETURNING ${NOTIFY}`,
        [name, tag, body],
      );
      return { value, body };
    });
    this.#replace(name, { tag, body });
    return value;
  }

  async remove(name: string): Promise<void> {
    await this.#sql.query(`DELETE FROM friction_state WHERE name = $1 RETURNING ${NOTIFY}`, [name]);
    this.#replace(name, { tag: null, body: null });
  }

  async list(prefix: string): Promise<string[]> {
    const statement = "SELECT name FROM friction_state WHERE starts_with(name, $1)";
    return (await this.#sql.query<{ name: string }>(statement, [prefix], QUICK)).map(({ name }) => name);
  }

  async readRecords<T>(table: StateTable<T>): Promise<Records<T>> {
    const records = new Map<string, T>();
    const damaged: Buffer[] = [];
    for await (const body of this.#bodies(table.name)) {
      const [key = "", value = null] =
        decodeRecord(table, body.toString(), `"${table.name}" in friction_records`) ?? [];
      if (value === null) damaged.push(body);
      else records.set(key, value);
    }
    this.#damaged.set(table.name, damaged);
    return { records, damaged: damaged.length };
  }

  async writeRecords<T>(table: StateTable<T>, changes: Iterable<RecordChange<T>>): Promise<void> {
    const { name } = table;
    const latest = [...new Map(changes)];
    const damaged = this.#damaged.get(name) ?? [];
    if (latest.length + damaged.length === 0) return;
    const keys = latest.map(([key]) => keyColumn(key));
    const bodies = latest.map((change) => (change[1] === null ? null : encodeRecord(table, change)));
    await this.#sql.transaction(async (query) => {
      // Two batches that took their row locks in different orders would deadlock.
      await lockName(query, "friction_records", name);
      if (damaged.length > 0) {
        await query("DELETE FROM friction_records WHERE name = $1 AND body = ANY ($2)", [name, damaged]);
      }
      await query(
        `WITH changes AS (SELECT * FROM unnest($2::text[], $3::text[]) AS changes (key, body)),
         deleted AS (
           DELETE FROM friction_records WHERE name = $1 AND key IN (SELECT key FROM changes WHERE body IS NULL)
         )
         INSERT INTO friction_records SELECT $1, key, convert_to(body, 'UTF8') FROM changes WHERE body IS NOT NULL
         ON CONFLICT (name, key) DO UPDATE SET body = excluded.body`,
        [name, keys, bodies],
      );
    });
    this.#damaged.delete(name);
  }

  /** Fetches the documents in memory that others have changed. */
  async refresh(): Promise<void> {
    for (const [name, { document }] of this.#cache) if (!document.deref()) this.#cache.delete(name);
    const asked = new Map(this.#cache);
    if (asked.size === 0) return;
    const changed = await this.#sql.query<Row & { name: string }>(
      `SELECT name, stored.tag, body FROM unnest($1::text[], $2::uuid[]) AS held (name, tag)
       LEFT JOIN friction_state stored USING (name) WHERE stored.tag IS DISTINCT FROM held.tag`,
      [[...asked.keys()], [...asked.values()].map(({ tag }) => tag)],
      QUICK,
    );
    // One that we wrote meanwhile may be newer than this answer.
    for (const { name, ...row } of changed) if (this.#cache.get(name) === asked.get(name)) this.#replace(name, row);
  }

  /** A page at a time, so that no statement runs into its time limit. */
  async *#bodies(name: string): AsyncGenerator<Buffer> {
    const statement = `SELECT key, body FROM friction_records WHERE name = $1 AND key > $2 ORDER BY key LIMIT ${PAGE}`;
    for (let after: string | undefined = ""; after !== undefined; ) {
      const rows: { key: string; body: Buffer }[] = await this.#sql.query(statement, [name, after]);
      yield* rows.map(({ body }) => body);
      after = rows[PAGE - 1]?.key;
    }
  }

  #replace(name: string, row: Row): void {
    const old = this.#cache.get(name);
    if (old) this.#cache.set(name, { ...row, document: old.document });
  }
}
