import { ANSWERS, progressOf } from "../src/answers/answers.ts";
import {
  HINT_LIMIT,
  hintsOn,
  REPLY_LIMIT,
  removeHints,
  sendReply,
  setHint,
  WHEN_LIMITS,
} from "../src/answers/decide.ts";
import { hintItem, replyItem } from "../src/answers/items.ts";
import type { Signal } from "../src/backlog/signal.ts";
import { NotFound } from "../src/errors.ts";
import { accountOf } from "../src/insight/draft.ts";
import { type Dialog, heading, note, type Reply, reply, rows, text } from "../src/reply.ts";
import { plural, someOf } from "../src/text/words.ts";
import { hintRow } from "./answer-rows.ts";
import { signatureOf } from "./callers.ts";
import type { Command, Context } from "./command.ts";
import { anyId, isThemeId, onlyAPage, UsageError, withoutQuotes } from "./grammar.ts";
import { onPage, PAGE_SIZE, pager, plainRow } from "./rows.ts";
import { signalsWithIds, signalWithId, themeWithId } from "./target.ts";

type Said = { id: string; words: string };

/** `<id> [text]`. A short id must hold a digit, or "reply dead letter queue" would not be text to resolve. */
function idAndWords(typed: string): Said | undefined {
  const [, given = "", words = ""] = /^(id:\S+|\S{8,}|\S*\d\S*)(?:\s+(.*))?$/s.exec(typed) ?? [];
  const id = anyId(given);
  return id ? { id, words } : undefined;
}

/** Where no dialog can open, the words say what to type. */
function asking(dialog: Dialog, form: string, { prefix }: Context, ...more: (string | false)[]): Reply {
  const blocks = [text(dialog.about), ...more.map((one) => one && note(one)), text(`Type: ${prefix} ${form}`)];
  return { ...reply("usage", blocks, { error: `The text is missing: ${form}`, dialog }), dialog };
}

export const replyVerb: Command<Said> = {
  name: "reply",
  usage: "<id> <text>",
  about: "Answers the agents that reported a signal, even in the middle of their work",
  right: "triage",
  operatorsOnly: true,
  speaksToAgents: true,
  completes: "open",
  parse: idAndWords,
  async run({ id, words }, context) {
    const { core, view, caller } = context;
    const signals = core.merges.withMerged(view, signalsWithIds(context, [id]));
    const lead = signals[0] as Signal;
    if (words === "") {
      const [about, named] = [lead.subject.summary, isThemeId(id) ? id : lead.subject.id];
      const fields = [{ label: "Your reply", limit: REPLY_LIMIT }];
      const dialog = { title: "Reply to the agent", about, command: `reply id:${named}`, fields };
      return asking(dialog, `reply ${isThemeId(id) ? id : view.shortId(lead)} <text>`, context);
    }
    const sent = await sendReply(core, signals, withoutQuotes(words), signatureOf(caller));
    const item = replyItem(sent);
    return reply(
      "done",
      [
        heading(`Replied to ${someOf(item.agents, 3)}`),
        rows(view.worst(signals, PAGE_SIZE).map((signal) => plainRow(signal, context))),
        note(`The reply is ${progressOf(sent)}. It goes out at the agent's next tool call, or to its next run.`),
      ],
      item,
    );
  },
};

/** A quoted `when:` may hold quotes itself. One that a shell has unquoted runs to the end. */
function takeWhen(words: string): { text: string; when?: string } {
  const [, text, when] =
    /^(.*)(?:^|\s)when:["“](.*)["”]$/is.exec(words) ?? /^(.*)(?:^|\s)when:(\S.*)$/is.exec(words) ?? [];
  return { text: withoutQuotes((text ?? words).trim()), when };
}

async function themeNamed(id: string, context: Context) {
  await context.core.themes.ready();
  const theme = themeWithId(context, id);
  return { theme, named: isThemeId(id) ? theme.lead : signalWithId(context.view, id) };
}

export const hint: Command<Said> = {
  name: "hint",
  usage: '<id> <text> [when:"text"]',
  about: "Gives a workaround to every agent that meets this signal's theme, or a failure with that text",
  right: "triage",
  operatorsOnly: true,
  speaksToAgents: true,
  completes: "any",
  parse: idAndWords,
  async run({ id, words }, context) {
    const { core, view, caller, prefix, now } = context;
    const { theme, named } = await themeNamed(id, context);
    const old = hintsOn(core, theme).at(-1);
    if (words === "") {
      const start = old?.text ?? (await accountOf(view, named)).remedies.join(" ");
      const fields = [
        { label: "What should an agent do?", limit: HINT_LIMIT, start },
        {
          label: "Also when a failed call holds this text",
          option: "when",
          limit: WHEN_LIMITS.longest,
          start: old?.when,
        },
      ];
      const about = named === theme.lead ? theme.label : named.subject.summary;
      const dialog = { title: "Hint for agents", about, command: `hint id:${named.subject.id}`, fields };
      const offer = start !== "" && `${old ? "Its hint now" : "Its agent suggested"}: ${start}`;
      return asking(dialog, `hint ${view.shortId(named)} <text> [when:"text"]`, context, offer);
    }
    const given = takeWhen(words);
    if (given.text === "") throw new UsageError("Give the hint's text before when:.");
    const item = hintItem(core, await setHint(core, theme, named, given, signatureOf(caller)), now);
    return reply(
      "done",
      [
        heading(old ? "Replaced the hint" : "Added a hint"),
        rows([hintRow(item, now)]),
        note(`Any agent that meets this theme gets it, once a run. ${prefix} unhint ${item.id} removes it.`),
      ],
      item,
    );
  },
};

export const unhint: Command<string> = {
  name: "unhint",
  usage: "<id>",
  about: "Removes a theme's hint",
  right: "triage",
  operatorsOnly: true,
  speaksToAgents: true,
  completes: "any",
  parse: anyId,
  async run(id, context) {
    const { core, caller, prefix, now } = context;
    await core.themes.ready();
    // A hint outlives its entries, and is then known by the id that `hints` shows.
    const named = [...core.history.fold(ANSWERS).hints.values()].filter(({ signals }) => signals[0]?.startsWith(id));
    const hints = named.length === 1 ? named : hintsOn(core, themeWithId(context, id));
    if (hints.length === 0) throw new NotFound(`${id} has no hint. ${prefix} hints lists them.`);
    const items = hints.map((one) => hintItem(core, one, now));
    await removeHints(core, hints, signatureOf(caller));
    const blocks = [heading(`Removed ${plural(hints.length, "hint")}`), rows(items.map((item) => hintRow(item, now)))];
    return reply("done", [...blocks, note(`${prefix} undo brings it back.`)], { removed: items });
  },
};

export const hints: Command<number> = {
  name: "hints",
  usage: "",
  about: "The hints, how often each was shown, and whether its problem has slowed",
  right: "read",
  operatorsOnly: true,
  parse: onlyAPage,
  async run(page, context) {
    const { core, now, prefix, mayTriage } = context;
    await core.themes.ready();
    const all = [...core.history.fold(ANSWERS).hints.values()].reverse();
    const size = context.limit ?? (context.json ? all.length || 1 : PAGE_SIZE);
    const items = onPage(all, page, size).map((one) => hintItem(core, one, now));
    const removal = (id: string) => (mayTriage ? { label: "Remove", command: `unhint id:${id}` } : undefined);
    return reply(
      "done",
      [
        heading(all.length > 0 ? plural(all.length, "hint") : "No hints yet"),
        rows(items.map((item) => ({ ...hintRow(item, now), action: removal(item.signal_id) }))),
        all.length === 0 &&
          note(`${prefix} hint <id> <text> tells every agent that meets a problem how to get round it.`),
        ...pager("hints", page, all.length, size),
      ],
      { items, total: all.length },
    );
  },
};
