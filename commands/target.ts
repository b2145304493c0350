import { narrowed } from "../src/backlog/filter.ts";
import { NARROWING_NAMES } from "../src/backlog/filter-table.ts";
import { matchText } from "../src/backlog/match.ts";
import type { Signal } from "../src/backlog/signal.ts";
import type { View } from "../src/backlog/view.ts";
import { FrictionError } from "../src/errors.ts";
import { KINDS } from "../src/ledger/entry.ts";
import { someOf } from "../src/text/words.ts";
import { choice, takeOptions, takeReason, UsageError } from "./grammar.ts";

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

/** All of the words as text, with nothing in them read as an id or an option. */
export function textTarget(view: View, text: string): Target {
  return { view, text, ...matchText(view, text), isNarrowed: false, reason: "" };
}

/** Reads `<ids or text> [agent:NAME] [kind:KIND] [reason:…]`. */
export function findTarget(whole: View, words: string): Target {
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
    ? { signals: [...new Map(ids.map((id) => signalWithId(view, id)).map((one) => [one.subject, one])).values()] }
    : matchText(view, text);
  const signals = found.signals.filter(({ subject }) => !kind || subject.kind === kind);
  return { ...found, view, text, signals, isNarrowed: Object.keys(options).length > 0, reason };
}

/** Summaries hold commit hashes too, so bare digits are an id only if a signal has it. `id:` leaves no doubt. */
function idsIn(view: View, text: string): string[] | undefined {
  const ids = text.split(/[\s,]+/).map((word) => {
    const marked = /^id[:=]([0-9a-f]{4,16})$/i.exec(word)?.[1];
    return marked ?? (/^[0-9a-f]{8,16}$/i.test(word) && view.withId(word).length > 0 ? word : undefined);
  });
  return ids.every((id) => id !== undefined) ? ids : undefined;
}
