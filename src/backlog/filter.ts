import { startPace } from "../pace.ts";
import { mask } from "../text/secrets.ts";
import { NARROWINGS, type Narrowings, narrowingsIn, signalTest, type Tests } from "./filter-table.ts";
import { holds, matchForm } from "./match.ts";
import type { LatestDetail, Origin, Signal, Subject } from "./signal.ts";
import type { View } from "./view.ts";

/** The filters of `list`, of the HTTP list and of `export`. */
export interface Filter extends Tests, Narrowings {
  /** Open unless given. */
  is?: "open" | "resolved" | "muted" | "regressed" | "any";
  /** Each word, or quoted phrase, must be in the summary, tool or latest detail. */
  words?: string;
  /** Only the signals whose ids, or whose themes' ids, start like one of these. */
  ids?: string[];
}

/** Only the entries that pass `agent:`, `repo:` and their like. */
export function narrowed(view: View, filter: Narrowings): View {
  const given = narrowingsIn(filter);
  if (given.length === 0) return view;
  const verdicts = new Map<Origin, boolean>();
  return view.narrow((origin) => {
    if (!verdicts.has(origin))
      verdicts.set(
        origin,
        given.every(([name, wanted]) => NARROWINGS[name].holds(origin, wanted)),
      );
    return verdicts.get(origin) as boolean;
  });
}

const STATES = {
  open: (signal: Signal) => signal.open,
  resolved: (signal: Signal) => !signal.open,
  muted: (signal: Signal) => signal.open && signal.subject.muted,
  regressed: (signal: Signal) => signal.regressed,
  any: () => true,
};

/** The signals that pass, in no order. */
export async function filterSignals(view: View, filter: Filter): Promise<Signal[]> {
  const { kind } = filter;
  const passes = signalTest(filter);
  const { themes } = view.backlog;
  const back = filter.is === "regressed" ? await themes?.regressed(narrowed(view, filter)) : undefined;
  const isInState = back ? ({ subject }: Signal) => back.has(subject) : STATES[filter.is ?? "open"];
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

async function search(view: View, signals: Signal[], terms: string[]): Promise<Signal[]> {
  const details = await view.latest(signals);
  const pace = startPace();
  const found: Signal[] = [];
  for (const [index, signal] of signals.entries()) {
    const { subject, tool } = signal;
    const latest = details[index] as LatestDetail;
    const isThere = (term: string) =>
      holds(subject, term) || tool.toLowerCase().includes(term) || detailHolds(latest, term);
    if (terms.every(isThere)) found.push(signal);
    if (index % 64 === 0 && pace.due()) await pace.rest();
  }
  return found;
}

/** A hit counts only in the masked text, or a search could spell out a secret. Most details have none, and need no masking. */
function detailHolds(latest: LatestDetail, term: string): boolean {
  latest.writtenText ??= matchForm(latest.detail);
  if (!latest.writtenText.includes(term) && !term.includes("redacted")) return false;
  latest.searchText ??= matchForm(mask(latest.detail));
  return latest.searchText.includes(term);
}
