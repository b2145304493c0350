import { messageOf } from "../errors.ts";
import { type Key, REASON_LIMIT, type Stamp } from "../ledger/entry.ts";
import type { Amendment } from "../ledger/store.ts";
import { clipCodePoints } from "../text/clip.ts";
import { mask } from "../text/secrets.ts";
import { formatTime } from "../text/time.ts";
import type { Backlog } from "./backlog.ts";
import type { Occurrence, Signal, Subject } from "./signal.ts";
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
  const chosen = signals.flatMap((signal) => view.occurrences(signal).filter(which));
  return [...keysByLedger(chosen)].map(([ledger, keys]) => ({ ledger: ledger.location, keys }));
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

/** Resolves, reopens or links the selected entries in each of their ledgers. One that fails doesn't stop the rest. */
export async function triage(backlog: Backlog, selection: Selection, amendment: Amendment): Promise<Triaged> {
  const result: Triaged = { entries: 0, signals: new Map(), failures: [] };
  for (const { ledger: location, keys } of selection) {
    const ledger = backlog.ledgers.find((followed) => followed.location === location);
    if (!ledger) continue;
    try {
      for (const key of await ledger.store.amend([{ keys, amendment }])) {
        const subject = backlog.occurrence(ledger, key)?.subject;
        if (subject) result.signals.set(subject, (result.signals.get(subject) ?? 0) + 1);
        result.entries++;
      }
    } catch (error) {
      result.failures.push(messageOf(error));
    }
  }
  return result;
}
