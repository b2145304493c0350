import { messageOf } from "../errors.ts";
import type { Entry, Key } from "../ledger/entry.ts";
import { signalHash } from "../ledger/identity.ts";
import type { Arrival, Change, Ledger } from "../ledger/store.ts";
import type { Log } from "../log.ts";
import type { Clock } from "../text/time.ts";
import { Namesakes } from "./namesakes.ts";
import { type IsMajorOwner, Occurrences } from "./occurrences.ts";
import { LiveOverview } from "./overview.ts";
import type { Order } from "./rank.ts";
import { newSubject, type Occurrence, type Resolution, type Signal, type Subject, shownSummary } from "./signal.ts";
import { Signals } from "./signals.ts";
import { compareAge, setPastResolves, signalOf, tally } from "./tally.ts";

/** What one change to a ledger did. The backlog already shows it when listeners hear. */
export interface BacklogChange {
  ledger: Ledger;
  arrival: Arrival;
  entries: ChangedEntry[];
  /** Every signal that changed in any way, also by losing entries. */
  touched: Set<Subject>;
}

export interface ChangedEntry {
  type: "recorded" | "resolved" | "reopened";
  occurrence: Occurrence;
  /** As written: mask its text before showing or sending it. */
  entry: Entry;
}

/** What a filter or a list needs to ask of the themes. */
export interface ThemeLookups {
  regressed(view: object): Promise<Set<Subject>>;
  isBack(view: object, signal: Signal): boolean;
  named(view: object, id: string): Promise<(readonly Signal[])[]>;
}

const FEW_ENTRIES = 100;

/** Folds the changes of any number of ledgers into signals. Read it through a `View`. */
export class Backlog {
  readonly signals = new Signals();
  readonly #namesakes = new Namesakes();
  readonly overview = new LiveOverview();
  ledgers: readonly Ledger[] = [];
  /** The core sets it, since themes are built on the backlog. */
  themes: ThemeLookups | undefined;
  readonly #followed = new Map<Ledger, Occurrences>();
  readonly #listeners = new Set<(change: BacklogChange) => void>();
  readonly #isMajorOwner: IsMajorOwner;
  readonly #log: Log;
  readonly #clock: Clock;
  #isMuted: (subject: Subject) => boolean = () => false;
  #assignees: ReadonlyMap<string, string> = new Map();
  #pastResolves: ReadonlyMap<string, readonly Resolution[]> = new Map();

  constructor(isMajorOwner: IsMajorOwner, log: Log, clock: Clock = Date.now) {
    [this.#isMajorOwner, this.#log, this.#clock] = [isMajorOwner, log, clock];
  }

  /** Settles once all that the ledger holds is folded in, as `firstArrival`. */
  async follow(ledger: Ledger, firstArrival: Arrival = "history"): Promise<void> {
    this.#followed.set(ledger, new Occurrences(ledger, this.#isMajorOwner, this.#clock, this.#namesakes));
    this.ledgers = [...this.#followed.keys()];
    let isFirst = true;
    await ledger.store.follow((change) => this.#fold(ledger, isFirst ? { ...change, arrival: firstArrival } : change));
    isFirst = false;
  }

  unfollow(ledger: Ledger): void {
    this.#fold(ledger, { put: [], gone: this.occurrences(ledger).map(({ key }) => key), arrival: "history" });
    this.#followed.delete(ledger);
    this.ledgers = [...this.#followed.keys()];
  }

  /** A listener that throws harms nothing else. Returns the function that unsubscribes it. */
  onChange(listener: (change: BacklogChange) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** The entry with this key, as it is now. */
  occurrence(ledger: Ledger, key: Key): Occurrence | undefined {
    return this.#followed.get(ledger)?.get(key);
  }

  /** All the entries of a ledger, or of every ledger, in no order. */
  occurrences(ledger?: Ledger): Occurrence[] {
    const all: Occurrence[] = [];
    for (const one of ledger ? [ledger] : this.ledgers)
      this.#followed.get(one)?.forEach((entry) => void all.push(entry));
    return all;
  }

  /** Settles an order's ties, so that it is total: the signal with the later line comes first. */
  ordering(order: Order<Signal>): Order<Signal> {
    return (a, b) => order(a, b) || compareAge(b.newest, a.newest);
  }

  /** Returns the signals that this mutes or unmutes. */
  setMuted(isMuted: (subject: Subject) => boolean): Subject[] {
    this.#isMuted = isMuted;
    const changed = [...this.signals.all.values()].filter(({ subject }) => subject.muted !== isMuted(subject));
    for (const signal of changed) {
      this.overview.count(signal, -1);
      signal.subject.muted = !signal.subject.muted;
      this.overview.count(signal, 1);
    }
    return changed.map(({ subject }) => subject);
  }

  /** Takes the assignees by signal id, and returns the signals whose assignee changed, `among` those whose may have. */
  setAssignees(assignees: ReadonlyMap<string, string>, among: readonly Signal[]): Subject[] {
    this.#assignees = assignees;
    const changed = among.map(({ subject }) => subject).filter(({ id, assignee }) => assignee !== assignees.get(id));
    for (const subject of changed) subject.assignee = assignees.get(subject.id);
    return changed;
  }

  /**
   * Takes the history's resolves by signal id, so that a signal stays regressed once its resolved lines are gone.
   * Returns the signals whose resolves changed.
   */
  setPastResolves(resolves: ReadonlyMap<string, readonly Resolution[]>, among: readonly Signal[]): Subject[] {
    this.#pastResolves = resolves;
    const changed: Subject[] = [];
    for (const signal of among) {
      const past = resolves.get(signal.subject.id);
      if (past === signal.subject.pastResolves) continue;
      setPastResolves(signal, past);
      changed.push(signal.subject);
    }
    return changed;
  }

  /** Applies a change in which owners make an entry major. */
  regrade(): void {
    const changed = [...this.#followed.values()].filter((occurrences) => occurrences.regrade());
    if (changed.length > 0) this.#recount(new Set(this.signals.all.keys()));
  }

  #fold(ledger: Ledger, { put, gone, arrival }: Change): void {
    const occurrences = this.#followed.get(ledger);
    if (!occurrences) return;
    const change: BacklogChange = { ledger, arrival, entries: [], touched: new Set() };
    const stale = new Set<Subject>();
    // Most details are never asked for, so those that come in bulk are left in the store.
    const keepsDetails = arrival === "live" && put.length <= FEW_ENTRIES;

    for (const entry of put) {
      const previous = occurrences.get(entry.key);
      if (previous) stale.add(previous.subject);
      const { newest, subject, entries } = this.#add(occurrences, entry, arrival);
      const occurrence = entries[entries.length - 1] as Occurrence;
      if (keepsDetails && newest === occurrence) subject.latest = { of: newest, detail: entry.detail };

      if (this.#listeners.size === 0) continue;
      change.touched.add(subject);
      if (!previous) change.entries.push({ type: "recorded", occurrence, entry });
      else if (!previous.resolution !== !entry.stamp) {
        change.entries.push({ type: entry.stamp ? "resolved" : "reopened", occurrence, entry });
      }
    }
    for (const key of gone) {
      const subject = occurrences.get(key)?.subject;
      if (subject) stale.add(subject);
      occurrences.delete(key);
    }

    const { outdated } = this.#namesakes;
    for (const { subject, agents } of outdated.size > 0 ? this.signals.all.values() : []) {
      if ([...agents.keys()].some((label) => outdated.has(label))) stale.add(subject);
    }
    outdated.clear();

    this.#recount(stale);
    for (const subject of stale) change.touched.add(subject);
    if (change.touched.size > 0) this.#publish(change);
  }

  #add(occurrences: Occurrences, entry: Entry, arrival: Arrival): Signal {
    // A summary is mostly shown as it was written, and then its hash finds the signal with no masking.
    let signal = this.signals.withHash(entry.signalHash);
    const summary = signal?.subject.summary ?? shownSummary(entry.summary);
    const hash = signal || summary === entry.summary ? entry.signalHash : signalHash(entry.kind, summary);
    signal ??= this.signals.withHash(hash);
    if (signal) {
      this.overview.count(signal, -1);
      tally(signal, occurrences.put(entry, signal.subject, arrival));
    } else {
      const subject = newSubject(entry.kind, summary, hash);
      subject.muted = this.#isMuted(subject);
      subject.assignee = this.#assignees.get(subject.id);
      subject.pastResolves = this.#pastResolves.get(subject.id);
      signal = signalOf(subject, [occurrences.put(entry, subject, arrival)]);
      this.signals.set(signal, hash);
    }
    this.overview.count(signal, 1);
    return signal;
  }

  /** Counts these signals afresh, since a count can't be taken back entry by entry. */
  #recount(subjects: Set<Subject>): void {
    for (const subject of subjects) {
      const old = this.signals.all.get(subject) as Signal;
      const entries = old.entries.filter((entry) => this.occurrence(entry.origin.ledger, entry.key) === entry);
      this.overview.count(old, -1);
      if (entries.length === 0) this.signals.delete(subject);
      else {
        const signal = signalOf(subject, entries);
        this.overview.count(signal, 1);
        this.signals.set(signal);
      }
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
