import { nameOf } from "../backlog/people.ts";
import type { Key, Stamp } from "../ledger/entry.ts";
import type { Addressee, AnswersInForce, Telling } from "./answer.ts";

// A new kind of decision is a member of `Details`, a row of `KINDS`, and a `Fold` beside the code that needs it.

/** What every decision says. Mask its text before recording it. */
interface Common {
  /** The same on every machine, so a decision that is recorded or copied twice counts once. */
  id: string;
  /** For showing only. Clocks can be wrong, so order comes from `seq`. */
  time: number;
  /** A caller's signature, such as "ada (slack:U012AB3CD)". */
  by: string;
  reason?: string;
  /** The full ids of the signals on whose timelines it belongs. */
  signals: string[];
}

interface Details {
  /** It lists no entries, since their stamp names them. `found` marks a stamp from another program or machine. */
  resolve: { at: string; found?: boolean /** Who is to hear its reason. */; to?: Addressee[] };
  /** `isUndo` marks one that took back a resolve, and so is no new action of the caller's. */
  reopen: { removed: { stamp: Stamp; ledger: string; keys: PackedKeys }[]; isUndo?: boolean };
  link: { url: string };
  mute: { rules: MuteRule[]; until?: number };
  unmute: { rules: MuteRule[] };
  assign: { to: string };
  unassign: Record<never, never>;
  /** Folds skip the decision with the id `undoes`. */
  undo: { undoes: string };
  merge: AboutThemes;
  /** `from` is what else was in its theme. */
  split: AboutThemes & { from: string[] };
  title: AboutThemes & { title: string };
  reply: { text: string; to: Addressee[] };
  hint: { text: string; when?: string; wordings: string[]; replaces: string[]; apart?: string[] };
  unhint: { hints: string[] };
  /** A run was told a reply, or a hint. `claim` is random, and shows which of two processes recorded it first. */
  delivered: Telling & { claim: string };
  shown: Telling & { claim: string };
  /** The answers that a hub has for this machine's agents, as changes to those that it gave before. */
  relay: AnswersInForce & { hub: string; gone: string[] };
  /** Entries of a machine that a hub has seen gain or lose a stamp, and so must tell that machine about. */
  sync: { machine: string; change: "resolve" | "reopen"; stamp: Stamp; keys: PackedKeys };
}

/** A theme's whole id, without the "t", and some of its signals, so that the id outlives any one of them. */
export interface ThemeAnchor {
  id: string;
  signals: string[];
}

type AboutThemes = { themes: ThemeAnchor[]; byAgent?: boolean };

export type Kind = keyof Details;
export type Stored<K extends Kind = Kind> = { [T in K]: { type: T } & Common & Details[T] }[K];
/** `seq` is its place in the history that it was read from. */
export type Decision<K extends Kind = Kind> = Stored<K> & { seq: number };
export type NewDecision = { [T in Kind]: { type: T } & Omit<Common, "id"> & { id?: string } & Details[T] }[Kind];

interface Traits<K extends Kind> {
  /** Whether a stored line has the fields of its kind. One that lacks them, or makes this throw, is damaged. */
  isWhole(decision: Stored<K>): boolean;
  /** What a timeline says was done. */
  describe(decision: Stored<K>): string;
  /** `undo` passes over it. */
  isFinal?: boolean;
}

export const KINDS: { [K in Kind]: Traits<K> } = {
  resolve: { isWhole: ({ at, to = [] }) => areText(at) && to.every(isAddressee), describe: () => "Resolved" },
  reopen: {
    isWhole: ({ removed }) => removed.every(({ stamp, ledger, keys }) => isStamp(stamp) && areText(ledger, keys)),
    describe: () => "Reopened",
  },
  link: { isWhole: ({ url }) => areText(url), describe: ({ url }) => `Linked to ${url}`, isFinal: true },
  mute: {
    isWhole: ({ rules, until }) => rules.every(isRule) && Number.isFinite(until ?? 0),
    describe: () => "Muted",
  },
  unmute: { isWhole: ({ rules }) => rules.every(isRule), describe: () => "Unmuted" },
  assign: {
    isWhole: ({ to }) => areText(to),
    describe: ({ to, by }) => (to === by ? "Taken" : `Assigned to ${nameOf(to)}`),
  },
  unassign: { isWhole: () => true, describe: () => "Unassigned" },
  undo: { isWhole: ({ undoes }) => areText(undoes), describe: () => "Undone", isFinal: true },
  merge: {
    isWhole: ({ themes }) => themes.every(isAnchor),
    describe: ({ signals }) => `Merged as one of ${signals.length} signals`,
  },
  split: {
    isWhole: ({ themes, from }) => themes.every(isAnchor) && from.every((id) => areText(id)),
    describe: () => "Split from its theme",
  },
  title: {
    isWhole: ({ themes, title }) => themes.every(isAnchor) && areText(title),
    describe: ({ title }) => `Its theme was titled “${title}”`,
  },
  reply: {
    isWhole: ({ text, to }) => areText(text) && to.every(isAddressee),
    describe: ({ text }) => `Replied “${text}”`,
  },
  hint: {
    isWhole: ({ text, when = "", wordings, replaces, apart = [] }) =>
      areText(text, when, ...wordings, ...replaces, ...apart),
    describe: ({ text }) => `Hinted “${text}”`,
  },
  unhint: { isWhole: ({ hints }) => areText(...hints), describe: () => "Its hint was removed" },
  delivered: { isWhole: (told) => isTelling(told), describe: () => "The reply was received", isFinal: true },
  shown: { isWhole: (told) => isTelling(told), describe: () => "Its hint was seen", isFinal: true },
  relay: {
    isWhole: ({ hub, gone, hints, replies }) =>
      areText(hub, ...gone) &&
      hints.every(({ id, text, signals, wordings }) => areText(id, text, ...signals, ...wordings)) &&
      replies.every(
        ({ id, text, signals, to, told }) =>
          areText(id, text, ...signals) && to.every(isAddressee) && told.every(isTelling),
      ),
    describe: () => "Taken from the hub",
    isFinal: true,
  },
  sync: {
    isWhole: ({ machine, stamp, keys }) => isStamp(stamp) && areText(machine, keys),
    describe: () => "Sent to a machine",
    isFinal: true,
  },
};

export const traitsOf = ({ type }: Stored): Traits<Kind> => KINDS[type] as Traits<Kind>;

export interface MuteRule {
  /** A whole signal id, or text in match form that also covers signals yet to come. */
  type: "signal" | "text";
  value: string;
  /** The summary or the text, for people. */
  label: string;
  /** An earlier release masked the label, so it also covers summaries in which we now show what that one hid. */
  isLoose?: boolean;
}

const areText = (...values: unknown[]) => values.every((value) => typeof value === "string");
const isStamp = ({ at, by, reason }: Stamp) => areText(at, by, reason);
const isTelling = ({ answer, run, to = [] }: Telling) => areText(answer, run, ...to);
const isAddressee = ({ id, author, sessions, signal, summary }: Addressee) =>
  areText(id, author.agent, author.ledger.location, signal, summary, ...sessions);
const isAnchor = ({ id, signals }: ThemeAnchor) => areText(id, ...signals);
const isRule = ({ type, value, label }: MuteRule) => (type === "signal" || type === "text") && areText(value, label);

/** Keys in base64, which takes two thirds of the room of their digits and needs no parsing until they are wanted. */
export type PackedKeys = string;

export const packKeys = (keys: readonly Key[]): PackedKeys =>
  Buffer.from(Float64Array.from(keys).buffer).toString("base64");

export function unpackKeys(packed: PackedKeys): Key[] {
  const bytes = Buffer.from(packed, "base64");
  return Array.from({ length: bytes.length >> 3 }, (_, index) => bytes.readDoubleLE(8 * index));
}

/** How the line of each decision of this kind starts, or of one, so that a reader can pick it out without parsing. */
export const openingOf = (type: Kind, id?: string): string => `${JSON.stringify({ type, id }).slice(0, -1)},`;

export const lineOf = ({ type, id, ...rest }: Stored): string => JSON.stringify({ type, id, ...rest });

/** A kind that we don't know is from a later version, and is not damage. */
export function parseDecision(line: string): Stored | "damaged" | "unknown" {
  try {
    const decision: Stored = JSON.parse(line);
    const { type, id, time, by, reason = "", signals } = decision;
    if (!areText(type, id, by, reason) || !Number.isFinite(time)) return "damaged";
    if (!Object.hasOwn(KINDS, type)) return "unknown";
    return signals.every((signal) => areText(signal)) && traitsOf(decision).isWhole(decision) ? decision : "damaged";
  } catch {
    return "damaged";
  }
}
