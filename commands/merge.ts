import type { Signal } from "../src/backlog/signal.ts";
import { actions, heading, note, type Reply, reply, rows, text } from "../src/reply.ts";
import { mask } from "../src/text/secrets.ts";
import { plural } from "../src/text/words.ts";
import * as decide from "../src/themes/decide.ts";
import { signatureOf } from "./callers.ts";
import type { Command, Context } from "./command.ts";
import { anyId, isThemeId, UsageError, withoutQuotes } from "./grammar.ts";
import { andMore, PAGE_SIZE, plainRow } from "./rows.ts";
import { signalsWithIds, signalWithId, themeWithId } from "./target.ts";
import { detailsAction, themeRow } from "./theme-rows.ts";

export const deciderOf = ({ caller }: Context): decide.Decider => ({
  by: mask(signatureOf(caller)),
  byAgent: caller.agent === undefined ? undefined : true,
});

/** What was decided, the signals concerned, and the theme that the first of them is in now. */
async function decidedReply(said: string, signals: Signal[], context: Context, listed = signals): Promise<Reply> {
  const { core, view, now, prefix } = context;
  await core.themes.ready();
  const theme = signals[0] && core.themes.of(view, signals[0].subject);
  return reply(
    "done",
    [
      heading(said),
      rows(view.worst(listed, PAGE_SIZE).map((signal) => plainRow(signal, context))),
      andMore(listed.length - PAGE_SIZE),
      theme && listed.length > 1 && note("Their theme:"),
      theme && listed.length !== 1 && rows([themeRow(theme, now)]),
      note(`${prefix} undo takes it back.`),
      theme && actions(detailsAction(theme)),
    ],
    { signal_ids: signals.map((signal) => view.shortId(signal)), theme_id: theme?.id ?? "", label: theme?.label ?? "" },
  );
}

export const merge: Command<string[]> = {
  name: "merge",
  usage: "<id> <id>…",
  about: "Says that these signals, or these themes' signals, are one problem",
  right: "triage",
  parse(words) {
    const ids = words.split(/[\s,]+/).map(anyId);
    return ids.every((id) => id !== undefined) ? ids : undefined;
  },
  async run(ids, context) {
    const { core, view } = context;
    const signals = signalsWithIds(context, ids);
    if (signals.length < 2) throw new UsageError("A merge takes two or more signals: merge <id> <id>…");
    const subjects = signals.map(({ subject }) => subject);
    const isNew = await decide.merge(core, subjects, deciderOf(context));
    const set = core.merges.withMerged(view, signals);
    if (isNew) return decidedReply(`Merged ${plural(set.length, "signal")}`, set, context);
    return reply("done", [text("Those are merged already.")], { signal_ids: set.map((one) => view.shortId(one)) });
  },
};

export const split: Command<string> = {
  name: "split",
  usage: "<id>",
  about: "Takes a signal out of its merged set and its theme, and keeps it out",
  right: "triage",
  completes: "any",
  parse: anyId,
  async run(id, context) {
    const { core, view, prefix } = context;
    if (isThemeId(id)) throw new UsageError(`A split takes one signal's id. ${prefix} show ${id} lists the theme's.`);
    const signal = signalWithId(view, id);
    const isNew = await decide.split(core, signal.subject, deciderOf(context));
    if (isNew) return decidedReply("Split 1 signal into a theme of its own", [signal], context);
    return reply("done", [text("That signal is a theme of its own already.")], { signal_ids: [view.shortId(signal)] });
  },
};

export const title: Command<{ id: string; text: string }> = {
  name: "title",
  usage: "<id> <text>",
  about: "Names a theme, or the theme of a signal",
  right: "triage",
  operatorsOnly: true,
  parse(words) {
    // A short id could be a word, and "title dead link" is text to resolve.
    const [, given = "", text = ""] = /^(id:\S+|\S{8,})\s+(.+)$/s.exec(words) ?? [];
    const id = anyId(given);
    return id ? { id, text: withoutQuotes(text) } : undefined;
  },
  async run({ id, text }, context) {
    await context.core.themes.ready();
    const { all } = themeWithId(context, id);
    await decide.retitle(context.core, (all[0] as Signal).subject, text, deciderOf(context).by);
    return decidedReply("Titled the theme", [...all], context, []);
  },
};
