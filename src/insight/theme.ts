import type { Signal, Subject } from "../backlog/signal.ts";
import { counted } from "../backlog/tally.ts";
import type { View } from "../backlog/view.ts";
import type { Kind, Owner, Severity } from "../ledger/entry.ts";
import { DAY, NO_TIME } from "../text/time.ts";

/** A copy of a signal, which stays as it is while the backlog moves on. */
export interface ThemeSignal extends Signal {
  shortId: string;
  /** Of the entries that it counts. */
  times: number[];
  /** The latest, as written: mask it before showing it. */
  detail: string;
}

/** Signals with a likely common cause. One signal alone is a theme too. */
export interface Theme {
  /** "t" and the short id of its oldest signal. */
  id: string;
  oldest: Subject;
  label: string;
  /** Most telling first. */
  signals: ThemeSignal[];
  count: number;
  cost: number;
  severity: Severity;
  /** That of most of its entries. */
  kind: Kind;
  /** Most entries first. */
  agents: { name: string; count: number }[];
  owners: Owner[];
  firstSeen: number;
  lastSeen: number;
  regressed: boolean;
  issueUrl: string;
}

const MAJOR_WEIGHT = 3;

export function copyOf(view: View, signal: Signal): ThemeSignal {
  return {
    ...signal,
    agents: new Map(signal.agents),
    owners: [...signal.owners],
    sources: [...signal.sources],
    entries: [...signal.entries],
    shortId: view.shortId(signal),
    times: counted(signal).map(({ time }) => time),
    detail: "",
  };
}

export const byAge = (a: ThemeSignal, b: ThemeSignal): number =>
  a.firstSeen - b.firstSeen || (a.subject.id < b.subject.id ? -1 : 1);

const weightOf = ({ count, severity }: ThemeSignal) => count * (severity === "major" ? MAJOR_WEIGHT : 1);

/** `signals` must not be empty. Of those that weigh the same, one that the label quotes leads, then the earlier. */
export function themeOf(signals: readonly ThemeSignal[], label: string): Theme {
  const agents = new Map<string, number>();
  let oldest = signals[0] as ThemeSignal;
  let [count, weight, ofModel, firstSeen, lastSeen] = [0, 0, 0, NO_TIME, NO_TIME];
  for (const signal of signals) {
    for (const [name, entries] of signal.agents) agents.set(name, (agents.get(name) ?? 0) + entries);
    if (byAge(signal, oldest) < 0) oldest = signal;
    count += signal.count;
    weight += weightOf(signal);
    if (signal.subject.kind === "model") ofModel += signal.count;
    if (signal.firstSeen !== NO_TIME) firstSeen = Math.min(firstSeen || signal.firstSeen, signal.firstSeen);
    lastSeen = Math.max(lastSeen, signal.lastSeen);
  }
  const words = label.replace(/…$/, "");
  const quoted = signals.find(({ subject }) => subject.summary.includes(words));
  return {
    id: `t${oldest.shortId}`,
    oldest: oldest.subject,
    label,
    signals: signals.toSorted((a, b) => weightOf(b) - weightOf(a) || Number(b === quoted) - Number(a === quoted)),
    count,
    cost: Math.round(10 * weight * Math.sqrt(agents.size)) / 10,
    severity: weight > count ? "major" : "minor",
    kind: ofModel * 2 > count ? "model" : "harness",
    agents: Array.from(agents, ([name, count]) => ({ name, count })).sort(
      (a, b) => b.count - a.count || (a.name < b.name ? -1 : 1),
    ),
    owners: [...new Set(signals.flatMap(({ owners }) => owners))].sort(),
    firstSeen,
    lastSeen,
    regressed: signals.some(({ regressed }) => regressed),
    issueUrl: signals.find(({ issueUrl }) => issueUrl)?.issueUrl ?? "",
  };
}

export interface Trend {
  direction: "new" | "rising" | "steady" | "falling" | "quiet";
  /** Entries in the last seven days, and in the seven before. */
  recent: number;
  before: number;
  /** Entries in each of those fourteen spans of 24 hours, oldest first. */
  daily: number[];
}

const WEEK = 7;

export function trendOf({ signals, firstSeen }: Theme, now: number): Trend {
  const daily = new Array<number>(2 * WEEK).fill(0);
  let [recent, before] = [0, 0];
  for (const { times } of signals) {
    for (const time of times) {
      const age = Math.max(0, Math.floor((now - time) / DAY));
      if (age >= daily.length) continue;
      (daily[daily.length - 1 - age] as number)++;
      if (age < WEEK) recent++;
      else before++;
    }
  }
  const isNew = firstSeen > now - WEEK * DAY;
  return { direction: isNew ? "new" : directionOf(recent, before), recent, before, daily };
}

/** A change smaller than chance would often give is no trend. */
function directionOf(recent: number, before: number): Trend["direction"] {
  if (recent === 0) return "quiet";
  if (Math.abs(recent - before) <= Math.max(Math.sqrt(recent + before), before / 5)) return "steady";
  return recent > before ? "rising" : "falling";
}
