import { shownSummary, signalId } from "../backlog/signal.ts";
import { commandIn, textOfLine } from "../capture/shell.ts";
import type { Call } from "../capture/toolset.ts";
import type { Hint } from "../history/answer.ts";
import type { Report } from "../ledger/compose.ts";
import type { Kind } from "../ledger/entry.ts";

export const MOST_HINTS = 3;

export interface HintMatch {
  hint: Hint;
  /** It rests on more than likeness. */
  isSure: boolean;
  /** Set for the hint of a theme that is only listed as near, to the id that it is listed by. */
  forId?: string;
}

/** A tool call, and the entries that it came to. */
export interface Trouble {
  call: Omit<Call, "id">;
  reports: Report[];
}

/** The OPEN FRICTION block, and the hints that are in it. */
export interface WorkingState {
  block: string;
  hints: HintMatch[];
}

export const idOfReport = ({ kind = "harness", summary }: { kind?: Kind; summary: string }): string =>
  signalId(kind, shownSummary(summary.trim()));

/** As `when:` is compared: in any case, and however it was spaced or wrapped. */
const plain = (text: string) => text.toLowerCase().replace(/\s+/g, " ");

/** The hints of these signals, and those whose `when:` is in one of these texts. The newest come first. */
export function sureHints(
  hints: readonly Hint[],
  signals: readonly string[],
  texts: readonly string[] = [],
): HintMatch[] {
  const searched = hints.some(({ when }) => when) ? texts.map(plain) : [];
  const applies = ({ signals: own, when }: Hint) =>
    signals.some((id) => own.includes(id)) || (when && searched.some((text) => text.includes(plain(when))));
  return hints
    .filter(applies)
    .reverse()
    .map((hint) => ({ hint, isSure: true }));
}

/** The hints for calls that failed or were captured. Only a failed call's command and error are searched. */
export function hintsForCalls(hints: readonly Hint[], troubles: readonly Trouble[]): HintMatch[] {
  const signals = troubles.flatMap(({ reports }) => reports.map(idOfReport));
  const texts = troubles.flatMap(({ call: { args, error } }) =>
    error ? [textOfLine(commandIn(args)), error.text] : [],
  );
  return sureHints(hints, signals, texts);
}

/** Each hint once, where it first comes. */
export const distinct = (matches: readonly HintMatch[]): HintMatch[] =>
  matches.filter(({ hint }, at) => matches.findIndex((other) => other.hint.id === hint.id) === at);
