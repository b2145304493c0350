import { reopenAs } from "../src/alerts/reopens.ts";
import type { Resolution } from "../src/backlog/signal.ts";
import { select } from "../src/backlog/triage.ts";
import { reply, text } from "../src/reply.ts";
import { isSignatureOf, signatureOf } from "./callers.ts";
import type { Command } from "./command.ts";
import { triagedReply } from "./outcome.ts";

export const undo: Command<{ at: string | undefined }> = {
  name: "undo",
  usage: "",
  about: "Reopens what your last resolve closed",
  right: "triage",
  // The Undo button names its own resolve, which by then may not be the last.
  parse: (words) => (/^(at:\S+)?$/.test(words) ? { at: words.slice("at:".length) || undefined } : undefined),
  async run(args, context) {
    const { view, caller, core } = context;
    // The stamps themselves say who resolved what, so there is no other record to keep or to lose.
    let last: Resolution | undefined;
    for (const { resolution } of core.backlog.occurrences()) {
      if (!resolution || (last && resolution.time <= last.time) || (args.at && resolution.at !== args.at)) continue;
      if (isSignatureOf(caller, resolution.by)) last = resolution;
    }
    if (!last) {
      const problem = args.at ? "That resolve has been undone already." : "You have no resolve to undo.";
      return reply("failed", [text(problem)], { changed: 0, signals: [] });
    }
    const { at, by } = last;
    const resolved = view.signals().filter(({ resolution }) => resolution);
    const selection = select(view, resolved, ({ resolution }) => resolution?.at === at && resolution.by === by);
    return triagedReply("Reopened", await reopenAs(core, selection, signatureOf(caller), at), [], context);
  },
};
