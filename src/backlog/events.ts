import { messageOf } from "../errors.ts";
import type { Kind } from "../ledger/entry.ts";
import type { Log } from "../log.ts";
import type { Backlog, ChangedEntry } from "./backlog.ts";
import { type EntryItem, entryItem } from "./entry-item.ts";
import type { Subject } from "./signal.ts";
import type { Scope } from "./view.ts";

export type FrictionEvent =
  | { type: "friction.recorded"; data: EntryItem }
  | { type: "friction.resolved" | "friction.reopened"; data: TriageEventData };

/** The entries of one signal that one change resolved or reopened. */
export interface TriageEventData {
  id: string;
  kind: Kind;
  summary: string;
  changed: number;
  /** These three are "" for a reopen. */
  resolved_at: string;
  resolved_by: string;
  resolved_reason: string;
}

/**
 * Calls the subscriber for all that happens to the entries in scope from now on, whoever changed the ledger. One
 * that throws or rejects is logged and harms nothing else. Returns the function that unsubscribes it.
 */
export function subscribe(backlog: Backlog, log: Log, subscriber: (event: FrictionEvent) => unknown, scope?: Scope) {
  const send = async (event: FrictionEvent) => {
    try {
      await subscriber(event);
    } catch (error) {
      log.error(`A subscriber to ${event.type} failed: ${messageOf(error)}`);
    }
  };
  return backlog.onChange(({ arrival, entries }) => {
    if (arrival === "history") return;
    const inScope = scope ? entries.filter(({ occurrence }) => scope(occurrence.origin)) : entries;
    for (const one of inScope) if (one.type === "recorded") void send(recordedEvent(backlog, one));
    for (const type of ["resolved", "reopened"] as const) {
      const changed = inScope.filter((one) => one.type === type);
      for (const data of bySignal(backlog, changed)) void send({ type: `friction.${type}`, data });
    }
  });
}

/** Masking an entry is most of the work, so all subscribers are given the same event. */
const recorded = new WeakMap<ChangedEntry, FrictionEvent>();

function recordedEvent(backlog: Backlog, changed: ChangedEntry): FrictionEvent {
  const event = recorded.get(changed) ?? {
    type: "friction.recorded",
    data: entryItem(backlog, changed.entry, changed.occurrence),
  };
  recorded.set(changed, event);
  return event;
}

function bySignal(backlog: Backlog, changed: ChangedEntry[]): Iterable<TriageEventData> {
  const events = new Map<Subject, TriageEventData>();
  for (const { occurrence } of changed) {
    const { subject, resolution } = occurrence;
    const event = events.get(subject) ?? {
      id: backlog.signals.shortId(subject.id),
      kind: subject.kind,
      summary: subject.summary,
      changed: 0,
      resolved_at: resolution?.at ?? "",
      resolved_by: resolution?.by ?? "",
      resolved_reason: resolution?.reason ?? "",
    };
    event.changed++;
    events.set(subject, event);
  }
  return events.values();
}
