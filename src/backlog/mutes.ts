import type { MuteRule, NewDecision } from "../history/decisions.ts";
import type { Fold, History } from "../history/history.ts";
import { hashText } from "../ledger/hash.ts";
import type { State, StateDocument } from "../state/state.ts";
import { holds } from "./match.ts";
import type { Subject } from "./signal.ts";

export interface Mute extends MuteRule {
  by: string;
  since: number;
  /** Absent for a mute that holds until it is lifted. */
  until?: number;
}

/** The latest mute of each signal or text, unless it was lifted. */
const MUTES: Fold<Map<string, Mute>, "mute" | "unmute"> = {
  kinds: ["mute", "unmute"],
  start: () => new Map(),
  step(mutes, decision) {
    const { by, time } = decision;
    for (const rule of decision.rules) {
      const name = `${rule.type} ${rule.value}`;
      mutes.delete(name);
      if (decision.type === "mute") mutes.set(name, { ...rule, by, since: time, until: decision.until });
    }
  },
};

export const mutesInForce = (history: History, now: number): Mute[] =>
  [...history.fold(MUTES).values()].filter(({ until }) => until === undefined || until > now);

export const covers = (mute: MuteRule, subject: Subject): boolean =>
  mute.type === "signal" ? mute.value === subject.id : holds(subject, mute.value);

/** `covers` for many rules at once. */
export function mutedBy(mutes: readonly Mute[]): (subject: Subject) => boolean {
  const ids = new Set(mutes.filter(({ type }) => type === "signal").map(({ value }) => value));
  const texts = mutes.filter(({ type }) => type === "text");
  return (subject) => ids.has(subject.id) || texts.some((mute) => covers(mute, subject));
}

/** The part of a mute or unmute decision that says what it covers. */
export const aboutRules = (rules: readonly MuteRule[]) => ({
  rules: rules.map(({ type, value, label }) => ({ type, value, label })),
  signals: rules.filter(({ type }) => type === "signal").map(({ value }) => value),
});

/** Where 0.1.0 and 0.2.0 kept mutes. */
const RELEASED_MUTES: StateDocument<Mute[]> = {
  name: "mutes",
  version: 1,
  empty: [],
  hasShape: (value) => Array.isArray(value) && value.every((mute) => typeof mute?.value === "string"),
};

/** Moves released mutes into the history. The ids come from the mutes, so a move that is repeated adds nothing. */
export async function migrateMutes(state: State, history: History): Promise<void> {
  const mutes = await state.read(RELEASED_MUTES);
  if (mutes === RELEASED_MUTES.empty) return;
  const decisions = mutes.map((mute): NewDecision => {
    const { by, since: time, until } = mute;
    return { type: "mute", id: `mute-${hashText(JSON.stringify(mute))}`, time, by, until, ...aboutRules([mute]) };
  });
  await history.record(decisions);
  await state.remove(RELEASED_MUTES.name);
}
