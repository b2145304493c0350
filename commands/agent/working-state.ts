import { ANSWERS } from "../../src/answers/answers.ts";
import { hintsForReport } from "../../src/answers/likeness.ts";
import { type HintMatch, MOST_HINTS, sureHints, type WorkingState } from "../../src/answers/match.ts";
import { hintText } from "../../src/answers/words.ts";
import type { Signal } from "../../src/backlog/signal.ts";
import { isPressing, showsWorkingState, workingStateOf } from "../../src/backlog/working-state.ts";
import type { Hint } from "../../src/history/answer.ts";
import { type AgentContext, settingsOf, viewOf } from "./context.ts";
import { openSignalsOf } from "./own-signals.ts";

/** The agent's worst open friction, with a row for each merged set. */
export function listedFor(context: AgentContext): Signal[] {
  const [view, settings] = [viewOf(context), settingsOf(context)];
  const pressing = context.core.merges.rows(view, openSignalsOf(context)).filter((row) => isPressing(row, settings));
  return view.worst(pressing, settings.working_state_limit);
}

/** The OPEN FRICTION block, as of the core's last `catchUp`. */
export function workingState(context: AgentContext): WorkingState {
  if (!showsWorkingState(settingsOf(context))) return { block: "", hints: [] };
  const { merges, history } = context.core;
  const [view, all] = [viewOf(context), [...history.fold(ANSWERS).hints.values()]];
  const hints: HintMatch[] = [];
  const listed = listedFor(context);
  // A signal that it was merged with may have been trimmed away, or be in a ledger that was not read.
  const idsOf = ({ subject }: Signal) =>
    merges.setOf(subject).flatMap(({ id }) => [...(merges.decided.merged.get(id) ?? [id])]);
  const hintUnder = (signal: Signal) => {
    if (all.length === 0 || hints.length === MOST_HINTS) return "";
    // A hint stands once, so a line that is only like its problem must not take it from the line that it is for.
    const isFree = (hint: Hint) => sureHints([hint], listed.flatMap(idsOf)).length === 0;
    const match = hintsForReport(all, { signals: idsOf(signal), summary: signal.subject.summary }).find(
      ({ hint, isSure }) =>
        (isSure || (signal.sources.includes("agent") && isFree(hint))) && !hints.some((shown) => shown.hint === hint),
    );
    if (match) hints.push(match);
    return match ? `\n${hintText(match)}` : "";
  };
  const block = workingStateOf(view, listed, hintUnder);
  return { block, hints: hints.filter((match) => block.includes(hintText(match))) };
}
