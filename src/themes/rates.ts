import { counted } from "../backlog/tally.ts";
import { DAY, MINUTE, NO_TIME } from "../text/time.ts";
import type { Theme } from "./theme.ts";

export interface Trend {
  direction: "new" | "rising" | "steady" | "falling" | "quiet";
  /** Entries in the last seven days, and in the seven before. */
  recent: number;
  before: number;
  /** Entries in each of those fourteen spans of 24 hours, oldest first. */
  daily: number[];
}

const WEEK = 7;

/** `/friction` shows the largest themes, and a trend reads every entry. A theme that changes is a new object. */
const trends = new WeakMap<Theme, { trend: Trend; at: number }>();

export function trendOf(theme: Theme, now: number): Trend {
  const known = trends.get(theme);
  if (known && Math.abs(now - known.at) < MINUTE) return known.trend;
  const trend = countTrend(theme, now);
  trends.set(theme, { trend, at: now });
  return trend;
}

function countTrend({ signals, all, firstSeen, regressed }: Theme, now: number): Trend {
  const daily = new Array<number>(2 * WEEK).fill(0);
  let [recent, before] = [0, 0];
  for (const signal of signals) {
    for (const { time } of counted(signal)) {
      const age = Math.max(0, Math.floor((now - time) / DAY));
      if (age >= daily.length) continue;
      (daily[daily.length - 1 - age] as number)++;
      if (age < WEEK) recent++;
      else before++;
    }
  }
  const isLately = (time: number) => time > now - WEEK * DAY;
  const isNew =
    !regressed &&
    isLately(firstSeen) &&
    all.every(({ entries }) => entries.every(({ time }) => isLately(time) || time === NO_TIME));
  return { direction: isNew ? "new" : directionOf(recent, before), recent, before, daily };
}

/** A change smaller than chance would often give is no trend. */
export function directionOf(recent: number, before: number): Exclude<Trend["direction"], "new"> {
  if (recent === 0) return "quiet";
  if (Math.abs(recent - before) <= Math.max(Math.sqrt(recent + before), before / 5)) return "steady";
  return recent > before ? "rising" : "falling";
}

export interface Rate {
  reports: number;
  /** The length of the span, and at least one, so that two reports in a minute are not thousands a day. */
  days: number;
  per_day: number;
}

/** A theme's dated reports, open or not: from its first up to a time such as its resolve, and from then until now. */
export function ratesAround({ all }: Theme, time: number, now: number): { before: Rate; since: Rate } {
  let [first, before, since] = [time, 0, 0];
  for (const { entries } of all) {
    for (const entry of entries) {
      if (entry.time === NO_TIME) continue;
      first = Math.min(first, entry.time);
      if (entry.time > time) since++;
      else before++;
    }
  }
  const rate = (reports: number, span: number): Rate => {
    const days = Math.max(1, span / DAY);
    return { reports, days: Math.round(10 * days) / 10, per_day: Math.round((100 * reports) / days) / 100 };
  };
  return { before: rate(before, time - first), since: rate(since, now - time) };
}
