import type { State, StateDocument } from "../state/state.ts";
import { holds } from "./match.ts";
import type { Subject } from "./signal.ts";

export interface Mute {
  /** A whole signal id, or text in match form that also covers signals yet to come. */
  type: "signal" | "text";
  value: string;
  /** The summary or the text, for people. */
  label: string;
  by: string;
  since: number;
  /** Absent for a mute that holds until it is lifted. */
  until?: number;
}

const ENDED_KEPT = 200;

const isMute = (mute: Partial<Mute> | null) =>
  (mute?.type === "signal" || mute?.type === "text") &&
  [mute.value, mute.label, mute.by].every((text) => typeof text === "string");

export const MUTES: StateDocument<Mute[]> = {
  name: "mutes",
  version: 1,
  empty: [],
  hasShape: (value) => Array.isArray(value) && value.every(isMute),
};

export const inForce = (mutes: readonly Mute[], now: number): Mute[] =>
  mutes.filter(({ until }) => until === undefined || until > now);

export const covers = (mute: Mute, subject: Subject): boolean =>
  mute.type === "signal" ? mute.value === subject.id : holds(subject, mute.value);

/** `covers` for many rules at once. */
export function mutedBy(mutes: readonly Mute[]): (subject: Subject) => boolean {
  const ids = new Set(mutes.filter(({ type }) => type === "signal").map(({ value }) => value));
  const texts = mutes.filter(({ type }) => type === "text");
  return (subject) => ids.has(subject.id) || texts.some((mute) => covers(mute, subject));
}

const isSameRule = (a: Mute, b: Mute): boolean => a.type === b.type && a.value === b.value;

/** Adds a rule, in place of an earlier one for the same signal or text. */
export async function addMute(state: State, mute: Mute): Promise<void> {
  await state.update(MUTES, (mutes) => [...ending(mutes, [mute], mute.since), mute]);
}

export async function removeMutes(state: State, lifted: readonly Mute[], now: number): Promise<void> {
  await state.update(MUTES, (mutes) => ending(mutes, lifted, now));
}

/** The latest rules that have ended are kept, so that alerts know what came under them when they read it late. */
function ending(mutes: readonly Mute[], lifted: readonly Mute[], now: number): Mute[] {
  const held = new Set(inForce(mutes, now));
  const ended = mutes.filter((mute) => !held.has(mute));
  for (const mute of held) {
    if (!lifted.some((other) => isSameRule(mute, other))) continue;
    held.delete(mute);
    ended.push({ ...mute, until: now });
  }
  return [...ended.slice(-ENDED_KEPT), ...held];
}
