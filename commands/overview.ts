import { itemsOf } from "../src/backlog/list.ts";
import { heading, note, reply, rows, text } from "../src/reply.ts";
import { number, plural } from "../src/text/words.ts";
import { type Command, nothing } from "./command.ts";
import { signalRow, skippedWarning } from "./rows.ts";
import { deliveryWarnings } from "./status.ts";

/** `/friction` alone. */
export const overview: Command<true> = {
  name: "",
  usage: "",
  about: "The ten worst open signals",
  right: "read",
  parse: nothing,
  async run(_, context) {
    const { core, view, prefix, caller } = context;
    const { worst, ...totals } = view.overview();
    const more = totals.signals - totals.muted - worst.length;
    const health = core.backlog.ledgers.map(({ store }) => store.health());
    const isUnreadable = health.some(({ error }) => error);
    const isWhole = health.every(({ skippedCount }) => skippedCount === 0);
    const nothingOpen = isWhole ? "No open friction" : "Nothing is open on the lines that could be read";
    const counts = [
      plural(totals.signals, "open signal"),
      plural(totals.occurrences, "occurrence"),
      `${number(totals.major)} major`,
    ];
    const blocks = [
      totals.signals > 0 ? heading(counts.join(" · ")) : !isUnreadable && heading(nothingOpen),
      rows(worst.map((signal) => signalRow(signal, context))),
      more > 0 && note(`${number(more)} more: ${prefix} list`),
      totals.muted > 0 && note(`${number(totals.muted)} muted: ${prefix} list is:muted`),
      !health.some(({ exists, error }) => exists || error) &&
        text("No ledger exists yet. Connect an agent with friction setup, or try friction demo."),
      skippedWarning(context),
    ];
    const data = context.json ? { ...totals, items: await itemsOf(view, worst) } : undefined;
    return reply("done", [...blocks, ...(caller.agent === undefined ? await deliveryWarnings(core) : [])], data);
  },
};
