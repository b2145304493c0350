import type { LedgerFile } from "../ledger/discover.ts";
import type { Entry, Key } from "../ledger/entry.ts";
import { signalHash } from "../ledger/identity.ts";
import type { JsonlOptions } from "../ledger/jsonl/store.ts";
import type { Change } from "../ledger/store.ts";
import type { Cache } from "../state/cache.ts";
import type { Clock } from "../text/time.ts";
import { patternOf } from "../themes/pattern.ts";
import { KeepingStore } from "./keeping-store.ts";
import type { MajorCopies } from "./major-copies.ts";
import { type Identity, mayBeOwnedBy } from "./ownership.ts";
import { shownSummary } from "./signal.ts";

/** An open entry that may be the agent's, in numbers alone. */
export interface Indexed {
  key: Key;
  /** The hashes of its signal, and of all the signals that merge with it by themselves. */
  signal: number;
  pattern: number;
  /** 1 if it is major or has an owner that could make it so. */
  mayBeMajor: number;
  time: number;
}

/** A saved index starts with how many numbers it has, and how many open entries: -1 if none at all is the agent's. */
const HEADER = 2;
const COLUMNS = 5;
/** Fewer lines, with fewer new signals to mask, are read as quickly as an index is saved. */
const FEWEST_SAVED = { lines: 150, signals: 10 };

/** The hash that a signal shares with those that merge with it by themselves. */
export const patternHash = ({ kind, summary }: Pick<Entry, "kind" | "summary">): number =>
  signalHash(kind, patternOf(summary) ?? summary);

/**
 * A ledger for a process that needs only a few of one agent's entries. It indexes the agent's open ones, and reports
 * those that it is asked to `show`. The index is cached, so the next process reads only what has been appended.
 */
export class IndexedStore extends KeepingStore {
  /** Whether any entry, open or not, may be the agent's. */
  hasAny = false;
  readonly #file: LedgerFile;
  readonly #agent: Identity;
  readonly #cache: Cache;
  readonly #open = new Map<Key, Indexed>();
  /** The lines whose places are saved: the agent's, and those that may have copies, which must not seem dropped. */
  readonly #saved: Key[] = [];
  #resumed: Iterable<Key> = [];
  /** The low 32 bits of the other lines' keys: those that this process has read, and those before the bookmark. */
  readonly #unsaved: number[] = [];
  #unread = new Int32Array(0);
  readonly #hashes = new Map<number, Pick<Indexed, "signal" | "pattern">>();
  #report: (change: Change) => void = () => {};

  constructor(
    file: LedgerFile,
    copies: MajorCopies,
    clock: Clock,
    options: JsonlOptions,
    agent: Identity,
    cache: Cache,
  ) {
    super(file, copies, clock, options);
    [this.#file, this.#agent, this.#cache] = [file, agent, cache];
  }

  get open(): Iterable<Indexed> {
    return this.#open.values();
  }

  override async follow(listener: (change: Change) => void): Promise<void> {
    this.#report = listener;
    this.#load();
    await super.follow((change) => this.#take(change));
    if (this.#mayRepeatUnread()) {
      this.#unread = new Int32Array(0);
      this.distrust();
    }
    await this.refresh();
  }

  keysOf(patterns: ReadonlySet<number>): Key[] {
    const keys: Key[] = [];
    for (const { key, pattern } of this.#open.values()) if (patterns.has(pattern)) keys.push(key);
    return keys;
  }

  async show(keys: readonly Key[]): Promise<void> {
    if (keys.length === 0) return;
    const lines = await this.read(keys);
    this.#report({ put: lines.map(({ entry }) => entry), gone: [], arrival: "history" });
  }

  save(): void {
    const linesRead = this.#saved.length + this.#unsaved.length;
    const isWorthIt = linesRead >= FEWEST_SAVED.lines || this.#hashes.size >= FEWEST_SAVED.signals;
    const bookmark = isWorthIt && this.bookmark([...this.#resumed, ...this.#saved]);
    if (!bookmark) return;
    const numbers = new Float64Array(HEADER + COLUMNS * this.#open.size + bookmark.length);
    let at = 0;
    numbers[at++] = numbers.length;
    numbers[at++] = this.hasAny ? this.#open.size : -1;
    for (const { key, signal, pattern, mayBeMajor, time } of this.#open.values()) {
      numbers.set([key, signal, pattern, mayBeMajor, time], at);
      at += COLUMNS;
    }
    numbers.set(bookmark, at);
    const parts = [numbers, this.#unread, Int32Array.from(this.#unsaved)];
    const bytes = parts.map(({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength));
    this.#cache.write(this.#cacheKey, Buffer.concat(bytes));
  }

  get #cacheKey(): string {
    return JSON.stringify([this.#agent.name, this.#file]);
  }

  #load(): void {
    const bytes = this.#cache.read(this.#cacheKey);
    if (!bytes) return;
    const { buffer } = new Uint8Array(bytes);
    const numbers = new Float64Array(buffer, 0, new Float64Array(buffer, 0, 1)[0]);
    const number = (at: number) => numbers[at] as number;
    const end = HEADER + COLUMNS * Math.max(0, number(1));
    const keys = this.resume(numbers.subarray(end));
    if (!keys) return;
    this.hasAny = number(1) >= 0;
    this.#unread = new Int32Array(buffer, numbers.byteLength);
    this.#resumed = keys;
    for (let at = HEADER; at < end; at += COLUMNS) {
      const [key, signal, pattern] = [number(at), number(at + 1), number(at + 2)];
      this.#open.set(key, { key, signal, pattern, mayBeMajor: number(at + 3), time: number(at + 4) });
    }
  }

  /** A line that equals an earlier one, or has its `entry_id`, gets its right key only once that one has been read. */
  #mayRepeatUnread(): boolean {
    const unread = this.#unread;
    if (unread.length === 0) return false;
    const read = this.#saved.map((key) => key | 0).concat(this.#unsaved);
    // The search that is built in is the quicker by far, but takes a pass for each line.
    if (read.length < FEWEST_SAVED.lines) return read.some((bits) => unread.includes(bits));
    const all = new Set(read);
    return unread.some((bits) => all.has(bits));
  }

  #take({ put, gone, arrival }: Change): void {
    const dropped: Entry[] = [];
    for (const key of gone) this.#open.delete(key);
    for (const entry of put) {
      this.#open.delete(entry.key);
      const mayBeOwn = this.#mayBeOwn(entry);
      if (mayBeOwn || entry.line !== "") this.#saved.push(entry.key);
      else this.#unsaved.push(entry.key | 0);
      if (!mayBeOwn) continue;
      this.hasAny = true;
      if (entry.isDropped) dropped.push(entry);
      else if (!entry.stamp) this.#open.set(entry.key, this.#indexed(entry));
    }
    this.#report({ put: dropped, gone, arrival });
  }

  #mayBeOwn({ agent, repo, workspace }: Entry): boolean {
    const { name, role } = this.#file;
    const isAnonymous = agent === "" && role !== "other";
    return mayBeOwnedBy(this.#agent, { agent: agent || name, workspace: repo ? "" : workspace, isAnonymous });
  }

  #indexed({ key, kind, summary, signalHash: written, line, time }: Entry): Indexed {
    let hashes = this.#hashes.get(written);
    if (!hashes) {
      const shown = shownSummary(summary);
      hashes = { signal: signalHash(kind, shown), pattern: patternHash({ kind, summary: shown }) };
      this.#hashes.set(written, hashes);
    }
    return { key, signal: hashes.signal, pattern: hashes.pattern, mayBeMajor: Number(line !== ""), time };
  }
}
