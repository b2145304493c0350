import type { Signal } from "../backlog/signal.ts";
import type { View } from "../backlog/view.ts";
import type { Kind, Owner, Severity } from "../ledger/entry.ts";
import { formatTime, NO_TIME } from "../text/time.ts";
import { type Rate, ratesAround, type Trend, trendOf } from "../themes/rates.ts";
import type { Theme } from "../themes/theme.ts";

/** A theme as scripts and the console get it, masked. Absent text is "". */
export interface ThemeItem {
  id: string;
  /** The title if it has one. */
  label: string;
  title: string;
  open: boolean;
  /** Its open entries, or all of them once it is resolved. */
  count: number;
  /** The first of `signal_count`. */
  signals: {
    id: string;
    summary: string;
    kind: Kind;
    severity: Severity;
    count: number;
    open: boolean;
    last_seen: string;
  }[];
  signal_count: number;
  cost: number;
  severity: Severity;
  kind: Kind;
  agents: { name: string; count: number }[];
  owners: Owner[];
  first_seen: string;
  last_seen: string;
  regressed: boolean;
  /** Of the resolve that closed it, also if it has come back since. */
  resolved_at: string;
  resolved_by: string;
  resolved_reason: string;
  /** Its reports before and since that resolve. */
  rates: { before: Rate; since: Rate } | null;
  issue_url: string;
  trend: Trend;
}

/** Keeps a page of themes small, however large one of them is. */
export const MOST_SIGNALS = 200;

export function themeItem(
  view: View,
  theme: Theme,
  now: number,
  signals: readonly Signal[] = theme.signals,
  most = MOST_SIGNALS,
): ThemeItem {
  const { id, label, title, open, count, cost, severity, kind, agents, owners, regressed, resolution } = theme;
  return {
    id,
    label,
    title,
    open,
    count,
    signals: signals.slice(0, most).map((signal) => ({
      id: view.shortId(signal),
      summary: signal.subject.summary,
      kind: signal.subject.kind,
      severity: signal.severity,
      count: signal.count,
      open: signal.open,
      last_seen: formatTime(signal.lastSeen),
    })),
    signal_count: signals.length,
    cost,
    severity,
    kind,
    agents,
    owners,
    first_seen: formatTime(theme.firstSeen),
    last_seen: formatTime(theme.lastSeen),
    regressed,
    resolved_at: resolution?.at ?? "",
    resolved_by: resolution?.by ?? "",
    resolved_reason: resolution?.reason ?? "",
    rates: resolution && resolution.time !== NO_TIME ? ratesAround(theme, resolution.time, now) : null,
    issue_url: theme.issueUrl,
    trend: trendOf(theme, now),
  };
}
