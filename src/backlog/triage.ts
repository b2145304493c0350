import { messageOf } from "../errors.ts";
import { type Decision, type NewDecision, packKeys, unpackKeys } from "../history/decisions.ts";
import type { History } from "../history/history.ts";
import { resolveDecision } from "../history/resolves.ts";
import { type Key, REASON_LIMIT, type Stamp } from "../ledger/entry.ts";
import type { Amendment, Edit } from "../ledger/store.ts";
import type { Log } from "../log.ts";
import { countUnder } from "../maps.ts";
import { clipCodePoints } from "../text/clip.ts";
import { mask } from "../text/secrets.ts";
import { type Clock, formatTime } from "../text/time.ts";
import type { Backlog } from "./backlog.ts";
import { firstOf } from "./rank.ts";
import type { Occurrence, Resolution, Signal, Subject } from "./signal.ts";
import { keysByLedger, type View } from "./view.ts";

/** Particular entries, by ledger location. It is plain data, so a preview can keep one until it is confirmed. */
export type Selection = { ledger: string; keys: Key[] }[];

export interface Triaged {
  entries: number;
  /** How many entries of each signal changed. */
  signals: Map<Subject, number>;
  /** One message for each ledger that could not be written. Those are unchanged. */
  failures: string[];
}

export const isOpen = ({ resolution }: Occurrence): boolean => resolution === undefined;
export const isResolved = ({ resolution }: Occurrence): boolean => resolution !== undefined;

export function select(view: View, signals: readonly Signal[], which: (entry: Occurrence) => boolean): Selection {
  return selectionOf(signals.flatMap((signal) => view.occurrences(signal).filter(which)));
}

export const selectionOf = (entries: readonly Occurrence[]): Selection =>
  [...keysByLedger(entries)].map(([ledger, keys]) => ({ ledger: ledger.location, keys }));

/** The entries of a selection that are still there. */
export const entriesIn = (backlog: Backlog, selection: Selection): Occurrence[] =>
  selection.flatMap(({ ledger, keys }) => occurrencesOf(backlog, ledger, keys));

/** The entries of the latest resolve among these signals, which is what a reopen takes back. */
export function latestResolved(signals: readonly Signal[]): Occurrence[] {
  const resolved = signals.flatMap(({ entries }) => entries.filter(isResolved));
  const stamps = new Map(resolved.map(({ resolution }) => [resolution?.at, resolution as Resolution]));
  // Clocks can be wrong, so of a signal's resolves in the history, only the last that it still bears can be the latest.
  for (const { subject } of signals) {
    const borne = subject.pastResolves?.filter(({ at }) => stamps.has(at)) ?? [];
    for (const { at } of borne.slice(0, -1)) stamps.delete(at);
  }
  const [latest] = firstOf(stamps.values(), 1, (a, b) => b.time - a.time);
  return resolved.filter(({ resolution }) => resolution?.at === latest?.at);
}

let lastStampMicros = 0;

/** The stamp for one action. Its microseconds make it unique, also among processes that act in the same millisecond. */
export function newStamp(now: number, by: string, reason = ""): Stamp {
  lastStampMicros = (lastStampMicros + 1 + Math.floor(Math.random() * 100)) % 1000 || 1;
  return {
    at: formatTime(Math.floor(now) + lastStampMicros / 1000),
    by: mask(by),
    reason: clipCodePoints(mask(reason.trim()), REASON_LIMIT),
  };
}

/** The parts of a `Core` that triage needs. */
interface Parts {
  backlog: Backlog;
  history: History;
  log: Log;
  clock: Clock;
}

type Action =
  | ({ type: "resolve"; stamp: Stamp } & Pick<Decision<"resolve">, "to">)
  | { type: "link"; issueUrl: string; by: string };

/** Resolves or links the selected entries, and records that in the history. */
export async function triage(core: Parts, selection: Selection, action: Action): Promise<Triaged> {
  const result = await amend(core.backlog, editsOf(selection, action));
  if (result.entries === 0) return result;
  const [signals, time] = [[...result.signals.keys()].map(({ id }) => id), core.clock()];
  await note(
    core,
    action.type === "resolve"
      ? {
          ...resolveDecision(action.stamp, signals, time),
          to: action.to?.filter(({ signal }) => signals.includes(signal)),
        }
      : { type: "link", time, by: mask(action.by), url: mask(action.issueUrl), signals },
  );
  return result;
}

/** Reopens the selected entries in someone's name. With `at`, it undoes the resolve that has that stamp. */
export async function reopenAs(core: Parts, selection: Selection, by: string, at?: string): Promise<Triaged> {
  const { backlog } = core;
  const removed: Decision<"reopen">["removed"] = [];
  const signals = new Set<string>();
  for (const { ledger, keys } of selection) {
    const byStamp = new Map<string, { stamp: Stamp; keys: Key[] }>();
    for (const { key, subject, resolution } of occurrencesOf(backlog, ledger, keys)) {
      if (!resolution || (at && resolution.at !== at)) continue;
      const stamp = { at: resolution.at, by: resolution.by, reason: resolution.reason };
      const name = `${stamp.at}\n${stamp.by}\n${stamp.reason}`;
      if (!byStamp.get(name)?.keys.push(key)) byStamp.set(name, { stamp, keys: [key] });
      signals.add(subject.id);
    }
    for (const { stamp, keys } of byStamp.values()) removed.push({ stamp, ledger, keys: packKeys(keys) });
  }
  const common = { time: core.clock(), by: mask(by) };
  // It is recorded first, because the sender of alerts names who reopened as soon as the ledger changes.
  const decision = {
    type: "reopen" as const,
    ...common,
    signals: [...signals],
    removed,
    isUndo: at ? true : undefined,
  };
  const id = signals.size > 0 && (await note(core, decision));
  const result = await amend(backlog, editsOf(selection, { type: "reopen", at }));
  if (id && result.entries === 0) {
    await note(core, { type: "undo", undoes: id, ...common, reason: "No entry was changed.", signals: [] });
  }
  return result;
}

/** The edits that give the entries of a reopen their stamps back, for those that are still open. */
export function stillOpen(backlog: Backlog, { removed }: Decision<"reopen">): LedgerEdit[] {
  return removed.flatMap(({ stamp, ledger, keys: packed }) => {
    const open = occurrencesOf(backlog, ledger, unpackKeys(packed)).filter(isOpen);
    return open.length > 0 ? [{ ledger, keys: open.map(({ key }) => key), amendment: { type: "resolve", stamp } }] : [];
  });
}

/** Undoes a reopen, so that each entry bears the stamp that it had. */
export async function restore(core: Parts, reopen: Decision<"reopen">, by: string): Promise<Triaged> {
  const result = await amend(core.backlog, stillOpen(core.backlog, reopen));
  if (result.failures.length === 0) {
    await note(core, { type: "undo", undoes: reopen.id, time: core.clock(), by, signals: [] });
  }
  return result;
}

type LedgerEdit = Edit & { ledger: string };

const editsOf = (selection: Selection, amendment: Amendment) => selection.map((part) => ({ ...part, amendment }));

const ledgerAt = ({ ledgers }: Backlog, location: string) => ledgers.find((ledger) => ledger.location === location);

function occurrencesOf(backlog: Backlog, location: string, keys: readonly Key[]): Occurrence[] {
  const ledger = ledgerAt(backlog, location);
  return ledger ? keys.flatMap((key) => backlog.occurrence(ledger, key) ?? []) : [];
}

/** Writes each ledger once. One that fails doesn't stop the rest. */
async function amend(backlog: Backlog, edits: LedgerEdit[]): Promise<Triaged> {
  const result: Triaged = { entries: 0, signals: new Map(), failures: [] };
  for (const location of new Set(edits.map(({ ledger }) => ledger))) {
    try {
      const store = ledgerAt(backlog, location)?.store;
      const changed = (await store?.amend(edits.filter(({ ledger }) => ledger === location))) ?? [];
      result.entries += changed.length;
      for (const { subject } of occurrencesOf(backlog, location, changed)) countUnder(result.signals, subject);
    } catch (error) {
      result.failures.push(messageOf(error));
    }
  }
  return result;
}

/** The stamp is the truth, so a history that can't be written must not stop a resolve or a reopen. */
async function note({ history, log }: Parts, decision: NewDecision): Promise<string | undefined> {
  const warn = (error: unknown) => void log.warn(`The history will lack this ${decision.type}. ${messageOf(error)}`);
  return (await history.record([decision]).catch(warn))?.[0];
}
