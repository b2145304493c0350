import { itemsOf } from "../src/backlog/list.ts";
import { themeItem } from "../src/insight/theme-item.ts";
import { heading, note, reply, rows, text } from "../src/reply.ts";
import { number, plural } from "../src/text/words.ts";
import type { Theme } from "../src/themes/theme.ts";
import { type Command, nothing } from "./command.ts";
import { lookAgain } from "./looks.ts";
import { signalRow, skippedWarning } from "./rows.ts";
import { deliveryWarnings } from "./status.ts";
import { detailsAction, themeRow } from "./theme-rows.ts";

const MOST_RECURRING = 5;

/** `/friction` alone. */
export const overview: Command<true> = {
  name: "",
  usage: "",
  about: "The ten worst open signals, and the themes that keep coming back",
  right: "read",
  parse: nothing,
  async run(_, context) {
    const { core, view, prefix, caller, now } = context;
    const isGrouped = await core.themes.readySoon();
    // A script's run is nobody's look.
    const unseen = caller.agent === undefined && !context.json ? await lookAgain(core, caller) : 0;
    const totals = view.overview();
    const worst = core.merges.worst(view);
    const shown = new Set(
      core.merges.withMerged(view, worst).flatMap(({ open, subject }) => (open && !subject.muted ? subject : [])),
    );
    const more = totals.signals - totals.muted - shown.size;
    // A theme that is one of the rows above, and no more, would say nothing new.
    const isShown = ({ counted: signals, count }: Theme) =>
      signals.every(({ subject }) => shown.has(subject)) &&
      worst.some((row) => row.count === count && signals.some(({ subject }) => subject === row.subject));
    const recurring = core.themes
      .recurring(view)
      .filter((theme) => !isShown(theme))
      .slice(0, MOST_RECURRING);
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
      unseen > 0 && note(`${number(unseen)} new since you last looked: ${prefix} list is:new`),
      more > 0 && note(`${number(more)} more: ${prefix} list`),
      totals.muted > 0 && note(`${number(totals.muted)} muted: ${prefix} list is:muted`),
      recurring.length > 0 && heading("Keeps coming back"),
      rows(recurring.map((theme) => themeRow(theme, now, detailsAction(theme)))),
      !isGrouped && recurring.length === 0 && note(`Not grouped yet: ${prefix} themes waits for it.`),
      !health.some(({ exists, error }) => exists || error) &&
        text(
          "No ledger exists yet. Connect an agent with friction setup, read your logs with friction follow, or try friction demo.",
        ),
      skippedWarning(context),
    ];
    const data = context.json
      ? {
          ...totals,
          items: await itemsOf(view, worst),
          recurring: recurring.map((theme) => themeItem(view, theme, now)),
        }
      : undefined;
    return reply("done", [...blocks, ...(caller.agent === undefined ? await deliveryWarnings(core) : [])], data);
  },
};
