import { FrictionError, messageOf } from "../../src/errors.ts";
import { createQueue, shared } from "../../src/files/queue.ts";
import type { Key } from "../../src/ledger/entry.ts";
import { identify } from "../../src/ledger/new-lines.ts";
import type { Change, Edit, Health, NewLine, Store, StoredLine } from "../../src/ledger/store.ts";
import type { Log } from "../../src/log.ts";
import type { Address } from "./connection.ts";
import { Feed } from "./feed.ts";
import type { Pool } from "./pool.ts";
import { lineOf, rowsWith } from "./rows.ts";
import type { PostgresState } from "./state.ts";
import { wakeOnChange } from "./wake.ts";
import { amendRows, insertRows } from "./writes.ts";

export interface PostgresParts {
  address: Address;
  /** Closed with the store. */
  pool: Pool;
  /** Kept current with the entries. */
  state: PostgresState;
  log: Log;
  /** Called whenever another process may have written. */
  onWake(): void;
}

/** A ledger in PostgreSQL, shared by any number of processes. Once followed, it keeps up by itself. */
export class PostgresStore implements Store {
  readonly #parts: PostgresParts;
  readonly #inTurn = createQueue();
  /** Inserts wait here, with no time limit, so that a burst of them does not use up the pool. */
  readonly #insertInTurn = createQueue();
  #feed: Feed | undefined;
  #stopWaking: (() => void) | undefined;
  #outage: string | undefined;
  #isClosed = false;

  constructor(parts: PostgresParts) {
    this.#parts = parts;
  }

  async follow(listener: (change: Change) => void): Promise<void> {
    this.#feed = new Feed(this.#parts.pool.query, listener);
    this.#stopWaking = wakeOnChange(this.#parts.address, () => {
      this.#parts.onWake();
      void this.refresh();
    });
    await this.refresh();
  }

  readonly refresh = shared(this.#inTurn, () => this.#look());

  async read(keys: readonly Key[]): Promise<StoredLine[]> {
    this.#failIfAway();
    const found = new Map<Key, StoredLine>();
    for await (const rows of rowsWith(this.#parts.pool.query, keys)) {
      for (const stored of rows.map(lineOf)) {
        if (typeof stored !== "string") found.set(stored.entry.key, stored);
      }
    }
    return keys.flatMap((key) => found.get(key) ?? []);
  }

  async append(lines: Iterable<NewLine>): Promise<number> {
    const identified = [...identify(lines)];
    if (identified.length === 0) return 0;
    if (this.#outage) await this.refresh();
    const { before, count } = await this.#insertInTurn(() => {
      this.#failIfAway();
      return insertRows(this.#parts.pool.query, identified);
    });
    const entries = identified.map(({ entry }) => entry);
    await this.#inTurn(async () => (count === entries.length && this.#feed?.addOwn(entries, before)) || this.#look());
    return count;
  }

  async amend(edits: readonly Edit[]): Promise<Key[]> {
    if (this.#outage) await this.refresh();
    this.#failIfAway();
    const changed = await this.#parts.pool.transaction((query) => amendRows(query, edits));
    await this.refresh();
    return changed;
  }

  health(): Health {
    const unread = { exists: true, entries: 0, skippedCount: 0, skipped: [], changedAt: 0 };
    const error = this.#outage && `${this.#outage} What is shown may be stale, and nothing can be changed.`;
    return { ...(this.#feed?.health() ?? unread), error };
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#stopWaking?.();
    this.#parts.pool.close();
  }

  #failIfAway(): void {
    if (this.#outage) throw new FrictionError(this.#outage);
  }

  async #look(): Promise<void> {
    const { state, log, address } = this.#parts;
    if (!this.#feed || this.#isClosed) return;
    // Both settle before the next look begins.
    const outcomes = await Promise.allSettled([this.#feed.look(), state.refresh()]);
    const failed = outcomes.find((outcome) => outcome.status === "rejected");
    if (this.#isClosed) return;
    if (failed && !this.#outage) log.warn(`${messageOf(failed.reason)} It will be tried every second.`);
    if (!failed && this.#outage) log.info(`PostgreSQL at ${address.name} is back.`);
    this.#outage = failed && messageOf(failed.reason);
  }
}
