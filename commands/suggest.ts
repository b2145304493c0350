import { holds, matchForm } from "../src/backlog/match.ts";
import type { Signal } from "../src/backlog/signal.ts";
import { plural, withCount } from "../src/text/words.ts";
import type { Suggestion } from "./chat.ts";
import type { Command, Context } from "./command.ts";
import { splitVerb } from "./grammar.ts";
import { listMeantBy } from "./list-meant.ts";

const MOST = 25;
const LONGEST_VALUE = 100;

const OFFERED = {
  open: (signal: Signal) => signal.open,
  resolved: (signal: Signal) => signal.resolution !== undefined,
  muted: (signal: Signal) => signal.subject.muted,
  assigned: (signal: Signal) => signal.subject.assignee !== undefined,
  any: () => true,
};

/** Ways to finish a command. Enter picks the first, so it is always the typed text or a verb that changes nothing. */
export function suggest(text: string, context: Context): Suggestion[] {
  const typed = text.trim();
  const { verb, words } = splitVerb(typed);
  const allowed = context.commands.filter(({ right }) => context.mayTriage || right !== "triage");
  const command = allowed.find(({ name }) => name === verb);
  const asTyped = (note?: string) => (typed && typed.length <= LONGEST_VALUE ? [{ value: typed, note }] : []);
  if (command) {
    const signals = command.completes ? matching(words, OFFERED[command.completes], context) : [];
    return [
      ...asTyped(typed === command.name ? command.about : undefined),
      ...offers(command.name, signals, context),
    ].slice(0, MOST);
  }

  const verbs = allowed.filter(({ name }) => words === "" && name.startsWith(verb)).map(verbSuggestion);
  const signals = typed === "" ? [] : matching(typed, OFFERED.open, context);
  const literal = context.mayTriage ? asTyped(`resolves ${plural(signals.length, "signal")}`) : [];
  const list = typed === "" ? undefined : listMeantBy(matchForm(typed));
  const views = list && list.length <= LONGEST_VALUE ? [{ value: list }] : [];
  return [...views, ...literal, ...verbs, ...offers(context.mayTriage ? "resolve" : "show", signals, context)].slice(
    0,
    MOST,
  );
}

const verbSuggestion = ({ name, about }: Command): Suggestion => ({ value: name, note: about });

function matching(words: string, isOffered: (signal: Signal) => boolean, { view }: Context): Signal[] {
  const needle = matchForm(words);
  const mayBeId = /^[0-9a-f]{4,}$/.test(needle);
  return view
    .signals((subject) => needle === "" || holds(subject, needle) || (mayBeId && subject.id.startsWith(needle)))
    .filter(isOffered);
}

function offers(verb: string, signals: Signal[], { view }: Context): Suggestion[] {
  return view.worst(signals, MOST).map((signal) => {
    const value = `${verb} ${view.shortId(signal)}`;
    return { value, note: `${withCount(signal.severity, signal.count)} · ${signal.subject.summary}` };
  });
}
