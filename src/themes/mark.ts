import type { Subject } from "../backlog/signal.ts";
import type { View } from "../backlog/view.ts";
import type { Core } from "../core.ts";

/** A signal's theme, as a list shows it beside the signal. */
export interface ThemeMark {
  id: string;
  label: string;
  /** Its signals and their entries, open or not. */
  signals: number;
  reports: number;
  /** How many other signals this one is merged with. */
  merged_with: number;
}

/** Undefined for a signal that is alone in a theme with no title, or is not yet grouped. */
export function markOf({ themes, merges }: Core, view: View, subject: Subject): ThemeMark | undefined {
  const theme = themes.of(view, subject);
  if (!theme || (theme.all.length === 1 && theme.title === "")) return undefined;
  const { id, label, all, reports } = theme;
  return { id, label, signals: all.length, reports, merged_with: view.of(merges.setOf(subject)).length - 1 };
}
