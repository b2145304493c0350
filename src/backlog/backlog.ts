import { messageOf } from "../errors.ts";
import type { Entry, Key } from "../ledger/entry.ts";
import { KeyIndex, NO_ROW } from "../ledger/key-index.ts";
import type { Arrival, Change, Ledger } from "../ledger/store.ts";
import type { Log } from "../log.ts";
import { mask } from "../text/secrets.ts";
import { type IsMajorOwner, Origins } from "./origins.ts";
import { type Order, worstFirst } from "./rank.ts";
import type { Occurrence, Signal, Subject } from "./signal.ts";
import { Signals } from "./signals.ts";
import { Standings } from "./standings.ts";
import { EntryTable } from "./table.ts";

/** What one change to a ledger did. The backlog already shows it when listeners hear. */
export interface BacklogChange {
  ledger: Ledger;
  arrival: Arrival;
  entries: ChangedEntry[];
  /** Every signal that changed in any way, also by losing entries. */
  touched: Set<Subject>;
}

/** A class for the same reason as `ParsedEntry`, which it would otherwise keep alive. */
export class ChangedEntry {
  readonly type: "recorded" | "resolved" | "reopened";
  readonly occurrence: Occurrence;
  /** As written: mask its text before showing or sending it. */
  readonly entry: Entry;

  constructor(type: ChangedEntry["type"], occurrence: Occurrence, entry: Entry) {
    this.type = type;
    this.occurrence = occurrence;
    this.entry = entry;
  }
}

const FEW_ENTRIES = 100;

interface Followed {
  index: KeyIndex;
  origins: Origins;
}

/** Folds the changes of any number of ledgers into signals. Read it through a `View`. */
export class Backlog {
  readonly table = new EntryTable();
  readonly signals = new Signals();
  readonly standings = new Standings(this.ordering(worstFirst), () => this.signals.all.values());
  ledgers: readonly Ledger[] = [];
  readonly #followed = new Map<Ledger, Followed>();
  readonly #listeners = new Set<(change: BacklogChange) => void>();
  readonly #isMajorOwner: IsMajorOwner;
  readonly #log: Log;
  #isMuted: (subject: Subject) => boolean = () => false;

  constructor(isMajorOwner: IsMajorOwner, log: Log) {
    this.#isMajorOwner = isMajorOwner;
    this.#log = log;
  }

  /** Settles once all that the ledger holds is folded in, as `firstArrival`. */
  async follow(ledger: Ledger, firstArrival: Arrival = "history"): Promise<void> {
    this.#followed.set(ledger, {
      index: new KeyIndex(this.table.keys),
      origins: new Origins(ledger, this.#isMajorOwner),
    });
    this.ledgers = [...this.#followed.keys()];
    let isFirst = true;
    await ledger.store.follow((change) => this.#fold(ledger, isFirst ? { ...change, arrival: firstArrival } : change));
    isFirst = false;
  }

  unfollow(ledger: Ledger): void {
    const rows = this.#followed.get(ledger)?.index.rows() ?? [];
    this.#fold(ledger, { put: [], gone: rows.map((row) => this.table.keys[row] as Key), arrival: "history" });
    this.#followed.delete(ledger);
    this.ledgers = [...this.#followed.keys()];
  }

  /** A listener that throws harms nothing else. Returns the function that unsubscribes it. */
  onChange(listener: (change: BacklogChange) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** The row of an entry, or `NO_ROW`. */
  rowOf(ledger: Ledger, key: Key): number {
    return this.#followed.get(ledger)?.index.rowOf(key) ?? NO_ROW;
  }

  /** Settles an order's ties, so that it is total: the signal with the later line comes first. */
  ordering(order: Order<Signal>): Order<Signal> {
    return (a, b) => order(a, b) || this.table.compareAge(b.newestRow, a.newestRow);
  }

  /** Returns the signals that this mutes or unmutes. */
  setMuted(isMuted: (subject: Subject) => boolean): Subject[] {
    this.#isMuted = isMuted;
    const changed = [...this.signals.all.values()].filter(({ subject }) => subject.muted !== isMuted(subject));
    for (const signal of changed) {
      this.standings.count(signal, -1);
      signal.subject.muted = !signal.subject.muted;
      this.standings.count(signal, 1);
    }
    this.standings.reconsider();
    return changed.map(({ subject }) => subject);
  }

  /** Applies a change in which owners make an entry major. */
  regrade(): void {
    const changed = [...this.#followed.values()].filter(({ origins }) => origins.regrade());
    if (changed.length > 0) this.#retally(new Set(this.signals.all.keys()));
  }

  #fold(ledger: Ledger, { put, gone, arrival }: Change): void {
    const followed = this.#followed.get(ledger);
    if (!followed) return;
    const { table } = this;
    const change: BacklogChange = { ledger, arrival, entries: [], touched: new Set() };
    const stale = new Set<Subject>();
    // Details that come in bulk are read back when someone asks: most never are, and holding each would tax the collector.
    const keepsDetails = arrival === "live" && put.length <= FEW_ENTRIES;

    for (const entry of put) {
      let row = followed.index.rowOf(entry.key);
      const isNew = row === NO_ROW;
      const wasResolved = !isNew && table.resolutions[row] !== undefined;
      const previous = isNew ? undefined : (table.subjects[row] as Subject);
      if (isNew) row = table.vacantRow();
      const signal = this.signals.withHash(entry.signalHash) ?? this.#signalFor(entry);
      const { subject } = signal;
      table.write(row, entry, followed.origins.of(entry), subject);
      if (isNew) followed.index.add(row);
      if (previous) stale.add(previous);
      if (previous?.latest.row === row) previous.latest.row = NO_ROW;
      if (previous !== subject) this.#add(signal, row);
      if (keepsDetails && signal.newestRow === row)
        subject.latest = { row, detail: entry.detail, searchText: undefined };

      if (this.#listeners.size === 0) continue;
      change.touched.add(subject);
      if (!isNew && wasResolved === (entry.stamp !== undefined)) continue;
      const type = isNew ? "recorded" : wasResolved ? "reopened" : "resolved";
      change.entries.push(new ChangedEntry(type, table.occurrence(row), entry));
    }

    for (const key of gone) {
      const row = followed.index.rowOf(key);
      if (row === NO_ROW) continue;
      const subject = table.subjects[row] as Subject;
      stale.add(subject);
      if (subject.latest.row === row) subject.latest.row = NO_ROW;
      followed.index.delete(key);
      table.vacate(row);
    }

    this.#retally(stale);
    for (const subject of stale) change.touched.add(subject);
    if (change.touched.size > 0) this.#publish(change);
  }

  #signalFor({ kind, summary: written }: Entry): Signal {
    const summary = mask(written);
    const known = summary === written ? undefined : this.signals.named(kind, summary);
    if (known) return known;
    const subject = this.signals.newSubject(kind, summary);
    subject.muted = this.#isMuted(subject);
    const signal = this.table.signalOf(subject, []);
    this.signals.set(signal);
    return signal;
  }

  #add(signal: Signal, row: number): void {
    this.standings.count(signal, -1);
    this.table.tally(signal, row);
    this.standings.count(signal, 1);
    this.standings.raise(signal);
  }

  /** Counts these signals afresh, since a count can't be taken back entry by entry. */
  #retally(subjects: Set<Subject>): void {
    for (const subject of subjects) {
      const old = this.signals.all.get(subject) as Signal;
      const signal = this.table.signalOf(
        subject,
        old.rows.filter((row) => this.table.subjects[row] === subject),
      );
      this.standings.count(old, -1);
      this.standings.count(signal, 1);
      if (signal.rows.length > 0) this.signals.set(signal);
      else this.signals.delete(subject);
      this.standings.reconsider();
    }
  }

  #publish(change: BacklogChange): void {
    for (const listener of this.#listeners) {
      try {
        listener(change);
      } catch (error) {
        this.#log.error(`A listener to the backlog failed: ${messageOf(error)}`);
      }
    }
  }
}
