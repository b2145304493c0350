import type { Entry, Key } from "../../src/ledger/entry.ts";
import { type Change, type Health, SKIPPED_LISTED, type SkippedLine } from "../../src/ledger/store.ts";
import { QUICK, type Query } from "./connection.ts";
import { type EntryRow, lineOf } from "./rows.ts";
import { refuseNewer } from "./schema.ts";

/** The rows past $1 in this order and up to position $2: a thousand at most, and fewer if they are large. */
const pageBy = (order: "position" | "amended") => `
  SELECT key, position, line, cursor FROM (
    SELECT *, sum(octet_length(line)) OVER (ORDER BY cursor) - octet_length(line) AS bytes_before FROM (
      SELECT key, position, line, ${order} AS cursor FROM friction_entries
      WHERE ${order} > $1 AND position <= $2 ORDER BY ${order} LIMIT 1000
    ) AS page
  ) AS sized WHERE bytes_before < 4000000 ORDER BY cursor`;

const HEAD = `SELECT schema_version, revision, (SELECT key FROM friction_entries WHERE position = $1) AS last_key
  FROM friction_head`;

interface Head {
  schema_version: number;
  revision: string;
  last_key: string | null;
}

/** Turns what was committed since the last look into changes. Looks must not overlap. */
export class Feed {
  readonly #query: Query;
  readonly #listener: (change: Change) => void;
  #keys: Key[] = [];
  #skipped = new Map<number, SkippedLine>();
  /** The revisions up to which new entries and amendments have been reported. */
  #added = 0;
  #amended = 0;
  #lastPosition = 0;
  #isLive = false;
  #changedAt = Date.now();

  constructor(query: Query, listener: (change: Change) => void) {
    [this.#query, this.#listener] = [query, listener];
  }

  /** Reports all that was committed before the call. */
  async look(): Promise<void> {
    const [head] = (await this.#query<Head>(HEAD, [this.#lastPosition], QUICK)) as [Head];
    refuseNewer(head.schema_version);
    const revision = Number(head.revision);
    const hasLostOurs = this.#keys.length > 0 && head.last_key !== String(this.#keys.at(-1));
    if (hasLostOurs || revision < Math.max(this.#added, this.#amended)) this.#startAfresh();

    // Only entries that we have need their amendments. New ones are read below, as they are now.
    while (this.#added > 0 && this.#amended < revision) {
      const { entries, cursor } = await this.#page("amended", this.#amended, this.#added);
      this.#amended = cursor ?? revision;
      this.#report(entries);
    }
    this.#amended = Math.max(this.#amended, revision);
    while (this.#added < revision) {
      const { entries, cursor } = await this.#page("position", this.#added, revision);
      this.#add(entries, cursor ?? revision);
    }
    this.#isLive = true;
  }

  /**
   * Reports the entries that we have just inserted after revision `before`, since reading them back would double the
   * cost of a push. Returns false if another change came first, and then the caller must `look`.
   */
  addOwn(entries: Entry[], before: number): boolean {
    if (!this.#isLive || before !== this.#added || this.#amended < before) return false;
    for (const [index, entry] of entries.entries()) entry.position = before + index + 1;
    this.#amended = before + entries.length;
    this.#add(entries, before + entries.length);
    return true;
  }

  health(): Health {
    const skipped = [...this.#skipped.values()].slice(0, SKIPPED_LISTED);
    const counts = { entries: this.#keys.length, skippedCount: this.#skipped.size };
    return { exists: true, ...counts, skipped, changedAt: this.#changedAt };
  }

  async #page(order: "position" | "amended", after: number, lastPosition: number) {
    const rows = await this.#query<EntryRow & { cursor: string }>(pageBy(order), [after, lastPosition]);
    const entries: Entry[] = [];
    for (const row of rows) {
      const stored = lineOf(row);
      if (typeof stored !== "string") entries.push(stored.entry);
      else this.#skipped.set(Number(row.position), { line: Number(row.position), cause: stored });
    }
    return { entries, cursor: rows.length > 0 ? Number(rows.at(-1)?.cursor) : undefined };
  }

  #add(entries: Entry[], cursor: number): void {
    for (const { key } of entries) this.#keys.push(key);
    this.#lastPosition = entries.at(-1)?.position ?? this.#lastPosition;
    this.#added = cursor;
    this.#report(entries);
  }

  #report(put: Entry[]): void {
    if (put.length === 0) return;
    this.#changedAt = Date.now();
    this.#listener({ put, gone: [], arrival: this.#isLive ? "live" : "history" });
  }

  /** The database went back in time, as it does when it is restored or a lagging standby takes over. */
  #startAfresh(): void {
    const gone = this.#keys;
    [this.#keys, this.#skipped, this.#isLive] = [[], new Map(), false];
    this.#added = this.#amended = this.#lastPosition = 0;
    this.#listener({ put: [], gone, arrival: "history" });
  }
}
