import { filterSignals, narrowed } from "../src/backlog/filter.ts";
import { matchText, tooWide } from "../src/backlog/match.ts";
import type { Signal } from "../src/backlog/signal.ts";
import type { View } from "../src/backlog/view.ts";
import { FrictionError, NotFound } from "../src/errors.ts";
import { someOf } from "../src/text/words.ts";
import type { Theme } from "../src/themes/theme.ts";
import type { Context } from "./command.ts";
import { parseFilter, takeFilters } from "./filters.ts";
import { anId, isThemeId, takeOptions, takeReason, UsageError } from "./grammar.ts";

/** The signals that `<id or text>` names. */
export interface Target {
  /** Narrowed, if `agent:` or its like was given. */
  view: View;
  /** Open and resolved. */
  signals: Signal[];
  /** The text as it was typed. */
  text: string;
  /** The text in match form. It is absent when ids, or only filters, were given. */
  needle?: string;
  /** The id of a theme was among them. */
  hasTheme?: boolean;
  isNarrowed: boolean;
  /** Filters chose the signals, and did not only narrow some text by agent or kind. */
  isByFilter?: boolean;
  reason: string;
}

export function signalWithId(view: View, id: string): Signal {
  const [signal, ...others] = view.withId(id);
  if (!signal) throw new NotFound(`No signal has the id ${id}. Its entries may have left the ledger.`);
  if (others.length === 0) return signal;
  const ids = [signal, ...others].map((one) => view.shortId(one));
  throw new FrictionError(`${id} is the start of several ids: ${someOf(ids, 5)}. Give more digits.`);
}

type Asking = Pick<Context, "core" | "view">;

/** The theme with this id, or the one that holds the signal with this id. Themes are ready whenever a command has a theme's id. */
export function themeWithId({ core, view }: Asking, id: string): Theme {
  const found = isThemeId(id) ? core.themes.withId(view, id) : [core.themes.of(view, signalWithId(view, id).subject)];
  const [theme, ...others] = found;
  if (!theme) throw new NotFound(`No theme has the id ${id}. Its entries may have left the ledger.`);
  if (others.length === 0) return theme;
  throw new FrictionError(
    `${id} is the start of several ids: ${someOf(
      found.map((one) => one?.id ?? ""),
      5,
    )}. Give more digits.`,
  );
}

/** The signals with these ids, and all those of the themes with these ids. */
export function signalsWithIds(asking: Asking, ids: readonly string[]): Signal[] {
  const signals = ids.flatMap((id) => (isThemeId(id) ? themeWithId(asking, id).all : signalWithId(asking.view, id)));
  return [...new Map(signals.map((one) => [one.subject, one])).values()];
}

/** All of the words as text, with nothing in them read as an id or an option. */
export function textTarget(view: View, text: string): Target {
  return { view, text, ...matchText(view, text), isNarrowed: false, reason: "" };
}

/** Reads `[ids or text] [filters] [except:IDS] [reason:…]`. An id stands for all that is merged with its signal. */
export async function findTarget(context: Context, words: string): Promise<Target> {
  const { core, view: whole } = context;
  const { reason, rest: beforeReason } = takeReason(words);
  const { options: given, rest: named } = takeOptions(beforeReason, ["except"]);
  const { options, rest: text } = takeFilters(named);
  const filters = Object.keys(options);
  const ids = idsIn(whole, text);
  // A summary can hold "reason:" too, and reading that as an option would widen the match.
  const mayBeLiteral = text !== words && !ids && (text !== "" || filters.length === 0);
  const literal = mayBeLiteral ? textTarget(whole, words) : undefined;
  if (literal?.signals.length) return literal;
  if (text === "" && filters.every((name) => name === "sort")) {
    throw new UsageError("Give a signal's id, some text from its summary, or a filter.");
  }
  if (options.page) throw new UsageError("This reaches every page of what the filters show, so it takes no page:.");

  const { filter } = await parseFilter(named, context);
  const view = narrowed(whole, filter);
  const found = ids
    ? { signals: core.merges.withMerged(view, signalsWithIds({ core, view }, ids)), hasTheme: ids.some(isThemeId) }
    : text === ""
      ? { signals: view.signals() }
      : matchText(view, text);
  const passing = filters.length > 0 && (await filterSignals(whole, { ...filter, is: filter.is ?? "any", words: "" }));
  const subjects = new Set((passing || found.signals).map(({ subject }) => subject));
  for (const { subject } of leftOutBy(given.except, context)) subjects.delete(subject);
  return {
    ...found,
    view,
    text: filters.length > 0 && !ids ? named : text,
    signals: found.signals.filter(({ subject }) => subjects.has(subject)),
    isNarrowed: filters.length > 0 || given.except !== undefined,
    isByFilter: !ids && (text === "" || filters.some((name) => name !== "agent" && name !== "kind")),
    reason,
  };
}

/** Why acting on this many of a target's signals needs a second look, if it does. */
export function doubtAbout({ isByFilter, needle }: Target, signals: number): string | undefined {
  if (isByFilter) return "a filter can reach more than you expect";
  return needle === undefined ? undefined : tooWide(needle, signals);
}

/** The signals that `except:ID,ID` names. */
export function leftOutBy(except: string | undefined, { view }: Asking): Signal[] {
  return (except?.split(",") ?? []).map((given) => {
    const id = anId(given.replace(/[`*]/g, ""));
    if (!id) throw new UsageError(`except: takes signals' ids with commas between, and ${given} is not one.`);
    return signalWithId(view, id);
  });
}

/** An id with what a chat message or a document put around it. */
const PASTED_ID = /([`*_~\p{Cf}]*)((?:id:)?(t?[0-9a-f]{4,16}))([`*_~\p{Cf}]*)(?=[\s,]|$)([\s,]*)/giuy;

/** Takes the backticks or bold off the ids that the words start with. Hex that no signal has may be a summary's own. */
export function withBareIds(words: string, view: View): string {
  return words.replace(PASTED_ID, (pasted, _open, bare: string, id: string, _close, gap: string) =>
    pasted === words || isThemeId(id) || (id.length >= 8 && view.withId(id).length > 0) ? bare + gap : pasted,
  );
}

/** Summaries hold commit hashes too, so bare digits are an id only if a signal has it. `id:` leaves no doubt. */
function idsIn(view: View, text: string): string[] | undefined {
  const ids = text.split(/[\s,]+/).map((word) => {
    const marked = /^id[:=](t?[0-9a-f]{4,16})$/i.exec(word)?.[1] ?? /^t[0-9a-f]{8,16}$/i.exec(word)?.[0];
    return marked ?? (/^[0-9a-f]{8,16}$/i.test(word) && view.withId(word).length > 0 ? word : undefined);
  });
  return ids.every((id) => id !== undefined) ? ids : undefined;
}
