import type { Hint } from "../history/answer.ts";
import { hashText } from "../ledger/hash.ts";
import { termsOf } from "../text/terms.ts";
import { patternOf } from "../themes/pattern.ts";
import { distinct, type HintMatch, sureHints } from "./match.ts";

// A vent has no time to group the backlog, and a machine that pushes lacks the other reports of a hint's theme. So a
// hint carries the hashed words of a few of them.

/** The cosine of two sets of words from which they are seldom about different problems. */
const STRONG = 0.5;
const FEWEST_SHARED = 3;
const MOST_WORDS = 30;

export function wordingOf(summary: string): string {
  const stems = termsOf(summary).flatMap(({ stem, weight }) => (weight >= 0.5 ? stem.toString(36) : []));
  return [...new Set(stems)].slice(0, MOST_WORDS).join(" ");
}

/** The wording that all summaries share which merge with this one by themselves, if there can be any. */
export function patternWordingOf(summary: string): string | undefined {
  const pattern = patternOf(summary);
  return pattern && `=${hashText(pattern).toString(36)}`;
}

function likeness(words: ReadonlySet<string>, wording: string): number {
  const others = wording.split(" ");
  const shared = others.filter((word) => words.has(word)).length;
  return shared < FEWEST_SHARED ? 0 : shared / Math.sqrt(words.size * others.length);
}

/** The hints for something that an agent wrote: those that surely apply, then the one that is most like it, if strongly. */
export function hintsForReport(
  hints: readonly Hint[],
  { signals, summary, detail = "" }: { signals: readonly string[]; summary: string; detail?: string },
): HintMatch[] {
  const words = new Set(wordingOf(summary).split(" "));
  const pattern = patternWordingOf(summary);
  const notApart = hints.filter(({ apart }) => !apart?.some((id) => signals.includes(id)));
  const scored = notApart.map((hint) => ({
    hint,
    score: Math.max(...hint.wordings.map((wording) => likeness(words, wording))),
  }));
  const best = scored.filter(({ score }) => score >= STRONG).sort((a, b) => b.score - a.score)[0];
  return distinct([
    ...sureHints(hints, signals, [summary, detail]),
    ...notApart.flatMap((hint) => (pattern && hint.wordings.includes(pattern) ? { hint, isSure: true } : [])),
    ...(best ? [{ hint: best.hint, isSure: false }] : []),
  ]);
}
