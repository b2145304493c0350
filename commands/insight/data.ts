import type { Draft } from "../../src/insight/draft.ts";
import type { Reason } from "../../src/insight/plan.ts";
import type { ThemeItem } from "../../src/insight/theme-item.ts";

// What each verb's reply has as `data`. `themes resolve` has that of `resolve`.

export type { Digest as DigestData, DigestSignal } from "../../src/insight/digest.ts";
export type { Finding, LessonItem, LessonsReport as LessonsData } from "../../src/insight/lessons.ts";
export type { Totals } from "../../src/insight/period.ts";
export type { Trend } from "../../src/themes/rates.ts";
export type { Draft, Reason, ThemeItem };

/** A page of `total` themes. `themes <id>` gives that one, and `themes like:` adds a `score` from 0 to 1 to each. */
export interface ThemesData {
  themes: (ThemeItem & { score?: number })[];
  total: number;
  /** The signals that all `total` themes count, in a listing. */
  signal_count?: number;
}

/** A draft, and the ways to file it by hand. */
export interface IssueData extends Draft {
  /** "" if none is set. */
  repo: string;
  /** Title and body as one text, for Copy as issue. */
  markdown: string;
  /** The prefilled page; "" with no repository, or if it would be too long. */
  new_issue_url: string;
}

export interface PlanData {
  drafts: (IssueData & { theme: ThemeItem })[];
  /** A page of `below_count`, costliest first. */
  below: { theme: ThemeItem; reason: Reason; why: string }[];
  below_count: number;
  /** Whether `file` would create an issue for this caller. */
  can_create: boolean;
}

export interface FileData extends IssueData {
  /** In a `preview`, the reply's first action creates the issue. `filed` means that it had one already. */
  status: "link" | "copy" | "preview" | "created" | "filed";
  /** "" until there is an issue. */
  issue_url: string;
  /** Whether `file` would create an issue for this caller. */
  can_create: boolean;
  signal_ids: string[];
  errors: string[];
}

/** `lessons <theme id>`. */
export interface LessonDraftData {
  theme: ThemeItem;
  draft: string;
}
