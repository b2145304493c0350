import { firstOf } from "../backlog/rank.ts";
import { DAY, NO_TIME } from "../text/time.ts";
import { costliestFirst, type Theme } from "../themes/theme.ts";

/** Why a theme falls below the line, in the order shown. */
export const REASONS = {
  outranked: "costs less than the drafts",
  stale: "not seen in the backlog's last 30 days",
  once: "minor, and seen only once",
  filed: "already has an issue",
} as const;

export type Reason = keyof typeof REASONS;

export interface Plan {
  /** Costliest first. */
  worthFiling: Theme[];
  /** In no order, since only a page of them is ever shown. */
  below: Record<Reason, Theme[]>;
  reasonAgainst(theme: Theme): Reason;
}

const MOST_DRAFTS = 10;
const STALE_AFTER = 30 * DAY;

/** Age is counted from the newest entry, since agents that were idle prove no fix. */
export function planFor(themes: readonly Theme[], now: number): Plan {
  const newest = themes.reduce((most, { lastSeen }) => (lastSeen > now ? most : Math.max(most, lastSeen)), NO_TIME);
  const reasonAgainst = ({ issueUrl, count, severity, lastSeen, regressed, all }: Theme): Reason => {
    if (issueUrl) return "filed";
    if (count === 1 && severity === "minor" && !regressed && all.length === 1 && all[0]?.entries.length === 1)
      return "once";
    return lastSeen !== NO_TIME && newest - lastSeen > STALE_AFTER ? "stale" : "outranked";
  };
  const below: Plan["below"] = { outranked: [], stale: [], once: [], filed: [] };
  for (const theme of themes) below[reasonAgainst(theme)].push(theme);
  const worthFiling = firstOf(below.outranked, MOST_DRAFTS, costliestFirst);
  below.outranked = below.outranked.filter((theme) => !worthFiling.includes(theme));
  return { worthFiling, below, reasonAgainst };
}
