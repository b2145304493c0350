import { type Filter, filterSignals, narrowed } from "../backlog/filter.ts";
import { firstOf, type Order } from "../backlog/rank.ts";
import type { Signal } from "../backlog/signal.ts";
import type { View } from "../backlog/view.ts";
import type { Severity } from "../ledger/entry.ts";
import { pacedBatches, startPace } from "../pace.ts";
import { formatTime, NO_TIME } from "../text/time.ts";
import { directionOf } from "../themes/rates.ts";
import { costliestFirst, type Theme, weightOf } from "../themes/theme.ts";
import type { Themes } from "../themes/themes.ts";
import { changeBetween, type Happening, type Period, PeriodCounts, type Totals } from "./period.ts";
import { MOST_SIGNALS, type ThemeItem, themeItem } from "./theme-item.ts";

export interface DigestSignal {
  id: string;
  summary: string;
  severity: Severity;
  count: number;
  first_seen: string;
}

/** Its `signals` are those with entries in the period. */
export type DigestTheme = ThemeItem & { in_period: number; in_previous: number };

/** The lists hold the worst few of what `totals` counts. */
export interface Digest extends Record<Happening, DigestSignal[]> {
  from: string;
  to: string;
  totals: Totals;
  /** The period of the same length before, and `totals` less that. */
  previous: Totals;
  change: Totals;
  /** Themes with clearly more entries than in the period before, by the cost of the rise. */
  worse: DigestTheme[];
  /** Open themes with the most entries in the period. */
  themes: DigestTheme[];
  /** The ids of all that `totals` counts, up to 200 of each kind. */
  signal_ids: Record<Happening, string[]>;
  /** Open signals that wait for an operator now. */
  queue: { waiting: number; oldest: DigestSignal[] };
}

/** A theme's entries in the period and in the one before. */
interface Activity {
  theme: Theme;
  /** Those with entries in the period. */
  signals: Signal[];
  now: number;
  before: number;
}

/** All that a digest counts. */
export interface Counted {
  view: View;
  latest: PeriodCounts;
  earlier: PeriodCounts;
  active: Activity[];
  waiting: Signal[];
}

const MOST_LISTED = 5;
const FEWEST_WORSE = 3;

export async function countPeriod(themes: Themes, whole: View, period: Period, filter: Filter = {}): Promise<Counted> {
  const view = narrowed(whole, filter);
  const isFiltered = Object.values(filter).some(Boolean);
  const passing = isFiltered
    ? new Set((await filterSignals(whole, { ...filter, is: filter.is ?? "any" })).map(({ subject }) => subject))
    : undefined;
  const previous = { from: 2 * period.from - period.to, to: period.from };
  const counted: Counted = {
    view,
    latest: new PeriodCounts(period),
    earlier: new PeriodCounts(previous),
    active: [],
    waiting: [],
  };
  const pace = startPace();
  for (const [at, theme] of (await themes.all(view)).entries()) {
    const activity: Activity = { theme, signals: [], now: 0, before: 0 };
    const { closings } = theme;
    for (const signal of theme.all) {
      if (passing?.has(signal.subject) === false) continue;
      if (signal.open && signal.owners.includes("operator")) counted.waiting.push(signal);
      if (signal.lastSeen <= previous.from && !signal.resolution) continue;
      const entries = counted.latest.add(signal, closings);
      const earlier = counted.earlier.add(signal, closings);
      if (signal.subject.muted) continue;
      activity.before += earlier;
      activity.now += entries;
      if (entries > 0) activity.signals.push(signal);
    }
    if (activity.now > 0) counted.active.push(activity);
    if (at % 64 === 0 && pace.due()) await pace.rest();
  }
  return counted;
}

/** The first few of those that are wanted. There may be very many, so it lets the event loop turn. */
async function listed<T>(items: readonly T[], isWanted: (item: T) => boolean, order: Order<T>): Promise<T[]> {
  let first: T[] = [];
  for await (const batch of pacedBatches(items)) {
    first = firstOf(first.concat(batch.filter(isWanted)), MOST_LISTED, order);
  }
  return first;
}

/** A mute asks not to be told, and a digest is posted where alerts are, so muted signals are counted but not listed. */
const isUnmuted = ({ subject }: Signal) => !subject.muted;

const isOpen = ({ theme }: Activity) => theme.open;
const isWorse = ({ theme, now, before }: Activity) =>
  theme.open && now >= FEWEST_WORSE && directionOf(now, before) === "rising";

export async function digestOf({ view, latest, earlier, active, waiting }: Counted, period: Period): Promise<Digest> {
  const describe = (signal: Signal): DigestSignal => ({
    id: view.shortId(signal),
    summary: signal.subject.summary,
    severity: signal.severity,
    count: signal.count,
    first_seen: formatTime(signal.firstSeen),
  });
  const top = async (isWanted: (activity: Activity) => boolean, score: (activity: Activity) => number) =>
    (await listed(active, isWanted, (a, b) => score(b) - score(a) || costliestFirst(a.theme, b.theme))).map(
      ({ theme, signals, now, before }): DigestTheme => ({
        ...themeItem(view, theme, period.to, signals),
        in_period: now,
        in_previous: before,
      }),
    );
  const worst = async (happening: Happening) =>
    (await listed(latest.signals[happening], isUnmuted, view.order())).map(describe);
  const ids = (happening: Happening) =>
    latest.signals[happening].slice(0, MOST_SIGNALS).map((one) => view.shortId(one));
  const [totals, previous] = [latest.totals(), earlier.totals()];
  const oldest = await listed(waiting, isUnmuted, (a, b) => a.firstSeen - b.firstSeen || view.order("recent")(b, a));
  return {
    from: formatTime(Math.max(NO_TIME, period.from)),
    to: formatTime(period.to),
    totals,
    previous,
    change: changeBetween(previous, totals),
    worse: await top(isWorse, ({ theme, now, before }) => (now - before) * weightOf(theme)),
    themes: await top(isOpen, ({ now }) => now),
    new: await worst("new"),
    regressed: await worst("regressed"),
    resolved: await worst("resolved"),
    signal_ids: { new: ids("new"), regressed: ids("regressed"), resolved: ids("resolved") },
    queue: { waiting: waiting.length, oldest: oldest.map(describe) },
  };
}
