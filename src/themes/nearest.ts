import type { Signal, Subject } from "../backlog/signal.ts";
import type { View } from "../backlog/view.ts";
import type { Theme } from "./theme.ts";
import type { Themes } from "./themes.ts";

/** Below `faint` only chance is shared, and from `strong` up it is seldom another problem. */
export const LIKENESS = { faint: 0.04, near: 0.12, strong: 0.35 };

export interface NearTheme {
  theme: Theme;
  /** Its signal that is most like the text, and how like it is, from 0 to 1. */
  signal: Signal;
  score: number;
}

interface Wanted {
  most: number;
  atLeast?: number;
  /** Only these signals are compared. */
  isWanted?: (subject: Subject) => boolean;
}

const SIGNALS_PER_THEME = 20;

/** The themes in view that are most like a text, best first, open or not. */
export async function nearestThemes(
  themes: Themes,
  view: View,
  text: string,
  { most, atLeast = LIKENESS.faint, isWanted }: Wanted,
): Promise<NearTheme[]> {
  const near: NearTheme[] = [];
  const covered = new Set<Subject>();
  for (const { signal, score } of await themes.similar(view, text, most * SIGNALS_PER_THEME + 200, isWanted)) {
    if (score < atLeast || near.length === most) break;
    const theme = covered.has(signal.subject) ? undefined : themes.of(view, signal.subject);
    if (!theme) continue;
    near.push({ theme, signal, score });
    for (const { subject } of theme.all) covered.add(subject);
  }
  return near;
}
