import { tooWide } from "../src/backlog/match.ts";
import { isResolved, reopenAs, type Selection, select } from "../src/backlog/triage.ts";
import { reply, text } from "../src/reply.ts";
import { signatureOf } from "./callers.ts";
import { anything, type Command } from "./command.ts";
import { noMatchReply, previewReply, triagedReply } from "./outcome.ts";
import { findTarget } from "./target.ts";

export const reopen: Command<string> = {
  name: "reopen",
  usage: "<id or text> [agent:NAME] [kind:KIND]",
  about: "Takes the resolve off those entries again",
  right: "triage",
  completes: "resolved",
  parse: anything,
  async run(words, context) {
    const apply = async (selection: Selection) =>
      triagedReply("Reopened", await reopenAs(context.core, selection, signatureOf(context.caller)), [], context);
    if (context.previewed) return apply(context.previewed);

    const target = findTarget(context, words);
    if (target.signals.length === 0) return noMatchReply(target, "resolved", context);
    const signals = target.signals.filter(({ resolution }) => resolution);
    if (signals.length === 0) {
      return reply("failed", [text("That is already open, so nothing changed.")], { changed: 0, signals: [] });
    }
    const selection = select(target.view, signals, isResolved);
    const why = target.needle !== undefined && tooWide(target.needle, signals.length);
    if (!why || context.confirmed) return apply(selection);
    return previewReply({ verb: "Reopen", signals, why, command: `reopen ${words}`, selection }, context);
  },
};
