import type { Signal } from "../src/backlog/signal.ts";
import type { Selection, Triaged } from "../src/backlog/triage.ts";
import {
  type Action,
  actions,
  type Block,
  heading,
  note,
  type Reply,
  reply,
  rows,
  text,
  warning,
} from "../src/reply.ts";
import { likelyMeant } from "../src/text/mistyped.ts";
import { plural } from "../src/text/words.ts";
import type { Context } from "./command.ts";
import { confirmAction } from "./pending.ts";
import { andMore, PAGE_SIZE, plainRow, quoted, signalRow, skippedWarning } from "./rows.ts";
import type { Target } from "./target.ts";

// The replies that resolve, reopen, undo and mute share.

const MOST_NAMED = 20;
const MOST_NEAREST = 3;

export const entries = (count: number): string => plural(count, "entry", "entries");

/** What a resolve or reopen changed, and which ledgers it could not write. */
export function triagedReply(
  done: "Resolved" | "Reopened",
  result: Triaged,
  offers: Action[],
  context: Context,
  remark = "",
): Reply {
  const { signals } = context.view.backlog;
  const changed = Array.from(result.signals, ([{ id, kind, summary }, count]) => ({
    id: signals.shortId(id),
    kind,
    summary,
    count,
  })).sort((a, b) => b.count - a.count);
  const hasFailed = result.failures.length > 0;
  const blocks =
    result.entries > 0
      ? [
          heading(`${done} ${entries(result.entries)} in ${plural(changed.length, "signal")}`),
          rows(
            changed.slice(0, MOST_NAMED).map(({ id, summary, count }) => ({ id, count, title: summary, notes: [] })),
          ),
          andMore(changed.length - MOST_NAMED),
          remark && note(remark),
        ]
      : [
          text(
            hasFailed
              ? "Nothing changed."
              : "Nothing changed: someone else got there first, or those entries are gone.",
          ),
        ];
  return reply(
    result.entries > 0 && !hasFailed ? "done" : "failed",
    [...blocks, ...result.failures.map(warning), result.entries > 0 && actions(...offers)],
    { changed: result.entries, signals: changed, errors: result.failures },
  );
}

export interface Preview {
  /** Such as "Resolve" or "Mute". */
  verb: string;
  signals: Signal[];
  /** Ends the sentence "Nothing has changed yet, because". */
  why: string;
  command: string;
  selection?: Selection;
  /** Shown in place of the worst of the signals. */
  listing?: Block[];
}

/** Shows what a command would touch, with a button to go ahead. */
export async function previewReply(
  { verb, signals, why, command, selection, listing }: Preview,
  context: Context,
): Promise<Reply> {
  const count = selection?.reduce((sum, { keys }) => sum + keys.length, 0);
  const scale = `${count === undefined ? "" : `${entries(count)} in `}${plural(signals.length, "signal")}`;
  const shown = context.view.worst(signals, context.limit ?? PAGE_SIZE).map((signal) => plainRow(signal, context));
  const named = signals.map((signal) => ({
    id: context.view.shortId(signal),
    summary: signal.subject.summary,
    count: signal.count,
  }));
  return reply(
    "unconfirmed",
    [
      heading(`${verb} ${scale}?`),
      ...(listing ? [] : [rows(shown), andMore(signals.length - shown.length)]),
      ...(listing ?? []).filter(({ type }) => type !== "actions"),
      note(`Nothing has changed yet, because ${why}.`),
      actions(
        await confirmAction(
          context,
          `Confirm: ${verb.toLowerCase()} ${plural(signals.length, "signal")}`,
          command,
          selection,
        ),
        // Going ahead is always the first action.
        ...(listing ?? []).flatMap((block) => (block.type === "actions" ? block.actions : [])),
      ),
    ],
    { changed: 0, unconfirmed: true, signals: named },
  );
}

/** Says that nothing matched, and shows what came nearest. */
export async function noMatchReply(
  target: Target,
  state: "open" | "resolved",
  context: Context,
  hint?: string,
): Promise<Reply> {
  const { view } = target;
  const candidates = view.signals().filter(({ open }) => open === (state === "open"));
  const ids = target.text.match(/^[0-9a-f]{4,7}$|\b[0-9a-f]{8,16}\b/gi) ?? [];
  const withThatId = [...new Set(ids)].flatMap((id) => view.withId(id)).slice(0, MOST_NEAREST);
  const near =
    withThatId.length > 0 || target.isByFilter
      ? withThatId
      : await likelyMeant(target.text, candidates, ({ subject }) => subject.summary, MOST_NEAREST);
  return reply(
    "failed",
    [
      text(`No ${state} signal matches ${quoted(target.text)}, so nothing changed.`),
      hint && note(hint),
      near.length > 0 && note("Nearest:"),
      rows(near.map((signal) => signalRow(signal, context))),
      skippedWarning(context),
    ],
    {
      changed: 0,
      signals: [],
      nearest: near.map((signal) => ({ id: view.shortId(signal), summary: signal.subject.summary })),
    },
  );
}
