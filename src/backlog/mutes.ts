import type { MuteRule } from "../history/decisions.ts";
import type { Fold, History } from "../history/history.ts";
import { MASK, mask } from "../text/secrets.ts";
import { holds } from "./match.ts";
import { type Subject, signalId } from "./signal.ts";

export interface Mute extends MuteRule {
  by: string;
  since: number;
  /** Absent for a mute that holds until it is lifted. */
  until?: number;
}

type Recorder = { history: History; clock(): number };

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

export function covers(mute: MuteRule, subject: Subject): boolean {
  if (mute.type === "signal" ? mute.value === subject.id : holds(subject, mute.value)) return true;
  if (!mute.isLoose) return false;
  if (!loosePatterns.has(mute)) loosePatterns.set(mute, loosePattern(mute));
  const fits = loosePatterns.get(mute)?.test(subject.summary) === true;
  return fits && (mute.type === "text" || mute.value === signalId(subject.kind, mute.label));
}

const loosePatterns = new WeakMap<MuteRule, RegExp>();

const escaped = (text: string) => text.replace(/[^\w\s]/g, "\\$&");

/** What releases masked after this text: any value, but after `name: ` only one with a digit. */
function onceMaskedAfter(text: string): string {
  const word = String.raw`[^\s"'&]`;
  if (/[="']$/.test(text)) return `${word}+`;
  return /[:=] +$/.test(text) ? String.raw`(?=${word}*\d)${word}+` : escaped(MASK);
}

function loosePattern({ type, label }: MuteRule): RegExp {
  const parts = label.split(MASK);
  const last = parts.pop() as string;
  const masks = parts.map((text) => `${escaped(text)}(?:${escaped(MASK)}[.,;:)\\]}]*|${onceMaskedAfter(text)})`);
  const source = masks.join("") + escaped(last);
  return type === "signal" ? new RegExp(`^${source}$`) : new RegExp(source, "i");
}

/** `covers` for many rules at once. */
export function mutedBy(mutes: readonly Mute[]): (subject: Subject) => boolean {
  const ids = new Set(mutes.filter(({ type }) => type === "signal").map(({ value }) => value));
  const others = mutes.filter(({ type, isLoose }) => type === "text" || isLoose);
  return (subject) => ids.has(subject.id) || others.some((mute) => covers(mute, subject));
}

/** The rules that cover any of these. */
export function rulesCovering(mutes: readonly Mute[], subjects: readonly Subject[]): Mute[] {
  const ids = new Set(subjects.map(({ id }) => id));
  return mutes.filter((mute) =>
    mute.type === "signal" && !mute.isLoose ? ids.has(mute.value) : subjects.some((subject) => covers(mute, subject)),
  );
}

/** The part of a mute or unmute decision that says what it covers. */
export const aboutRules = (rules: readonly MuteRule[]) => ({
  rules: rules.map(({ type, value, label, isLoose }) => ({ type, value, label, isLoose })),
  signals: rules.filter(({ type }) => type === "signal").map(({ value }) => value),
});

export const ruleFor = ({ id, summary }: Subject): MuteRule => ({ type: "signal", value: id, label: summary });

/** Mutes as one decision, for `span` milliseconds or else until it is lifted. */
export async function addMutes(
  { history, clock }: Recorder,
  rules: readonly MuteRule[],
  signature: string,
  span: number | undefined,
): Promise<Mute[]> {
  const time = clock();
  const common = { by: mask(signature), until: span && time + span };
  if (rules.length > 0) await history.record([{ type: "mute", time, ...common, ...aboutRules(rules) }]);
  return rules.map((rule) => ({ ...rule, ...common, since: time }));
}

export async function liftMutes({ history, clock }: Recorder, rules: readonly MuteRule[], by: string): Promise<void> {
  if (rules.length > 0) await history.record([{ type: "unmute", time: clock(), by: mask(by), ...aboutRules(rules) }]);
}
