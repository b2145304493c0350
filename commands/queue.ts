import { waitingForHuman } from "../src/backlog/filter.ts";
import { pageAmong } from "../src/backlog/list.ts";
import { heading, reply, rows } from "../src/reply.ts";
import { ago, NO_TIME, showDuration } from "../src/text/time.ts";
import { plural } from "../src/text/words.ts";
import { replyAction, replyStatus } from "./answer-rows.ts";
import type { Command } from "./command.ts";
import { onlyAPage } from "./grammar.ts";
import { listingFor } from "./list.ts";
import { onPage, PAGE_SIZE, pager, signalRow, skippedWarning } from "./rows.ts";

export const queue: Command<number> = {
  name: "queue",
  usage: "",
  about: "Open signals that need a human, oldest first",
  right: "read",
  parse: onlyAPage,
  async run(page, context) {
    const { view, now } = context;
    const waiting = waitingForHuman(view);
    const size = context.limit ?? (context.json ? waiting.length || 1 : PAGE_SIZE);
    const signals = onPage(waiting, page, size);
    const shown = signals.map((signal) => {
      const row = signalRow(signal, context);
      // For a signal that was seen once, its age would only repeat the time that it has waited.
      if (signal.firstSeen === signal.lastSeen)
        row.notes = row.notes.filter((note) => note !== ago(signal.lastSeen, now));
      if (signal.firstSeen !== NO_TIME) row.notes.push(`waiting ${showDuration(Math.max(0, now - signal.firstSeen))}`);
      const status = context.caller.agent === undefined && replyStatus(context, signal);
      if (status) row.notes.push(`reply ${status}`);
      const mayReply = context.mayTriage && context.caller.agent === undefined;
      return { ...row, secondAction: mayReply ? replyAction(signal.subject.id) : undefined };
    });
    const blocks = [
      heading(
        waiting.length > 0
          ? `${plural(waiting.length, "signal")} waiting for a human`
          : "Nothing is waiting for a human",
      ),
      rows(shown),
      ...pager("queue", page, waiting.length, size),
      skippedWarning(context),
    ];
    return reply("done", blocks, await listingFor(context, pageAmong(waiting, signals, (page - 1) * size)));
  },
};
