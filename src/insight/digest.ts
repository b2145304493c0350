import { waitingForHuman } from "../backlog/filter.ts";
import { firstOf } from "../backlog/rank.ts";
import type { Signal } from "../backlog/signal.ts";
import type { View } from "../backlog/view.ts";
import type { Severity } from "../ledger/entry.ts";
import { startPace } from "../pace.ts";
import { formatTime, NO_TIME, SECOND } from "../text/time.ts";
import { eachSignal } from "./scan.ts";
import { type ThemeItem, themeItem } from "./theme-item.ts";
import { findThemes } from "./themes.ts";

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

export interface DigestSignal {
  id: string;
  summary: string;
  severity: Severity;
  count: number;
  first_seen: string;
}

type Happening = "new" | "regressed" | "resolved";

/** The lists hold the worst few of what `totals` counts. */
export interface Digest extends Record<Happening, DigestSignal[]> {
  from: string;
  to: string;
  totals: Totals;
  /** The period of the same length before, and `totals` less that. */
  previous: Totals;
  change: Totals;
  /** Open themes with the most entries in the period. */
  themes: (ThemeItem & { in_period: number })[];
  /** Open signals that wait for an operator now. */
  queue: { waiting: number; oldest: DigestSignal[] };
}

const MOST_LISTED = 5;

const isIn = ({ from, to }: Period, time: number) => time !== NO_TIME && time > from && time <= to;

/** A signal's dated entries in order, and for each time at which it was resolved, the first entry resolved then. */
function historyOf({ entries }: Signal) {
  const times: number[] = [];
  const resolves = new Map<number, number>();
  for (const { time, resolution } of entries) {
    const resolvedAt = resolution?.time;
    if (time !== NO_TIME) times.push(time);
    if (resolvedAt) resolves.set(resolvedAt, Math.min(resolves.get(resolvedAt) ?? Infinity, time || Infinity));
  }
  return { times: Float64Array.from(times).sort(), resolves: [...resolves].sort(([a], [b]) => a - b) };
}

class Tally {
  readonly signals: Record<Happening, Signal[]> = { new: [], regressed: [], resolved: [] };
  readonly #period: Period;
  readonly #waits: number[] = [];
  #entries = 0;

  constructor(period: Period) {
    this.#period = period;
  }

  add(signal: Signal, { times, resolves }: ReturnType<typeof historyOf>): void {
    const period = this.#period;
    for (const time of times) if (isIn(period, time)) this.#entries++;
    if (isIn(period, times[0] ?? NO_TIME)) this.signals.new.push(signal);
    let [next, isResolved, isRegressed] = [0, false, false];
    for (const [at, firstEntry] of resolves) {
      while ((times[next] ?? Infinity) <= at) next++;
      isRegressed ||= isIn(period, times[next] ?? NO_TIME);
      isResolved ||= isIn(period, at);
      if (isIn(period, at) && firstEntry <= at) this.#waits.push(at - firstEntry);
    }
    if (isRegressed) this.signals.regressed.push(signal);
    if (isResolved) this.signals.resolved.push(signal);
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

function changeBetween(before: Totals, now: Totals): Totals {
  const [earlier, later] = [before.median_seconds_to_resolve, now.median_seconds_to_resolve];
  return {
    entries: now.entries - before.entries,
    new: now.new - before.new,
    regressed: now.regressed - before.regressed,
    resolved: now.resolved - before.resolved,
    median_seconds_to_resolve: earlier === null || later === null ? null : later - earlier,
  };
}

async function topThemes(view: View, period: Period): Promise<Digest["themes"]> {
  const pace = startPace();
  const active = [];
  for (const theme of await findThemes(view)) {
    let count = 0;
    for (const { times } of theme.signals) for (const time of times) if (isIn(period, time)) count++;
    if (count > 0) active.push({ theme, count });
    if (pace.due()) await pace.rest();
  }
  const top = firstOf(active, MOST_LISTED, (a, b) => b.count - a.count);
  return top.map(({ theme, count }) => ({ ...themeItem(theme, period.to), in_period: count }));
}

export async function digestOf(view: View, period: Period): Promise<Digest> {
  const [latest, earlier] = [new Tally(period), new Tally({ from: 2 * period.from - period.to, to: period.from })];
  await eachSignal(view, (signal) => {
    const history = historyOf(signal);
    latest.add(signal, history);
    earlier.add(signal, history);
  });
  const describe = (signal: Signal): DigestSignal => ({
    id: view.shortId(signal),
    summary: signal.subject.summary,
    severity: signal.severity,
    count: signal.count,
    first_seen: formatTime(signal.firstSeen),
  });
  // A mute asks not to be told, and a digest is posted to the same channels as alerts.
  const unmuted = (signals: Signal[]) => signals.filter(({ subject }) => !subject.muted);
  const worst = (happening: Happening) => view.worst(unmuted(latest.signals[happening]), MOST_LISTED).map(describe);
  const [totals, previous] = [latest.totals(), earlier.totals()];
  const waiting = waitingForHuman(view);
  return {
    from: formatTime(Math.max(NO_TIME, period.from)),
    to: formatTime(period.to),
    totals,
    previous,
    change: changeBetween(previous, totals),
    new: worst("new"),
    regressed: worst("regressed"),
    resolved: worst("resolved"),
    queue: { waiting: waiting.length, oldest: unmuted(waiting).slice(0, MOST_LISTED).map(describe) },
    themes: await topThemes(view, period),
  };
}
