import type { Signal } from "../src/backlog/signal.ts";
import { latestResolved, reopenAs, type Selection, selectionOf } from "../src/backlog/triage.ts";
import type { History } from "../src/history/history.ts";
import { groupBy } from "../src/maps.ts";
import { reply, text } from "../src/reply.ts";
import { signatureOf } from "./callers.ts";
import { anything, type Command } from "./command.ts";
import { noMatchReply, previewReply, triagedReply } from "./outcome.ts";
import { doubtAbout, findTarget } from "./target.ts";

export const reopen: Command<string> = {
  name: "reopen",
  usage: "[id or text] [filters]",
  about: "Takes back the latest resolve of those signals",
  right: "triage",
  completes: "resolved",
  parse: anything,
  async run(words, context) {
    const { core, caller } = context;
    const apply = async (selection: Selection) =>
      triagedReply("Reopened", await reopenAs(core, selection, signatureOf(caller)), [], context);
    if (context.previewed) return apply(context.previewed);

    const target = await findTarget(context, words);
    if (target.signals.length === 0) return noMatchReply(target, "resolved", context);
    // Merged signals are resolved together, so they have one latest resolve between them.
    const sets = groupBy(target.signals, ({ subject }) => core.merges.setOf(subject)[0]);
    const entries = [...sets.values()].flatMap(latestResolved);
    if (entries.length === 0) {
      return reply("failed", [text("That is already open, so nothing changed.")], { changed: 0, signals: [] });
    }
    const signals = target.view.of(new Set(entries.map(({ subject }) => subject)));
    const selection = selectionOf(entries);
    // A second press of Reopen must not erase the name and reason of the resolve before.
    const isOpenAgain = wasLastReopened(core.history, signals);
    const why =
      doubtAbout(target, signals.length) ??
      (isOpenAgain && "it was reopened already, so this takes back an earlier resolve");
    if (!why || context.confirmed) return apply(selection);
    return previewReply({ verb: "Reopen", signals, why, command: `reopen ${words}`, selection }, context);
  },
};

/** Whether any of these is open, and was reopened since it was last resolved. */
function wasLastReopened({ decisions }: History, signals: readonly Signal[]): boolean {
  const undecided = new Set(signals.flatMap(({ open, subject }) => (open ? subject.id : [])));
  return decisions.toReversed().some(({ type, signals: ids }) => {
    if (type === "resolve") for (const id of ids) undecided.delete(id);
    return type === "reopen" && ids.some((id) => undecided.has(id));
  });
}
