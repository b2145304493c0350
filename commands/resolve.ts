import { resolveAs } from "../src/answers/decide.ts";
import { matchForm } from "../src/backlog/match.ts";
import { isOpen, newStamp, type Selection, select } from "../src/backlog/triage.ts";
import { type Action, actions, type Reply, reply, rows, text, warning } from "../src/reply.ts";
import { mask } from "../src/text/secrets.ts";
import { nearestWord } from "../src/text/typo.ts";
import { signatureOf, speaksAsOperator } from "./callers.ts";
import { anything, type Command, type Context } from "./command.ts";
import { anyId, isThemeId, pageNumber, splitVerb, takeOptions, takeReason } from "./grammar.ts";
import { formOf } from "./help.ts";
import { listMeantBy } from "./list-meant.ts";
import { noMatchReply, previewReply, triagedReply } from "./outcome.ts";
import { andMore, PAGE_SIZE, signalRow } from "./rows.ts";
import { doubtAbout, findTarget, leftOutBy, type Target, textTarget, withBareIds } from "./target.ts";
import {
  choosingBlocks,
  decideAsPreviewed,
  exceptOption,
  previewedSignals,
  undoAlong,
  without,
} from "./theme-preview.ts";

export const resolve: Command<string> = {
  name: "resolve",
  usage: "[id or text] [filters] [except:IDS] [reason:…]",
  about:
    "Resolves the open entries of a signal or theme, or of every signal that holds the text and passes the filters",
  right: "triage",
  completes: "open",
  parse: anything,
  async run(words, context) {
    const { reason, rest } = takeReason(words);
    const { options, rest: named } = takeOptions(rest, ["except", "page"]);
    if (NAMES_THEME.test(named)) return resolveTheme({ named, reason, ...options }, context);
    if (!context.previewed) return resolveTarget(await findTarget(context, words), `resolve ${words}`, context);
    return resolveSelection(context.previewed, reason, context);
  },
};

const NAMES_THEME = /^(?:id[:=]t[0-9a-f]{4,16}|t[0-9a-f]{8,16})(?:\s+[a-z]+:.*)?$/is;

/** A theme is a guess, so it is always previewed. */
async function resolveTheme(
  { named, reason, except, page }: { named: string; reason: string; except?: string; page?: string },
  context: Context,
): Promise<Reply> {
  const leftOut = leftOutBy(except, context);
  let selection = context.previewed;
  if (!selection) {
    const target = await findTarget(context, named);
    const open = target.signals.filter((signal) => signal.open);
    if (open.length === 0) return resolveTarget(target, "", context);
    const kept = without(open, leftOut);
    selection = select(target.view, kept, isOpen);
    if (!context.confirmed) {
      const commandWith = (options: string) => `resolve ${named}${options}${reason && ` reason:${mask(reason)}`}`;
      const listing = choosingBlocks({ kept, leftOut, page: pageNumber(page) }, commandWith, context);
      const command = commandWith(exceptOption(leftOut, context));
      return previewReply(
        { verb: "Resolve", signals: kept, why: THEME_IS_A_GUESS, command, selection, listing },
        context,
      );
    }
  }
  const stamp = newStamp(context.core.clock(), signatureOf(context.caller), reason);
  // The resolve comes last, since that is what `undo` finds.
  const failures = await decideAsPreviewed(previewedSignals(selection, context), leftOut, context, stamp.at);
  const answer = await resolveSelection(selection, reason, context, [], stamp);
  if ((answer.data as { changed: number }).changed === 0) await undoAlong(stamp.at, context);
  return { ...answer, blocks: [...answer.blocks, ...failures.map(warning)] };
}

const THEME_IS_A_GUESS = "a theme is a guess at one cause";

/** `/friction <text>`. */
export const resolveText: Command<string> = {
  name: "<text>",
  usage: "",
  about: "Resolves every open signal whose summary holds the text",
  right: "triage",
  parse: anything,
  async run(typed, context) {
    const target = textTarget(context.view, typed);
    if (context.previewed) return resolveSelection(context.previewed, "", context, muteOffer(target, context));
    const list = listMeantBy(matchForm(typed));
    const meant = list ?? verbNear(typed, context);
    const advice = meant ? `Did you mean ${context.prefix} ${meant}?` : adviceFor(typed, context);
    const answer = await (target.signals.some(({ open }) => open || !list)
      ? resolveTarget(target, typed, context, meant)
      : noMatchReply(target, "open", context, advice));
    if (list && answer.outcome !== "done") offer(answer, { label: "Show the list", command: list });
    return answer;
  },
};

/** Adds a button after any others, since a preview's first must go ahead. */
function offer({ blocks }: Reply, action: Action): void {
  const block = blocks.find((one) => one.type === "actions");
  if (block) block.actions.push(action);
  else blocks.push(actions(action));
}

function verbNear(typed: string, { commands }: Context): string | undefined {
  // The match form of "--help" is "-help", which is one typo away from the verb.
  const word = matchForm(typed);
  const verbs = commands.map(({ name }) => name);
  return word.includes(" ") ? undefined : nearestWord(word, verbs, 1);
}

/** Text that matches nothing was often meant as a command. */
function adviceFor(typed: string, context: Context): string {
  const { prefix, commands, view } = context;
  const id = anyId(withBareIds(typed, view));
  if (id && (isThemeId(id) ? context.core.themes.withId(view, id) : view.withId(id)).length > 0)
    return `An id needs a verb: ${prefix} show ${id}, or ${prefix} resolve id:${id}`;
  const { verb } = splitVerb(typed);
  const command = commands.find(({ name }) => name === verb);
  if (command) return `That was read as text, since the verb's form is ${formOf(command, prefix)}`;
  return `${prefix} list <words> searches details too, and ${prefix} help lists the verbs.`;
}

async function resolveTarget(target: Target, command: string, context: Context, meant?: string): Promise<Reply> {
  const { view, signals, reason } = target;
  const open = signals.filter((signal) => signal.open);
  if (signals.length === 0) return noMatchReply(target, "open", context);
  if (open.length === 0 && target.isByFilter) return noMatchReply(target, "open", context);
  if (open.length === 0) return alreadyResolved(target, context);

  const selection = select(view, open, isOpen);
  const why = meant
    ? `you may have meant ${context.prefix} ${meant}`
    : target.hasTheme
      ? THEME_IS_A_GUESS
      : doubtAbout(target, open.length);
  if (why && !context.confirmed)
    return previewReply({ verb: "Resolve", signals: open, why, command, selection }, context);
  return resolveSelection(selection, reason, context, muteOffer(target, context));
}

/** Stamps the entries as one action by this caller, and offers Undo. */
async function resolveSelection(
  selection: Selection,
  reason: string,
  context: Context,
  offers: Action[] = [],
  stamp = newStamp(context.core.clock(), signatureOf(context.caller), reason),
) {
  const { core, caller } = context;
  const result = await resolveAs(core, selection, stamp, speaksAsOperator(caller));
  const fate = caller.harness
    ? `The reason is kept, but is not sent to agents as the operator's, since this ran inside ${caller.harness}.`
    : "The reason goes to the agents that reported it, as a reply does.";
  const undo = { label: "Undo", command: `undo at:${stamp.at}` };
  return triagedReply("Resolved", result, [undo, ...offers], context, reason && caller.agent === undefined ? fate : "");
}

/** Offers a mute, because resolved noise comes back with its next entry. */
function muteOffer({ needle, isNarrowed }: Target, { caller }: Context): Action[] {
  if (needle === undefined || isNarrowed || caller.agent !== undefined) return [];
  return [{ label: "Mute this text", command: `mute text:${needle}` }];
}

function alreadyResolved({ view, signals }: Target, context: Context): Reply {
  const shown = view.worst(signals, PAGE_SIZE);
  const described = signals.map((signal) => ({
    id: view.shortId(signal),
    summary: signal.subject.summary,
    resolved_at: signal.resolution?.at,
    resolved_by: signal.resolution?.by,
  }));
  return reply(
    "failed",
    [
      text("That is already resolved, so nothing changed."),
      rows(shown.map((signal) => signalRow(signal, context))),
      andMore(signals.length - shown.length),
    ],
    { changed: 0, signals: [], already_resolved: described },
  );
}
