import { type Decision, traitsOf } from "../history/decisions.ts";
import type { History } from "../history/history.ts";
import type { Stamp } from "../ledger/entry.ts";
import { mask } from "../text/secrets.ts";
import { parseTime } from "../text/time.ts";
import { covers } from "./mutes.ts";
import type { Signal } from "./signal.ts";

/** One thing that was done to a signal. Its text is masked. */
export interface TimelineEvent {
  type: Decision["type"];
  /** Such as "Resolved". */
  what: string;
  time: number;
  by: string;
  reason: string;
}

/** What was done to a signal, oldest first. Without a history, it holds only the resolves that its entries bear. */
export function timelineOf({ subject, entries }: Signal, history?: History): TimelineEvent[] {
  const stamps = new Map<string, Stamp>();
  for (const { resolution } of entries) if (resolution) stamps.set(resolution.at, resolution);
  const listed = new Map<string, Decision>();
  for (const decision of history?.decisions ?? []) {
    const isCovered = "rules" in decision && decision.rules.some((rule) => covers(rule, subject));
    const isUndo = decision.type === "undo" && listed.has(decision.undoes);
    if (!isCovered && !isUndo && !decision.signals.includes(subject.id)) continue;
    if (decision.type === "resolve" && decision.found) stamps.set(decision.at, { reason: "", ...decision });
    else listed.set(decision.id, decision);
    // With one stamp it can only be this signal's, which the reopen has since taken off its lines.
    const [only, other] = decision.type === "reopen" ? decision.removed : [];
    if (only && (!other || decision.signals.length === 1)) stamps.set(only.stamp.at, only.stamp);
  }

  const events = [...listed.values()].map((decision): TimelineEvent => {
    if (decision.type === "resolve") stamps.delete(decision.at);
    const undone = decision.type === "undo" && listed.get(decision.undoes);
    const what = undone
      ? `${undone.type.replace(/^./, (first) => first.toUpperCase())} undone`
      : traitsOf(decision).describe(decision);
    return { type: decision.type, what, time: decision.time, by: decision.by, reason: decision.reason ?? "" };
  });
  // A stamp that was made without the history has no place in its order, so it goes by its date.
  for (const { at, by, reason } of stamps.values()) {
    const time = parseTime(at);
    const place = events.findLastIndex((event) => event.time < time) + 1;
    events.splice(place, 0, { type: "resolve", what: "Resolved", time, by, reason });
  }
  return events.map((event) => ({ ...event, what: mask(event.what), by: mask(event.by), reason: mask(event.reason) }));
}
