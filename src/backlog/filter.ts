import { batches } from "../batches.ts";
import { startPace } from "../pace.ts";
import { mask } from "../text/secrets.ts";
import { NARROWINGS, type Narrowings, narrowingsIn, signalTest, type Tests } from "./filter-table.ts";
import { holds, matchForm } from "./match.ts";
import type { Origin, Signal, Subject } from "./signal.ts";
import type { Scope, View } from "./view.ts";

export const STATES = ["open", "resolved", "muted", "regressed", "any"] as const;

/** The filters of `list`, of the HTTP list and of `export`. */
export interface Filter extends Tests, Narrowings {
  /** Open unless given. */
  is?: (typeof STATES)[number];
  /** Each word, or quoted phrase, must be in the summary, tool or latest detail, or be the start of the id. */
  words?: string;
  /** Only the signals whose ids, or whose themes' ids, start like one of these. */
  ids?: string[];
}

/** Only the entries that pass `agent:`, `repo:` and their like. */
export function narrowed(view: View, filter: Narrowings): View {
  return narrowingsIn(filter).length === 0 ? view : view.narrow(scopeOf(filter));
}

export function scopeOf(filter: Narrowings): Scope {
  const given = narrowingsIn(filter);
  const verdicts = new WeakMap<Origin, boolean>();
  return (origin) => {
    if (!verdicts.has(origin))
      verdicts.set(
        origin,
        given.every(([name, wanted]) => NARROWINGS[name].holds(origin, wanted)),
      );
    return verdicts.get(origin) as boolean;
  };
}

const IS_IN = {
  open: (signal: Signal) => signal.open,
  resolved: (signal: Signal) => !signal.open,
  muted: (signal: Signal) => signal.subject.muted,
  regressed: (signal: Signal) => signal.regressed,
  any: () => true,
};

/** The signals that pass, in no order. */
export async function filterSignals(view: View, filter: Filter): Promise<Signal[]> {
  const { kind } = filter;
  const passes = signalTest(filter);
  const { themes } = view.backlog;
  const back = filter.is === "regressed" ? await themes?.regressed(narrowed(view, filter)) : undefined;
  const isInState = back ? ({ subject }: Signal) => back.has(subject) : IS_IN[filter.is ?? "open"];
  const withIds = filter.ids && (await Promise.all(filter.ids.map((id) => themes?.named(view, id) ?? view.withId(id))));
  const named = withIds && new Set(withIds.flat(2).map(({ subject }) => subject));
  const isWanted = (subject: Subject) => (!kind || subject.kind === kind) && (!named || named.has(subject));
  const passing = narrowed(view, filter)
    .signals(kind || named ? isWanted : undefined)
    .filter((signal) => isInState(signal) && passes(signal));
  const terms = searchTerms(filter.words ?? "");
  return terms.length === 0 ? passing : search(view, passing, terms);
}

/** The words and quoted phrases of a search, in match form. */
export function searchTerms(words: string): string[] {
  return [...matchForm(words).matchAll(/"([^"]+)"|\S+/g)].map(([word, phrase]) => phrase ?? word);
}

/** The operator's queue: open signals owned by `operator`, oldest first. */
export function waitingForHuman(view: View): Signal[] {
  const newestFirst = view.order("recent");
  const waiting = view.signals().filter(({ open, owners }) => open && owners.includes("operator"));
  return waiting.sort((a, b) => a.firstSeen - b.firstSeen || newestFirst(b, a));
}

/** A signal's or theme's id, as it may be pasted. Fewer digits would often be a number that starts some id by chance. */
export const ID_TERM = /^[`*_]*(?:id:)?(t?[0-9a-f]{6,16})[`*_]*$/;

const SEARCHED_AT_ONCE = 250;

/** The signals that each term names, for the terms that could be ids. */
export async function namedBy(view: View, terms: readonly string[]): Promise<Map<string, Set<Subject>>> {
  const named = new Map<string, Set<Subject>>();
  for (const term of terms) {
    const id = ID_TERM.exec(term)?.[1];
    const groups = id ? ((await view.backlog.themes?.named(view, id)) ?? [view.withId(id)]) : [];
    if (id) named.set(term, new Set(groups.flat().map(({ subject }) => subject)));
  }
  return named;
}

async function search(view: View, signals: Signal[], terms: string[]): Promise<Signal[]> {
  const named = await namedBy(view, terms);
  const pace = startPace();
  const found: Signal[] = [];
  for (const batch of batches(signals, SEARCHED_AT_ONCE)) {
    const details = batch.map(({ subject, newest }) => (subject.searched === newest ? subject.searchText : undefined));
    if (details.includes(undefined)) await fillIn(view, batch, details);
    const hasAll = ({ subject, tool }: Signal, at: number) =>
      terms.every(
        (term) =>
          holds(subject, term) ||
          details[at]?.includes(term) ||
          (tool !== "" && tool.toLowerCase().includes(term)) ||
          named.get(term)?.has(subject),
      );
    found.push(...batch.filter(hasAll));
    if (pace.due()) await pace.rest();
  }
  return found;
}

/** Only the masked text is kept, or a search could spell out a secret. */
async function fillIn(view: View, signals: readonly Signal[], details: (string | undefined)[]): Promise<void> {
  const unread = signals.flatMap(({ newest }, at) => (details[at] === undefined ? { newest, at } : []));
  const written = await view.details(unread.map(({ newest }) => newest));
  const pace = startPace();
  for (const [index, { newest, at }] of unread.entries()) {
    const detail = written[index];
    if (detail === undefined) continue;
    newest.subject.searched = newest;
    newest.subject.searchText = details[at] = matchForm(mask(detail));
    if (pace.due()) await pace.rest();
  }
}

/** Reads the details that a search needs, and puts all text in match form, so that the first one need not. */
export async function prepareSearch(view: View, isStopped: () => boolean): Promise<void> {
  const pace = startPace();
  for (const batch of batches(view.signals(), SEARCHED_AT_ONCE)) {
    if (isStopped()) return;
    // No text holds this, so all of it is looked through.
    await search(view, batch, ["\0"]);
    if (pace.due()) await pace.rest();
  }
}
