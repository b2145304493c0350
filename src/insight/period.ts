import type { Signal } from "../backlog/signal.ts";
import { NO_TIME, SECOND } from "../text/time.ts";
import type { Theme } from "../themes/theme.ts";

/** From just after `from`, up to and including `to`. */
export interface Period {
  from: number;
  to: number;
}

/** All but `entries` count signals. */
export interface Totals {
  entries: number;
  new: number;
  regressed: number;
  resolved: number;
  /** From the first entry that a resolve covered, to that resolve; null if there was none. */
  median_seconds_to_resolve: number | null;
}

export const HAPPENINGS = ["new", "regressed", "resolved"] as const;
export type Happening = (typeof HAPPENINGS)[number];

const isIn = ({ from, to }: Period, time: number) => time !== NO_TIME && time > from && time <= to;

/** Finding them sorts a theme's entries. A theme that changes is a new object. */
const knownClosings = new WeakMap<Theme, number[]>();

/** The times of the resolves that left none of a theme's entries open. A new wording after one is a regression. */
export function closingsOf(theme: Theme): number[] {
  const closings = knownClosings.get(theme) ?? findClosings(theme);
  knownClosings.set(theme, closings);
  return closings;
}

function findClosings({ all, resolution: last }: Theme): number[] {
  // The lines that its last resolve was of may be gone.
  const closings = last ? [last.time] : [];
  if (all.length === 1 || !all.some(({ resolution }) => resolution)) return closings;
  const entries = all.flatMap((signal) => signal.entries).sort((a, b) => a.time - b.time);
  let openUntil = NO_TIME;
  for (const [at, { resolution }] of entries.entries()) {
    openUntil = Math.max(openUntil, resolution?.time ?? Infinity);
    if (openUntil !== NO_TIME && openUntil < (entries[at + 1]?.time ?? NO_TIME)) closings.push(openUntil);
  }
  return closings;
}

/** What happened to signals in one period. */
export class PeriodCounts {
  readonly signals: Record<Happening, Signal[]> = { new: [], regressed: [], resolved: [] };
  readonly #period: Period;
  readonly #waits: number[] = [];
  #entries = 0;

  constructor(period: Period) {
    this.#period = period;
  }

  /** Returns how many entries the signal has in the period. */
  add(signal: Signal, closings: readonly number[]): number {
    const period = this.#period;
    // A signal that was never resolved spans only these times, and most lie wholly outside the period.
    if (!signal.resolution && (signal.lastSeen <= period.from || signal.firstSeen > period.to)) return 0;
    let [count, lastBefore, latest] = [0, NO_TIME, NO_TIME];
    /** For each time at which it was resolved, the first entry resolved then. */
    const resolves = signal.resolution && new Map<number, number>();
    for (const { time, resolution } of signal.entries) {
      if (time <= period.from) lastBefore = Math.max(lastBefore, time);
      else if (isIn(period, time)) [count, latest] = [count + 1, Math.max(latest, time)];
      if (resolution)
        resolves?.set(resolution.time, Math.min(resolves.get(resolution.time) ?? Infinity, time || Infinity));
    }
    // It came back in the period if an entry of the period is its first since some resolve.
    const isBackFrom = (at: number) => at !== NO_TIME && at >= lastBefore && at < latest;
    const past = signal.regressed ? signal.subject.pastResolves : undefined;
    if (
      closings.some(isBackFrom) ||
      past?.some(({ time }) => isBackFrom(time)) ||
      (resolves && [...resolves.keys()].some(isBackFrom))
    ) {
      this.signals.regressed.push(signal);
    } else if (count > 0 && lastBefore === NO_TIME) this.signals.new.push(signal);

    const resolvedNow = resolves ? [...resolves].filter(([at]) => isIn(period, at)) : [];
    if (resolvedNow.length > 0) this.signals.resolved.push(signal);
    for (const [at, firstEntry] of resolvedNow) if (firstEntry <= at) this.#waits.push(at - firstEntry);
    this.#entries += count;
    return count;
  }

  totals(): Totals {
    const waits = Float64Array.from(this.#waits).sort();
    const [low = 0, high] = [waits[(waits.length - 1) >> 1], waits[waits.length >> 1]];
    return {
      entries: this.#entries,
      new: this.signals.new.length,
      regressed: this.signals.regressed.length,
      resolved: this.signals.resolved.length,
      median_seconds_to_resolve: high === undefined ? null : Math.round((low + high) / 2 / SECOND),
    };
  }
}

export function changeBetween(before: Totals, now: Totals): Totals {
  const [earlier, later] = [before.median_seconds_to_resolve, now.median_seconds_to_resolve];
  return {
    entries: now.entries - before.entries,
    new: now.new - before.new,
    regressed: now.regressed - before.regressed,
    resolved: now.resolved - before.resolved,
    median_seconds_to_resolve: earlier === null || later === null ? null : later - earlier,
  };
}
