import { amenderFor } from "../ledger/amend.ts";
import type { LedgerFile } from "../ledger/discover.ts";
import type { Entry, Key, Stamp } from "../ledger/entry.ts";
import { hasId } from "../ledger/identity.ts";
import { type JsonlOptions, JsonlStore } from "../ledger/jsonl/store.ts";
import { parseLine } from "../ledger/parse.ts";
import type { Change, Edit, Store, StoredLine } from "../ledger/store.ts";
import { type Clock, DAY, NO_TIME, parseTime } from "../text/time.ts";
import type { BacklogChange } from "./backlog.ts";
import type { Copy, Keys } from "./copy-table.ts";
import type { MajorCopies } from "./major-copies.ts";

/** For how long a dropped major can be reopened. */
const KEEP_RESOLVED_MS = 30 * DAY;

function entryOf({ key, text }: Copy): Entry | undefined {
  const entry = parseLine(text);
  return typeof entry === "string" ? undefined : Object.assign(entry, { key, isDropped: true });
}

/** A ledger file, together with our copies of the open majors that it has dropped. */
export class KeepingStore extends JsonlStore {
  readonly #file: LedgerFile;
  readonly #copies: MajorCopies;
  readonly #clock: Clock;
  /** The copies that stand in for their lines, as they were last reported. */
  readonly #shown = new Map<Key, Copy>();
  #report: (change: Change) => void = () => {};
  #unregister: (() => void) | undefined;
  #unsubscribe: (() => void) | undefined;
  #stamping: Promise<unknown> = Promise.resolve();

  constructor(file: LedgerFile, copies: MajorCopies, clock: Clock, options: JsonlOptions) {
    super(file.location, options);
    [this.#file, this.#copies, this.#clock] = [file, copies, clock];
  }

  override async follow(listener: (change: Change) => void): Promise<void> {
    this.#report = listener;
    // This comes first, so that the majors of a ledger that a running server finds are copied as they are read.
    this.#unregister = this.#copies.register(this.#file, () => this.#showCopies());
    await super.follow((change) => this.#onLedgerChange(change));
    this.#showCopies();
  }

  override async read(keys: readonly Key[]): Promise<StoredLine[]> {
    const lines = await super.read(keys.filter((key) => !this.#shown.has(key)));
    if (this.#shown.size === 0) return lines;
    const byKey = new Map(lines.map((line) => [line.entry.key, line]));
    return keys.flatMap((key) => {
      const copy = this.#shown.get(key);
      return copy ? { entry: entryOf(copy) as Entry, text: copy.text } : (byKey.get(key) ?? []);
    });
  }

  override async amend(edits: readonly Edit[]): Promise<Key[]> {
    const changed = await super.amend(edits);
    const amended = new Map<Key, Copy>();
    for (const { keys, amendment } of edits) {
      const amend = amenderFor(amendment);
      // The copy of a line that is still there has only its link to catch up on.
      for (const stored of this.#copies.table.get(this.path, keys)) {
        const copy = amended.get(stored.key) ?? stored;
        const text = amend(Buffer.from(copy.text))?.toString();
        if (text) amended.set(copy.key, { ...copy, text });
      }
    }
    await this.#copies.write(this.path, [...amended.values()]);
    if (amended.size > 0) this.#showCopies();
    return [...new Set([...changed, ...amended.keys()])];
  }

  override async close(): Promise<void> {
    this.#unregister?.();
    this.#unsubscribe?.();
    await this.#stamping;
    await super.close();
    await this.#copies.settled();
  }

  get #own(): Keys {
    return this.#copies.table.keysOf(this.path);
  }

  #discard(keys: Key[]): void {
    this.#copies.write(this.path, [], keys).catch(() => {});
  }

  #onLedgerChange({ put, gone, arrival }: Change): void {
    const own = this.#own;
    const needless: Key[] = [];
    const replaced: Key[] = [];
    for (const entry of own.size > 0 ? put : []) {
      if (!own.has(entry.key)) continue;
      this.#shown.delete(entry.key);
      const copy = this.#copies.table.held(this.path, entry.key);
      // With no time or id, a line that looks like one we resolved may be the problem happening again.
      const isRepeat = entry.time === NO_TIME && !hasId(entry) && copy && entryOf(copy)?.stamp !== undefined;
      if (isRepeat) replaced.push(entry.key);
      if (entry.stamp || isRepeat) needless.push(entry.key);
      else if (copy) entry.stamp = this.#stampFrom(copy, this);
    }
    this.#discard(needless);
    if (replaced.length > 0) this.#report({ put: [], gone: replaced, arrival });
    const dropped = gone.filter((key) => own.has(key));
    this.#report({ put, gone: gone.filter((key) => !own.has(key)), arrival });
    if (dropped.length > 0) this.#showCopies(dropped);
  }

  /** A line that comes back gets the stamp that its copy got while it was away. If that fails, the copy holds it. */
  #stampFrom(copy: Copy, store: Store): Stamp | undefined {
    const stamp = entryOf(copy)?.stamp;
    const stamping = stamp && store.amend([{ keys: [copy.key], amendment: { type: "resolve", stamp } }]);
    if (stamping) this.#stamping = Promise.allSettled([this.#stamping, stamping]);
    return stamp;
  }

  /** Reports the copies whose lines are not in the file. The backlog still has the lines that have `justLeft`. */
  #showCopies(justLeft: Key[] = []): void {
    // Until the first reading has ended, a line that is missing may be yet to come.
    if (this.arrival !== "live") return;
    const shown = this.#shown;
    const put: Entry[] = [];
    const needless: Key[] = [];
    const dropped: Key[] = [];
    this.#own.forEach((_, key) => {
      if (!this.has(key)) dropped.push(key);
    });
    for (const copy of this.#copies.get(this.path, dropped)) {
      if (shown.get(copy.key)?.text === copy.text) continue;
      const entry = entryOf(copy);
      const isExpired = entry?.stamp && this.#clock() - parseTime(entry.stamp.at) > KEEP_RESOLVED_MS;
      if (!entry || isExpired || this.#isElsewhere(entry)) needless.push(copy.key);
      else {
        put.push(entry);
        shown.set(copy.key, copy);
      }
    }
    this.#discard(needless);
    const gone = [...new Set([...justLeft, ...shown.keys()])].filter((key) => !this.#own.has(key));
    for (const key of gone) shown.delete(key);
    if (shown.size > 0) this.#unsubscribe ??= this.#copies.backlog.onChange((change) => this.#onBacklogChange(change));
    if (put.length + gone.length > 0) this.#report({ put, gone, arrival: this.arrival });
  }

  /** A rotated or moved file may be followed under its new name, and its lines must not count twice. */
  #isElsewhere({ key, time }: Entry): boolean {
    const { backlog } = this.#copies;
    return backlog.ledgers.some((ledger) => {
      const other = ledger.store === this ? undefined : backlog.occurrence(ledger, key);
      return other?.time === time && !other.origin.isDropped;
    });
  }

  #onBacklogChange({ ledger, entries }: BacklogChange): void {
    const back = entries.flatMap(({ entry }) => (ledger.store !== this && this.#shown.get(entry.key)) || []);
    const needless = back.filter((copy) => this.#isElsewhere(entryOf(copy) as Entry));
    if (needless.length === 0) return;
    for (const copy of needless) this.#stampFrom(copy, ledger.store);
    this.#discard(needless.map(({ key }) => key));
    this.#showCopies();
  }
}
