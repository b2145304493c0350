import type { Backlog } from "../backlog/backlog.ts";
import type { Signal, Subject } from "../backlog/signal.ts";
import { compareAge, signalOf } from "../backlog/tally.ts";
import { View } from "../backlog/view.ts";
import type { History } from "../history/history.ts";
import { signalHash } from "../ledger/identity.ts";
import { DECIDED, type Decided } from "./decided.ts";
import { Leaders } from "./leaders.ts";
import { patternOf } from "./pattern.ts";

const WORST = 10;

/** A hash, since most patterns belong to one signal and are as long as its summary. */
function keyOf({ kind, summary }: Subject): number | undefined {
  const pattern = patternOf(summary);
  return pattern === undefined ? undefined : signalHash(kind, pattern);
}

/** What merges and decisions say of where a signal belongs. */
export interface DecidedAbout {
  /** Those that are merged with it, and then those that a decision found in its theme. */
  mates: readonly Subject[];
  /** Those that were split from its theme. */
  lost: Subject[];
  isSplit: boolean;
  /** A decision fixed its theme's id. */
  isAnchored: boolean;
}

/**
 * Which signals are known to be one problem, because someone said so or because their summaries have one pattern. It
 * needs no grouping, so it always answers at once. It does no work until it is first asked.
 */
export class Merges {
  readonly #backlog: Backlog;
  readonly #history: History;
  readonly #whole: View;
  #byPattern: Map<number, Set<Subject>> | undefined;
  /** Most changes only add an entry to a signal, whose pattern need not be found again. */
  readonly #filed = new WeakSet<Subject>();
  /** The sets of two or more. */
  #sets = new Map<Subject, Subject[]>();
  #areOutdated = true;
  #seen: { decided: Decided; count: number } | undefined;
  #version = 0;
  /** Each set as one signal, for the whole backlog. */
  readonly #asOne = new WeakMap<readonly Subject[], Signal | undefined>();
  readonly #worst: Leaders<Subject, Signal>;

  constructor(backlog: Backlog, history: History) {
    [this.#backlog, this.#history, this.#whole] = [backlog, history, new View(backlog)];
    this.#worst = new Leaders(
      WORST,
      this.#whole.order(),
      () => backlog.signals.all.keys(),
      (subject) => this.#rowOf(this.#whole, subject),
    );
  }

  get decided(): Decided {
    return this.#history.fold(DECIDED);
  }

  /** Changes whenever a decision does, or a set does in any way but by gaining a new signal. */
  get version(): number {
    this.#current();
    return this.#version;
  }

  /** The signal and all that are merged with it, in any view and in no order. */
  setOf(subject: Subject): readonly Subject[] {
    return this.#current().get(subject) ?? [subject];
  }

  /** The signals that `decidedAbout` has anything to say of. */
  concerned(): Subject[] {
    const { splits, lost, anchorsOf } = this.decided;
    return [...this.#current().keys(), ...this.#subjects([...splits.keys(), ...lost.keys(), ...anchorsOf.keys()])];
  }

  decidedAbout(subject: Subject): DecidedAbout {
    const { splits, lost, anchorsOf } = this.decided;
    const set = this.setOf(subject);
    const anchored = anchorsOf.get(subject.id)?.flatMap(({ signals }) => [...signals]) ?? [];
    return {
      mates: anchored.length > 0 ? set.concat(this.#subjects(anchored)) : set,
      lost: this.#subjects(lost.get(subject.id) ?? []),
      isSplit: splits.has(subject.id),
      isAnchored: anchored.length > 0,
    };
  }

  /** The same as if no agent had merged anything, for whatever an agent must not be able to silence. */
  setByOperatorsOf(subject: Subject): readonly Subject[] {
    const set = this.setOf(subject);
    const { merged, mergedByOperators } = this.decided;
    // A set that only a pattern made is the same either way, and may be large.
    return merged.size > 0 && set.some(({ id }) => merged.has(id)) ? this.#connected(subject, mergedByOperators) : set;
  }

  /** These signals and those in view that are merged with them. */
  withMerged(view: View, signals: readonly Signal[]): Signal[] {
    const subjects = new Set<Subject>();
    for (const { subject } of signals)
      if (!subjects.has(subject)) for (const one of this.setOf(subject)) subjects.add(one);
    return view.of(subjects);
  }

  /**
   * A signal's merged set as one signal, with the entries in view of all that are not muted. It has the subject of the
   * one with most open entries. Undefined if there are none.
   */
  asOne(view: View, subject: Subject): Signal | undefined {
    const set = this.setOf(subject);
    if (set.length === 1) return subject.muted ? undefined : view.of(set)[0];
    if (view.isWhole && this.#asOne.has(set)) return this.#asOne.get(set);
    const signals = view.of(set).filter((signal) => !signal.subject.muted);
    const lead = signals.reduce<Signal | undefined>((a, b) => (a && leads(a, b) ? a : b), undefined);
    const entries = signals.flatMap((signal) => signal.entries);
    const one = lead && signalOf(lead.subject, entries);
    if (one) one.regressed ||= signals.some(({ regressed }) => regressed);
    if (view.isWhole) this.#asOne.set(set, one);
    return one;
  }

  /** One row for each merged set that these signals of the view are in, if it is open and not muted. */
  rows(view: View, signals: Iterable<Signal>): Signal[] {
    const sets = this.#current();
    const [lone, firsts] = [[] as Signal[], new Set<Subject>()];
    for (const signal of signals) {
      const first = sets.get(signal.subject)?.[0];
      if (first) firsts.add(first);
      else if (signal.open && !signal.subject.muted) lone.push(signal);
    }
    return [...lone, ...[...firsts].flatMap((subject) => this.#rowOf(view, subject) ?? [])];
  }

  /** The ten worst rows. */
  worst(view: View): Signal[] {
    this.#current();
    return view.isWhole ? this.#worst.get() : view.worst(this.rows(view, view.signals()), WORST);
  }

  /** Call when these signals changed in a way that the backlog does not publish. */
  changed(subjects: Iterable<Subject>): void {
    if (!this.#byPattern) return;
    for (const subject of subjects) {
      this.#file(subject, this.#byPattern);
      const set = this.#sets.get(subject);
      if (set) this.#asOne.delete(set);
      this.#worst.changed(set?.[0] ?? subject);
    }
  }

  /** A set's row goes by its first member. */
  #rowOf(view: View, subject: Subject): Signal | undefined {
    const set = this.#sets.get(subject);
    if (set && set[0] !== subject) return undefined;
    const row = set || !view.isWhole ? this.asOne(view, subject) : this.#backlog.signals.all.get(subject);
    return row?.open && !row.subject.muted ? row : undefined;
  }

  /** Notes a signal that has come or gone. */
  #file(subject: Subject, byPattern: Map<number, Set<Subject>>): void {
    const { merged, splits } = this.decided;
    const isThere = this.#backlog.signals.all.has(subject);
    const set = this.#sets.get(subject);
    if (isThere && this.#filed.has(subject)) return;
    if (isThere) this.#filed.add(subject);
    if (set || merged.has(subject.id)) this.#areOutdated = true;
    const key = keyOf(subject);
    if (key === undefined) return;
    const alike = byPattern.get(key) ?? new Set();
    if (!isThere) return void (alike.delete(subject) && alike.size === 0 && byPattern.delete(key));
    if (alike.has(subject)) return;
    const [mate] = alike;
    byPattern.set(key, alike.add(subject));
    if (!mate || this.#areOutdated) return;
    if (splits.has(mate.id) || splits.has(subject.id)) this.#areOutdated = true;
    else {
      const joined = this.#sets.get(mate) ?? [mate];
      joined.push(subject);
      this.#sets.set(mate, joined).set(subject, joined);
    }
  }

  #current(): Map<Subject, Subject[]> {
    const { decided } = this;
    if (!this.#areOutdated && this.#seen?.decided === decided && this.#seen.count === decided.count) return this.#sets;
    if (!this.#byPattern) {
      this.#byPattern = new Map();
      this.changed(this.#backlog.signals.all.keys());
      this.#backlog.onChange(({ touched }) => this.changed(touched));
    }
    const sets = new Map<Subject, Subject[]>();
    const named = this.#subjects([...decided.merged.keys()]);
    for (const subjects of [named, ...[...this.#byPattern.values()].filter(({ size }) => size > 1)]) {
      for (const subject of subjects) {
        const set = sets.has(subject) ? [] : this.#connected(subject, decided.merged);
        if (set.length > 1) for (const member of set) sets.set(member, set);
      }
    }
    this.#seen = { decided, count: decided.count };
    this.#version++;
    for (const subject of [...this.#sets.keys(), ...sets.keys()]) this.#worst.changed(subject);
    [this.#sets, this.#areOutdated] = [sets, false];
    return sets;
  }

  /** All that can be reached from a signal by these merges and by patterns. A split takes a signal out of its pattern. */
  #connected(start: Subject, merged: Decided["merged"]): Subject[] {
    const { splits } = this.decided;
    const found = new Set([start]);
    const followed = new Set<unknown>([undefined]);
    for (const subject of found) {
      const named = merged.get(subject.id);
      const alike = splits.has(subject.id) ? undefined : this.#byPattern?.get(keyOf(subject) ?? Number.NaN);
      if (!followed.has(named)) for (const other of this.#subjects([...(named ?? [])])) found.add(other);
      if (!followed.has(alike)) for (const other of alike ?? []) if (!splits.has(other.id)) found.add(other);
      followed.add(named).add(alike);
    }
    return [...found];
  }

  #subjects(ids: readonly string[]): Subject[] {
    return ids.flatMap((id) => this.#backlog.signals.withFullId(id)?.subject ?? []);
  }
}

/** Of equals the older leads, so that a row keeps its id while its set grows. */
const leads = (a: Signal, b: Signal) =>
  (Number(a.open) - Number(b.open) || a.count - b.count || compareAge(b.newest, a.newest)) > 0;
