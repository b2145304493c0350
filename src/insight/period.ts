import type { Signal } from "../backlog/signal.ts";
import { NO_TIME, SECOND } from "../text/time.ts";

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

/** What happened to signals in one period. */
export class PeriodCounts {
  readonly signals: Record<Happening, Signal[]> = { new: [], regressed: [], resolved: [] };
  readonly #period: Period;
  readonly #waits: number[] = [];
  #entries = 0;

  constructor(period: Period) {
    this.#period = period;
  }

  /** Returns how many entries the signal has in the period. `closings` are those of its theme. */
  add(signal: Signal, closings: readonly number[]): number {
    const { from, to } = this.#period;
    // A signal that was never resolved spans only these times, and most lie wholly outside the period.
    if (!signal.resolution && (signal.lastSeen <= from || signal.firstSeen > to)) return 0;
    let count = 0;
    let lastBefore = NO_TIME;
    let latest = NO_TIME;
    for (const { time } of signal.entries) {
      if (time <= from) lastBefore = Math.max(lastBefore, time);
      else if (isIn(this.#period, time)) {
        count++;
        latest = Math.max(latest, time);
      }
    }
    const resolves = signal.resolution ? closings.concat(this.#addResolves(signal)) : closings;
    // It came back in the period if an entry of the period is its first since some resolve.
    if (resolves.some((at) => at !== NO_TIME && at >= lastBefore && at < latest)) this.signals.regressed.push(signal);
    else if (count > 0 && lastBefore === NO_TIME) this.signals.new.push(signal);
    this.#entries += count;
    return count;
  }

  /** Counts those of the period, and returns the times of all. */
  #addResolves(signal: Signal): number[] {
    /** For each time at which it was resolved, the first entry resolved then. */
    const resolves = new Map<number, number>();
    for (const { time, resolution } of signal.entries) {
      if (resolution)
        resolves.set(resolution.time, Math.min(resolves.get(resolution.time) ?? Infinity, time || Infinity));
    }
    const resolvedNow = [...resolves].filter(([at]) => isIn(this.#period, at));
    if (resolvedNow.length > 0) this.signals.resolved.push(signal);
    for (const [at, firstEntry] of resolvedNow) if (firstEntry <= at) this.#waits.push(at - firstEntry);
    const past = (signal.regressed && signal.subject.pastResolves) || [];
    return [...resolves.keys(), ...past.map(({ time }) => time)];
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
