import type { Key, Kind } from "../ledger/entry.ts";
import type { Ledger, StoredLine } from "../ledger/store.ts";
import { listUnder } from "../maps.ts";
import { pacedBatches } from "../pace.ts";
import type { Backlog } from "./backlog.ts";
import { LiveOverview, type Overview } from "./overview.ts";
import { firstOf, type Order, SORTS, type Sort } from "./rank.ts";
import { type LatestDetail, type Occurrence, type Origin, type Signal, type Subject, shownSummary } from "./signal.ts";
import { signalOf, withoutHistory } from "./tally.ts";

/** Which entries are in view. */
export type Scope = (origin: Origin) => boolean;

/**
 * The backlog as one caller may see it. Entries out of scope are in no count, detail or resolve. Its signals are
 * the backlog's own and change with it, so take what you need from them before you wait.
 */
export class View {
  readonly backlog: Backlog;
  readonly #scope: Scope | undefined;
  /** Whether the caller is kept from other entries, and has not only filtered them out. */
  readonly #isConfined: boolean;

  constructor(backlog: Backlog, scope?: Scope, isConfined = scope !== undefined) {
    this.#isConfined = isConfined;
    this.backlog = backlog;
    this.#scope = scope;
  }

  narrow(scope: Scope): View {
    const outer = this.#scope;
    return new View(this.backlog, outer ? (origin) => outer(origin) && scope(origin) : scope, this.#isConfined);
  }

  /** Open and resolved, in no order. A `where` sees only the subject, and saves counting those it refuses. */
  signals(where?: (subject: Subject) => boolean): Signal[] {
    const all = [...this.backlog.signals.all.values()];
    return this.#inScope(where ? all.filter(({ subject }) => where(subject)) : all);
  }

  /** Whether every entry is in view. */
  get isWhole(): boolean {
    return this.#scope === undefined;
  }

  /** The signals of these subjects as they are now, without any that has gone or is out of view. */
  of(subjects: Iterable<Subject>): Signal[] {
    const signals = Array.from(subjects, (subject) => this.backlog.signals.all.get(subject));
    return this.#inScope(signals.filter((signal) => signal !== undefined));
  }

  /** Every signal whose id starts like this. */
  withId(prefix: string): Signal[] {
    return this.#inScope(this.backlog.signals.withId(prefix));
  }

  /** The signal with exactly this summary. */
  named(kind: Kind, summary: string): Signal | undefined {
    const signal = this.backlog.signals.named(kind, shownSummary(summary.trim()));
    return signal && this.#inScope([signal])[0];
  }

  shortId(signal: Signal): string {
    return this.backlog.signals.shortId(signal.subject.id);
  }

  order(sort: Sort = "severe"): Order<Signal> {
    return this.backlog.ordering(SORTS[sort]);
  }

  /** The `count` worst of these. */
  worst(signals: Iterable<Signal>, count: number): Signal[] {
    return firstOf(signals, count, this.order());
  }

  overview(): Overview {
    if (!this.#scope) return this.backlog.overview.get();
    const signals = this.signals();
    const overview = new LiveOverview();
    for (const signal of signals) overview.count(signal, 1);
    return overview.get();
  }

  /** All of a signal's entries that are in view, open or not, as they are now and in no order. */
  occurrences(signal: Signal): Occurrence[] {
    return signal.entries.flatMap(({ origin, key }) => this.backlog.occurrence(origin.ledger, key) ?? []);
  }

  /** The whole entries, unmasked, in the order asked for; one that has just gone is left out. */
  async read(occurrences: readonly Occurrence[]): Promise<(StoredLine & { occurrence: Occurrence })[]> {
    const found = new Map<Ledger, Map<Key, StoredLine>>();
    for (const [ledger, keys] of keysByLedger(occurrences)) {
      found.set(ledger, new Map((await ledger.store.read(keys)).map((line) => [line.entry.key, line])));
    }
    return occurrences.flatMap((occurrence) => {
      const line = found.get(occurrence.origin.ledger)?.get(occurrence.key);
      return line ? [{ ...line, occurrence }] : [];
    });
  }

  /** The unmasked details of these entries. One that has just gone has none. */
  async details(occurrences: readonly Occurrence[]): Promise<(string | undefined)[]> {
    const details = occurrences.map((one) => (one.subject.latest?.of === one ? one.subject.latest.detail : undefined));
    const read = new Map<Occurrence, string>();
    for await (const batch of pacedBatches(occurrences.filter((_, at) => details[at] === undefined))) {
      for (const { occurrence, entry } of await this.read(batch)) read.set(occurrence, entry.detail);
    }
    return occurrences.map((one, at) => details[at] ?? read.get(one));
  }

  /** Each signal's latest detail, unmasked, which stays in memory. `listedDetail` gives the form to show. */
  async latest(signals: readonly Signal[]): Promise<LatestDetail[]> {
    const newest = signals.map(({ newest }) => newest);
    return (await this.details(newest)).map((detail, at) => {
      const of = newest[at] as Occurrence;
      if (detail === undefined) return { of, detail: "" };
      if (of.subject.latest?.of !== of) of.subject.latest = { of, detail };
      return of.subject.latest;
    });
  }

  /** These signals as the entries in scope make them, without those that have none. */
  #inScope(signals: Signal[]): Signal[] {
    const scope = this.#scope;
    if (!scope) return signals;
    const known = scoped.get(scope) ?? new WeakMap();
    scoped.set(scope, known);
    const parts = signals.map((signal) => {
      const { subject, entries } = signal;
      if (known.get(signal)?.entries === entries.length) return known.get(signal)?.part;
      const own = entries.filter(({ origin }) => scope(origin));
      const part = own.length === entries.length ? signal : own.length > 0 ? signalOf(subject, own) : undefined;
      if (entries.length >= FEWEST_REMEMBERED) known.set(signal, { entries: entries.length, part });
      return part;
    });
    return parts.flatMap((part) => (part && this.#isConfined ? withoutHistory(part) : (part ?? [])));
  }
}

/** An agent asks at every turn, and most entries are in a few large signals, so its part of those is remembered. */
const scoped = new WeakMap<Scope, WeakMap<Signal, { entries: number; part: Signal | undefined }>>();
const FEWEST_REMEMBERED = 8;

export function keysByLedger(occurrences: readonly Occurrence[]): Map<Ledger, Key[]> {
  const grouped = new Map<Ledger, Key[]>();
  for (const { origin, key } of occurrences) listUnder(grouped, origin.ledger, key);
  return grouped;
}
