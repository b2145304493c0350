import { ANSWERS } from "../../src/answers/answers.ts";
import { hintsForReport } from "../../src/answers/likeness.ts";
import { type HintMatch, MOST_HINTS, type WorkingState } from "../../src/answers/match.ts";
import { hintText } from "../../src/answers/words.ts";
import type { Signal } from "../../src/backlog/signal.ts";
import { showsWorkingState, workingStateOf } from "../../src/backlog/working-state.ts";
import { type AgentContext, settingsOf, viewOf } from "./context.ts";
import { openSignalsOf } from "./own-signals.ts";

/** The OPEN FRICTION block, as of the core's last `catchUp`. */
export function workingState(context: AgentContext): WorkingState {
  const settings = settingsOf(context);
  if (!showsWorkingState(settings)) return { block: "", hints: [] };
  const { merges, history } = context.core;
  const [view, all] = [viewOf(context), [...history.fold(ANSWERS).hints.values()]];
  const hints: HintMatch[] = [];
  const hintUnder = ({ subject, sources }: Signal) => {
    if (all.length === 0 || hints.length === MOST_HINTS) return "";
    const signals = merges.setOf(subject).map(({ id }) => id);
    const match = hintsForReport(all, { signals, summary: subject.summary }).find(
      ({ hint, isSure }) => (isSure || sources.includes("agent")) && !hints.some((shown) => shown.hint === hint),
    );
    if (match) hints.push(match);
    return match ? `\n${hintText(match)}` : "";
  };
  const block = workingStateOf(view, merges.rows(view, openSignalsOf(context)), settings, hintUnder);
  return { block, hints: hints.filter((match) => block.includes(hintText(match))) };
}
