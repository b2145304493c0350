import { FrictionError, messageOf } from "../../src/errors.ts";
import { createQueue } from "../../src/files/queue.ts";
import type { Key } from "../../src/ledger/entry.ts";
import { identify } from "../../src/ledger/new-lines.ts";
import type { Change, Edit, Health, NewLine, Store, StoredLine } from "../../src/ledger/store.ts";
import type { Log } from "../../src/log.ts";
import type { Address } from "./connection.ts";
import { Feed } from "./feed.ts";
import type { Pool } from "./pool.ts";
import { type EntryRow, keyArrays, lineOf, WITH_KEYS } from "./rows.ts";
import type { PostgresState } from "./state.ts";
import { wakeOnChange } from "./wake.ts";
import { amendRows, insertOf } from "./writes.ts";

export interface PostgresParts {
  address: Address;
  /** Closed with the store. */
  pool: Pool;
  /** Kept current with the entries. */
  state: PostgresState;
  log: Log;
}

/** A ledger in PostgreSQL, shared by any number of processes. Once followed, it keeps up by itself. */
export class PostgresStore implements Store {
  readonly #parts: PostgresParts;
  readonly #inTurn = createQueue();
  /** Used by turns, so that the next insert is always at the database, and the rest wait here with no time limit. */
  readonly #insertQueues = [createQueue(), createQueue()] as const;
  #inserts = 0;
  #feed: Feed | undefined;
  #nextLook: Promise<void> | undefined;
  #stopWaking: (() => void) | undefined;
  #outage: string | undefined;
  #isClosed = false;

  constructor(parts: PostgresParts) {
    this.#parts = parts;
  }

  async follow(listener: (change: Change) => void): Promise<void> {
    this.#feed = new Feed(this.#parts.pool.query, listener);
    this.#stopWaking = wakeOnChange(this.#parts.address, () => void this.refresh());
    await this.refresh();
  }

  /** Callers share a look that has not begun, so a burst of notifications costs one. */
  refresh(): Promise<void> {
    this.#nextLook ??= this.#inTurn(() => {
      this.#nextLook = undefined;
      return this.#look();
    });
    return this.#nextLook;
  }

  async read(keys: readonly Key[]): Promise<StoredLine[]> {
    this.#failIfAway();
    const found = new Map<Key, StoredLine>();
    for (const some of keyArrays(keys)) {
      for (const stored of (await this.#parts.pool.query<EntryRow>(WITH_KEYS, [some])).map(lineOf)) {
        if (typeof stored !== "string") found.set(stored.entry.key, stored);
      }
    }
    return keys.flatMap((key) => found.get(key) ?? []);
  }

  async append(lines: Iterable<NewLine>): Promise<number> {
    const { entries, insert } = insertOf(identify(lines));
    if (entries.length === 0) return 0;
    if (this.#outage) await this.refresh();
    const { before, count } = await this.#insertQueues[this.#inserts++ % 2 === 0 ? 0 : 1](() => {
      this.#failIfAway();
      return this.#parts.pool.pipelined(insert);
    });
    await this.#inTurn(async () => {
      if (count < entries.length) return this.#look(before + entries.length);
      if (this.#feed?.adopt(entries, before)) return;
      // No further, or it would read back our next insert, whose own look would then read back the one after.
      await this.#look(before);
      this.#feed?.adopt(entries, before);
    });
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

  async #look(until?: number): Promise<void> {
    const { state, log, address } = this.#parts;
    if (!this.#feed || this.#isClosed) return;
    // Both settle before the next look begins.
    const outcomes = await Promise.allSettled([this.#feed.look(until), state.refresh()]);
    const failed = outcomes.find((outcome) => outcome.status === "rejected");
    if (this.#isClosed) return;
    if (failed && !this.#outage) log.warn(`${messageOf(failed.reason)} It will be tried every second.`);
    if (!failed && this.#outage) log.info(`PostgreSQL at ${address.name} is back.`);
    this.#outage = failed && messageOf(failed.reason);
  }
}
