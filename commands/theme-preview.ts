import type { Signal } from "../src/backlog/signal.ts";
import { entriesIn, type Selection, selectionOf } from "../src/backlog/triage.ts";
import { messageOf } from "../src/errors.ts";
import { type Block, note, rows } from "../src/reply.ts";
import { plural } from "../src/text/words.ts";
import { merge, split } from "../src/themes/decide.ts";
import type { Context } from "./command.ts";
import { UsageError } from "./grammar.ts";
import { deciderOf } from "./merge.ts";
import { onPage, PAGE_SIZE, pager, plainRow } from "./rows.ts";

// Resolving or filing a theme turns a guess into a decision: what the preview showed is merged, and what the operator
// left out is split.

export function without(signals: readonly Signal[], leftOut: readonly Signal[]): Signal[] {
  const kept = signals.filter(({ subject }) => !leftOut.some((other) => other.subject === subject));
  if (kept.length === 0) throw new UsageError("That leaves out every signal.");
  return kept;
}

/** The signals whose entries a preview showed. Any that joined since were seen by nobody. */
export function previewedSignals(selection: Selection, { view, core: { backlog } }: Context): Signal[] {
  return view.of(new Set(entriesIn(backlog, selection).map(({ subject }) => subject)));
}

/** A previewed selection without the signals that were left out only when it was confirmed. */
export function selectionWithout(selection: Selection, leftOut: readonly Signal[], { core }: Context): Selection {
  const subjects = new Set(leftOut.map(({ subject }) => subject));
  return selectionOf(entriesIn(core.backlog, selection).filter(({ subject }) => !subjects.has(subject)));
}

/** A page of a preview's signals, each with a button to leave it out. `commandWith` puts options into its command. */
export function choosingBlocks(
  { kept, leftOut, page }: { kept: readonly Signal[]; leftOut: readonly Signal[]; page: number },
  commandWith: (options: string) => string,
  context: Context,
): Block[] {
  const { view, limit = PAGE_SIZE } = context;
  const except = (signals: readonly Signal[]) => exceptOption(signals, context);
  const shown = onPage(kept, page, limit).map((signal) => ({
    ...plainRow(signal, context),
    action: kept.length > 1 ? { label: "Leave out", command: commandWith(except([...leftOut, signal])) } : undefined,
  }));
  const example = `except:${view.shortId(kept.at(-1) as Signal)}`;
  return [
    rows(shown),
    note(kept.length > 1 ? `Going ahead merges these as one problem. Adding ${example} leaves that one out.` : ""),
    note(leftOut.length > 0 ? `${plural(leftOut.length, "signal")} left out will be split from the theme.` : ""),
    ...pager((to) => commandWith(`${except(leftOut)} page:${to}`), page, kept.length, limit),
  ];
}

export const exceptOption = (signals: readonly Signal[], { view }: Context): string =>
  signals.length > 0 ? ` except:${signals.map((signal) => view.shortId(signal)).join(",")}` : "";

/** Records both, and returns what failed. With a resolve's stamp as `along`, undoing that resolve undoes them too. */
export async function decideAsPreviewed(
  kept: readonly Signal[],
  leftOut: readonly Signal[],
  context: Context,
  along?: string,
): Promise<string[]> {
  const { core } = context;
  const decider = (name: string) => ({ ...deciderOf(context), id: along && `${along} ${name}` });
  try {
    for (const { subject } of leftOut) await split(core, subject, decider(subject.id));
    await merge(
      core,
      kept.map(({ subject }) => subject),
      decider("merge"),
    );
    return [];
  } catch (error) {
    return [`The signals were not merged. ${messageOf(error)}`];
  }
}

/** Takes back the merge and splits that came with the resolve that has this stamp. */
export async function undoAlong(at: string, context: Context): Promise<void> {
  const { history, clock } = context.core;
  const along = history.decisions.filter((one) => one.id.startsWith(`${at} `) && !history.isUndone(one));
  const { by } = deciderOf(context);
  await history.record(along.map(({ id }) => ({ type: "undo", undoes: id, time: clock(), by, signals: [] })));
}
