import { matchForm } from "../src/backlog/match.ts";
import { addMutes, liftMutes, type Mute, ruleFor, rulesCovering } from "../src/backlog/mutes.ts";
import type { Signal } from "../src/backlog/signal.ts";
import { isOpen, select } from "../src/backlog/triage.ts";
import type { MuteRule } from "../src/history/decisions.ts";
import { actions, type Block, type CommandAction, heading, note, type Reply, reply, rows, text } from "../src/reply.ts";
import { unquoted } from "../src/text/normalise.ts";
import { mask } from "../src/text/secrets.ts";
import { formatTime, showDuration } from "../src/text/time.ts";
import { plural } from "../src/text/words.ts";
import { signatureOf } from "./callers.ts";
import { anything, type Command, type Context } from "./command.ts";
import { duration, takeOptions, UsageError } from "./grammar.ts";
import { noMatchReply, previewReply } from "./outcome.ts";
import { andMore, PAGE_SIZE, plainRow, quoted } from "./rows.ts";
import { doubtAbout, findTarget, signalWithId, type Target, textTarget } from "./target.ts";
import { previewedSignals } from "./theme-preview.ts";

export function muteAction({ subject }: Signal): CommandAction {
  return subject.muted
    ? { label: "Unmute", command: `unmute id:${subject.id}` }
    : { label: "Mute 24h", command: `mute id:${subject.id} for:24h` };
}

export const mute: Command<string> = {
  name: "mute",
  usage: "[id or text] [filters] [for:2h]",
  about: "Stops alerts for a signal, or for all that hold the text, now or later. Alone, lists the mutes",
  right: (words) => (words === "" ? "read" : "triage"),
  operatorsOnly: true,
  completes: "open",
  parse: (words) => words,
  async run(words, context) {
    if (words === "") return listMutes(context);
    const { core } = context;
    const { options, rest } = words.startsWith("text:") ? { options: {}, rest: words } : takeOptions(words, ["for"]);
    const span = duration("for", "for" in options ? options.for : undefined);
    const target = await muteTarget(rest, context);
    const open = target.signals.filter((signal) => signal.open);
    const why = target.isNarrowed ? "a mute covers a whole signal, for every agent" : doubtAbout(target, open.length);
    if (why && !context.confirmed) {
      if (open.length === 0 && target.isNarrowed) return noMatchReply(target, "open", context);
      const selection = target.isNarrowed ? select(target.view, open, isOpen) : undefined;
      return previewReply({ verb: "Mute", signals: open, why, command: `mute ${words}`, selection }, context);
    }

    const rules = await addMutes(core, rulesFor(target), signatureOf(context.caller), span);
    const what =
      target.needle === undefined ? plural(rules.length, "signal") : `every signal with ${quoted(mask(target.needle))}`;
    return reply(
      "done",
      [
        heading(`Muted ${what} ${span ? `for ${showDuration(span)}` : "until you unmute it"}`),
        rows(context.view.worst(open, PAGE_SIZE).map((signal) => plainRow(signal, context))),
        andMore(open.length - PAGE_SIZE),
        note(
          open.length > 0
            ? "Muted signals stay open, but raise no alert from any agent and leave the top ten."
            : "No open signal matches yet.",
        ),
        rules.length === 1 && actions(unmuteAction(rules[0] as Mute)),
      ],
      { mutes: rules.map(muteData) },
    );
  },
};

export const unmute: Command<string> = {
  name: "unmute",
  usage: "<id or text>",
  about: "Lifts a mute",
  right: "triage",
  operatorsOnly: true,
  completes: "muted",
  parse: anything,
  async run(words, context) {
    const { core } = context;
    const lifted = await rulesNamed(words, context);
    if (lifted.length === 0) {
      return reply("failed", [text(`No mute matches ${quoted(words)}. ${context.prefix} mute lists them.`)], {
        mutes: [],
      });
    }
    await liftMutes(core, lifted, signatureOf(context.caller));
    const titles = lifted.map((rule) => ({ title: titleOf(rule), notes: [] }));
    return reply("done", [heading(`Lifted ${plural(lifted.length, "mute")}`), rows(titles)], {
      mutes: lifted.map(muteData),
    });
  },
};

/** A button gives its text after `text:`, so that nothing in it is read as an id or an option. */
async function muteTarget(words: string, context: Context): Promise<Target> {
  const { view, previewed } = context;
  if (previewed)
    return { view, signals: previewedSignals(previewed, context), text: words, isNarrowed: true, reason: "" };
  const target = words.startsWith("text:")
    ? textTarget(view, words.slice("text:".length))
    : await findTarget(context, words);
  if (target.needle === "") throw new UsageError("Give a signal's id, or some text from its summary.");
  // As text, a mistyped id would be muted in the belief that its signal was.
  if (target.signals.length === 0 && /^[0-9a-f]{8,16}$/i.test(words)) signalWithId(view, words);
  // A rule for text knows no filters, so with them it is the signals that are muted.
  return target.isNarrowed ? { ...target, needle: undefined } : target;
}

function rulesFor({ needle, signals, isByFilter }: Target): MuteRule[] {
  if (needle !== undefined) return [{ type: "text", value: mask(needle), label: mask(needle) }];
  return signals.filter(({ open }) => open || !isByFilter).map(({ subject }) => ruleFor(subject));
}

/** The rule with exactly this text or id, even if its signal is gone; else all that cover what the words name. */
async function rulesNamed(words: string, context: Context): Promise<Mute[]> {
  const typed = matchForm(words.replace(/^(text|id):/, ""));
  const { mutes } = context.core;
  const exact = mutes.filter(({ type, value }) =>
    type === "text" ? value === typed || value === unquoted(typed) : typed.length >= 8 && value.startsWith(typed),
  );
  const isById = exact.some(({ type }) => type === "signal");
  if (exact.length > 0 && !isById) return exact;
  const signals = isById ? context.view.withId(typed) : (await muteTarget(words, context)).signals;
  return [
    ...new Set([
      ...exact,
      ...rulesCovering(
        mutes,
        signals.map(({ subject }) => subject),
      ),
    ]),
  ];
}

const unmuteAction = ({ type, value }: Mute): CommandAction => ({
  label: "Unmute",
  command: `unmute ${type === "text" ? "text" : "id"}:${value}`,
});

const titleOf = ({ type, label }: Mute) => (type === "text" ? `Any summary with “${label}”` : label);

export function muteData({ type, value, label, by, since, until }: Mute) {
  return { type, value, label, by, since: formatTime(since), until: until ? formatTime(until) : "" };
}

/** The rules in force, for `mute` and `status`. */
export function muteRows({ core, now }: Context): Block {
  return rows(
    core.mutes.map((rule) => ({
      id: rule.type === "signal" ? core.backlog.signals.shortId(rule.value) : undefined,
      title: titleOf(rule),
      notes: [`by ${rule.by}`, rule.until ? `${showDuration(rule.until - now)} left` : "until unmuted"],
    })),
  );
}

function listMutes(context: Context): Reply {
  const { mutes } = context.core;
  const usage = note(
    `${context.prefix} mute <id or text> [for:2h] adds one; ${context.prefix} unmute <id or text> lifts it.`,
  );
  return reply(
    "done",
    [heading(mutes.length > 0 ? plural(mutes.length, "mute") : "Nothing is muted"), muteRows(context), usage],
    {
      mutes: mutes.map(muteData),
    },
  );
}
