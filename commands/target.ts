import { narrowed } from "../src/backlog/filter.ts";
import { NARROWING_NAMES } from "../src/backlog/filter-table.ts";
import { matchText } from "../src/backlog/match.ts";
import type { Signal } from "../src/backlog/signal.ts";
import type { View } from "../src/backlog/view.ts";
import { FrictionError } from "../src/errors.ts";
import { KINDS } from "../src/ledger/entry.ts";
import { someOf } from "../src/text/words.ts";
import type { Theme } from "../src/themes/theme.ts";
import type { Context } from "./command.ts";
import { choice, isThemeId, takeOptions, takeReason, UsageError } from "./grammar.ts";

/** The signals that `<id or text>` names. */
export interface Target {
  /** Narrowed, if `agent:` or its like was given. */
  view: View;
  /** Open and resolved. */
  signals: Signal[];
  /** The text as it was typed. */
  text: string;
  /** The text in match form. It is absent when ids were given. */
  needle?: string;
  /** The id of a theme was among them. */
  hasTheme?: boolean;
  isNarrowed: boolean;
  reason: string;
}

export function signalWithId(view: View, id: string): Signal {
  const [signal, ...others] = view.withId(id);
  if (!signal) throw new FrictionError(`No signal has the id ${id}. Its entries may have left the ledger.`);
  if (others.length === 0) return signal;
  const ids = [signal, ...others].map((one) => view.shortId(one));
  throw new FrictionError(`${id} is the start of several ids: ${someOf(ids, 5)}. Give more digits.`);
}

type Asking = Pick<Context, "core" | "view">;

/** The theme with this id, or the one that holds the signal with this id. Themes are ready whenever a command has a theme's id. */
export function themeWithId({ core, view }: Asking, id: string): Theme {
  const found = isThemeId(id) ? core.themes.withId(view, id) : [core.themes.of(view, signalWithId(view, id).subject)];
  const [theme, ...others] = found;
  if (!theme) throw new FrictionError(`No theme has the id ${id}. Its entries may have left the ledger.`);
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

/** Reads `<ids or text> [agent:NAME] [kind:KIND] [reason:…]`. An id stands for all that is merged with its signal. */
export function findTarget({ core, view: whole }: Asking, words: string): Target {
  const { reason, rest: beforeReason } = takeReason(words);
  const { options, rest: text } = takeOptions(beforeReason, [...NARROWING_NAMES, "kind"]);
  // A summary can hold "reason:" too, and reading that as an option would widen the match.
  const literal = text === words || idsIn(whole, text) ? undefined : textTarget(whole, words);
  if (literal?.signals.length) return literal;
  if (text === "") throw new UsageError("Give a signal's id, or some text from its summary, before the options.");

  const view = narrowed(whole, options);
  const kind = choice("kind", options.kind, KINDS);
  const ids = idsIn(whole, text);
  const found = ids
    ? { signals: core.merges.withMerged(view, signalsWithIds({ core, view }, ids)), hasTheme: ids.some(isThemeId) }
    : matchText(view, text);
  const signals = found.signals.filter(({ subject }) => !kind || subject.kind === kind);
  return { ...found, view, text, signals, isNarrowed: Object.keys(options).length > 0, reason };
}

/** Summaries hold commit hashes too, so bare digits are an id only if a signal has it. `id:` leaves no doubt. */
function idsIn(view: View, text: string): string[] | undefined {
  const ids = text.split(/[\s,]+/).map((word) => {
    const marked = /^id[:=](t?[0-9a-f]{4,16})$/i.exec(word)?.[1] ?? /^t[0-9a-f]{8,16}$/i.exec(word)?.[0];
    return marked ?? (/^[0-9a-f]{8,16}$/i.test(word) && view.withId(word).length > 0 ? word : undefined);
  });
  return ids.every((id) => id !== undefined) ? ids : undefined;
}
