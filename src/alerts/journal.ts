import { randomUUID } from "node:crypto";
import { messageOf } from "../errors.ts";
import { createQueue } from "../files/queue.ts";
import type { Log } from "../log.ts";
import { startPace } from "../pace.ts";
import { DamagedState, type State, type StateDocument } from "../state/state.ts";
import { SECOND } from "../text/time.ts";
import { HEAD, type Head, OVERFLOW, recordsIn, SHARD, shardOf } from "./documents.ts";
import type { Progress } from "./intake.ts";
import type { AlertRecord, Storm } from "./record.ts";

const MOST_IN_HEAD = 48;
const MOST_IN_ONE_WRITE = 1000;
const SPILL_REST = 3 * SECOND;

/** A save writes the head. A spill moves records from there to their shards. */
type Write = "save" | "spill";

/** The delivery records, in memory and in the state. Only the one process that sends may have it open. */
export class Journal {
  readonly progress: Progress;
  readonly storms: Record<string, Storm>;
  /** Why the last of each failed. A save that works says nothing of the shards. */
  readonly #problems: Partial<Record<Write, string>> = {};
  readonly #byDestination = new Map<string, Map<string, AlertRecord>>();
  /** The records that are newer than their shard. */
  readonly #recent = new Map<string, AlertRecord | null>();
  /** Those of them that the stored head holds. A shard must never get ahead of the bookmarks. */
  #saved = new Map<string, AlertRecord | null>();
  /** The overflow documents that exist, oldest first. */
  #overflow: string[] = [];
  /** The changes that those lack, or undefined if they can't be built on. */
  #sinceOverflow: Map<string, AlertRecord | null> | undefined;
  readonly #inTurn = createQueue();
  readonly #state: State;
  readonly #log: Log;
  #nextSave: Promise<void> | undefined;
  #isSpilling = false;
  /** In a storm the same records change again and again, so the work of storing them has pauses. */
  readonly #restsUntil: Record<Write, number> = { save: 0, spill: 0 };
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  private constructor(state: State, log: Log, head: Head) {
    [this.#state, this.#log, this.progress, this.storms] = [state, log, head.progress, head.storms];
  }

  static async open(state: State, log: Log, now: number): Promise<Journal> {
    async function read<T>(document: StateDocument<T>, loss: string): Promise<T> {
      try {
        return await state.read(document);
      } catch (error) {
        if (!(error instanceof DamagedState)) throw error;
        log.error(`The alert state "${document.name}" was damaged and has been reset. ${loss}`);
        await state.remove(document.name);
        return document.empty;
      }
    }
    const head = await read({ ...HEAD }, 'What is in the ledgers now counts as history; "friction list" shows it.');
    // Some writers date their lines to the second.
    const progress = { firstStart: now - (now % SECOND), patterns: [], bookmarks: {} };
    const journal = new Journal(
      state,
      log,
      structuredClone({ progress, storms: {}, ...head, records: [], overflow: [] }),
    );
    const loss = "Some earlier alerts will no longer be edited, or sent if they waited.";
    for (const name of await state.list(SHARD)) {
      // Without their head, shards may be out of date, and would repeat alerts.
      if (!head) await state.remove(name);
      const records = await read(recordsIn(name), loss);
      for (const [key, record] of records) journal.#load(key, record);
    }
    const overflow = await Promise.all((head?.overflow ?? []).map((name) => read(recordsIn(name), loss)));
    journal.#overflow = await state.list(OVERFLOW);
    for (const [key, record] of [...overflow, head?.records ?? []].flat()) {
      journal.#load(key, record);
      journal.#recent.set(key, record);
    }
    return journal;
  }

  get problem(): string | undefined {
    return this.#problems.save ?? this.#problems.spill;
  }

  get destinations(): string[] {
    return [...this.#byDestination.keys()];
  }

  /** A destination's records by signal id, which stay current. */
  of(destination: string): ReadonlyMap<string, AlertRecord> {
    if (!this.#byDestination.has(destination)) this.#byDestination.set(destination, new Map());
    return this.#byDestination.get(destination) as Map<string, AlertRecord>;
  }

  /** Whether any destination has a record of this signal. */
  has(id: string): boolean {
    for (const records of this.#byDestination.values()) if (records.has(id)) return true;
    return false;
  }

  set(destination: string, id: string, record: AlertRecord | null): void {
    const key = `${id} ${destination}`;
    this.#hold(destination, id, record);
    this.#recent.set(key, record);
    this.#sinceOverflow?.set(key, record);
    this.saveSoon();
  }

  /** Settles once all changes so far are stored. It never rejects: alerts go out even when the disk is full. */
  save(): Promise<void> {
    if (this.#isClosed) return Promise.resolve();
    this.#nextSave ??= this.#attempt("save", async () => {
      this.#nextSave = undefined;
      clearTimeout(this.#timer);
      this.#timer = undefined;
      await this.#writeHead();
      if (this.#saved.size > MOST_IN_HEAD) this.#afterLargeSave();
    });
    return this.#nextSave;
  }

  /** For news: once this turn of the event loop is over, or in a storm within a second. */
  saveShortly(): void {
    if (performance.now() < this.#restsUntil.save) this.saveSoon();
    else setImmediate(() => this.save());
  }

  saveSoon(): void {
    if (!this.#isClosed) this.#timer ??= setTimeout(() => this.save(), SECOND).unref();
  }

  /** After this nothing is written, so another process may take over. */
  async close(): Promise<void> {
    void this.save();
    this.#isClosed = true;
    await this.#inTurn(() => {});
  }

  /** Like `close`, but what is not yet stored stays so. */
  abandon(): void {
    this.#isClosed = true;
  }

  #load(key: string, record: AlertRecord | null): void {
    const [id = "", destination = ""] = key.split(" ");
    this.#hold(destination, id, record);
  }

  #hold(destination: string, id: string, record: AlertRecord | null): void {
    const records = this.of(destination) as Map<string, AlertRecord>;
    if (record) records.set(id, record);
    else records.delete(id);
  }

  async #writeHead(): Promise<void> {
    const saved = new Map(this.#recent);
    const head = structuredClone({ progress: this.progress, storms: this.storms });
    // A burst is written once and added to, until most of it has reached the shards or is out of date.
    const isWorthKeeping = saved.size > MOST_IN_ONE_WRITE && this.#overflow.length * MOST_IN_ONE_WRITE < 4 * saved.size;
    const added = isWorthKeeping ? this.#sinceOverflow : undefined;
    const [unwritten, outdated] = [[...(added ?? saved)], added ? 0 : this.#overflow.length];
    const records = unwritten.splice(unwritten.length - (unwritten.length % MOST_IN_ONE_WRITE));
    this.#sinceOverflow = new Map(records);
    try {
      while (unwritten.length > 0) {
        const [name, part] = [OVERFLOW + randomUUID(), unwritten.splice(-MOST_IN_ONE_WRITE)];
        this.#overflow.push(name);
        await this.#state.update(recordsIn(name), () => part);
      }
      await this.#state.update(HEAD, () => ({ ...head, overflow: this.#overflow.slice(outdated), records }));
    } catch (error) {
      this.#sinceOverflow = undefined;
      throw error;
    }
    this.#saved = saved;
    const pace = startPace();
    for (const name of this.#overflow.splice(0, outdated)) {
      await this.#state.remove(name);
      if (pace.due()) await pace.rest();
    }
  }

  #afterLargeSave(): void {
    this.#restsUntil.save = performance.now() + SECOND;
    if (performance.now() < this.#restsUntil.spill) this.saveSoon();
    else if (!this.#isSpilling) void this.#spill();
  }

  /** One shard a turn, so that a save never waits for more. */
  async #spill(): Promise<void> {
    this.#isSpilling = true;
    for (const name of new Set([...this.#saved.keys()].map(shardOf))) {
      if (this.#isClosed || this.#saved.size <= MOST_IN_HEAD) break;
      await this.#attempt("spill", () => this.#spillInto(name));
      if (this.problem) break;
    }
    this.#isSpilling = false;
    this.#restsUntil.spill = performance.now() + SPILL_REST;
    this.saveSoon();
  }

  async #spillInto(name: string): Promise<void> {
    const moved = [...this.#saved].filter(([key]) => shardOf(key) === name);
    await this.#state.update(recordsIn(name), (old) => [...new Map([...old, ...moved])].filter(([, record]) => record));
    for (const [key, record] of moved) {
      this.#saved.delete(key);
      if (this.#recent.get(key) === record) this.#recent.delete(key);
    }
  }

  #attempt(kind: Write, write: () => Promise<void>): Promise<void> {
    return this.#inTurn(async () => {
      await write();
      this.#problems[kind] = undefined;
    }).catch((error) => {
      const problem = `${messageOf(error).replace(/\.$/, "")}. Alerts still go out, but a restart may repeat them.`;
      if (!Object.values(this.#problems).includes(problem)) this.#log.error(problem);
      this.#problems[kind] = problem;
      this.saveSoon();
    });
  }
}
