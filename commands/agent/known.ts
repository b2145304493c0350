import { ANSWERS } from "../../src/answers/answers.ts";
import { hintsOn } from "../../src/answers/decide.ts";
import { hintsForReport } from "../../src/answers/likeness.ts";
import { distinct, type HintMatch, sureHints } from "../../src/answers/match.ts";
import { answersIn } from "../../src/answers/source.ts";
import { claim, dueHints } from "../../src/answers/tell.ts";
import type { Subject } from "../../src/backlog/signal.ts";
import { View } from "../../src/backlog/view.ts";
import { messageOf } from "../../src/errors.ts";
import { LIKENESS, nearestThemes } from "../../src/themes/nearest.ts";
import { type AgentContext, viewOf } from "./context.ts";

/** One of the agent's own themes that a new report may belong to. */
export interface NearTheme {
  /** For `same_as`. It is the id of the theme's signal that is most like the report. */
  id: string;
  theme_id: string;
  label: string;
  count: number;
  resolved: boolean;
  /** "" if it has none. */
  hint: string;
}

/** What is already known about something that an agent has just reported. */
export interface Known {
  /** The report's signal; "" if nothing was recorded. */
  id: string;
  /** Up to three, the nearest first. */
  similar: NearTheme[];
  /** The hints that this run has not had yet, marked as the operator's. */
  hints: string[];
}

export const NOTHING_KNOWN: Known = { id: "", similar: [], hints: [] };

const MOST_SIMILAR = 3;
const MOST_ALIKE = 50;

export async function knownOf(context: AgentContext, subject: Subject, detail = ""): Promise<Known> {
  const { core } = context;
  const [view, whole] = [viewOf(context), new View(core.backlog)];
  const isGrouped = await core.themes.readySoon();
  const merged = core.merges.setOf(subject);
  const wanted = { most: MOST_SIMILAR, atLeast: LIKENESS.near, isWanted: (other: Subject) => !merged.includes(other) };
  const near = isGrouped ? await nearestThemes(core.themes, view, subject.summary, wanted) : [];
  const hints = [...core.history.fold(ANSWERS).hints.values()];
  // Sharing a theme is not enough for a hint, which may be on another agent's report: the two must be strongly alike.
  const alike = isGrouped && hints.length > 0 ? await core.themes.similar(whole, subject.summary, MOST_ALIKE) : [];
  const strong = alike.flatMap(({ signal, score }) => (score >= LIKENESS.strong ? signal.subject.id : []));
  const matches = distinct([
    ...hintsForReport(hints, { signals: merged.map(({ id }) => id), summary: subject.summary, detail }),
    ...sureHints(hints, strong).map(({ hint }) => ({ hint, isSure: false })),
    ...near.flatMap(({ theme, signal }) =>
      hintsOn(core, theme)
        .slice(-1)
        .map((hint) => ({ hint, isSure: false, forId: view.shortId(signal) })),
    ),
  ]).filter(({ hint }) => !hint.apart?.includes(subject.id));
  const similar = near.map(({ theme, signal }) => ({
    id: view.shortId(signal),
    theme_id: theme.id,
    label: theme.label,
    count: theme.all.reduce((sum, one) => sum + (one.subject === subject ? 0 : one.entries.length), 0),
    resolved: theme.all.every((one) => one.subject === subject || !one.open),
    hint: hintsOn(core, theme).at(-1)?.text ?? "",
  }));
  return { id: core.backlog.signals.shortId(subject.id), similar, hints: await untoldHints(context, matches) };
}

/** The entry is stored by now, so a history that can't be written costs only the hint's count. */
export function untoldHints(context: AgentContext, matches: readonly HintMatch[]): Promise<string[]> {
  const { core } = context;
  const due = dueHints(matches, context, core.clock());
  return claim(answersIn(core), due).catch((error) => {
    core.log.warn(messageOf(error));
    return due.slice(0, 1).map(({ text }) => text);
  });
}
