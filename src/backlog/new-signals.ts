import { NO_TIME } from "../text/time.ts";
import type { Backlog } from "./backlog.ts";
import { signalTest } from "./filter-table.ts";
import type { Signal, Subject } from "./signal.ts";

/** The signals first seen after the earliest time that has been asked about. */
const latest = new WeakMap<Backlog, { after: number; subjects: Set<Subject> }>();

/** Counts the open signals first seen after this time. Every `/friction` asks, so it does not go through the old ones. */
export function countNew(backlog: Backlog, since: number): number {
  if (since === NO_TIME) return 0;
  const isNew = signalTest({ new: since });
  let count = 0;
  for (const signal of candidates(backlog, since))
    if (signal.firstSeen > since && signal.open && isNew(signal)) count++;
  return count;
}

function candidates(backlog: Backlog, since: number): Iterable<Signal> {
  const known = latest.get(backlog) ?? { after: Number.POSITIVE_INFINITY, subjects: new Set() };
  const take = (changed: Iterable<Subject>) => {
    for (const subject of changed) {
      const signal = backlog.signals.all.get(subject);
      if (signal && signal.firstSeen > known.after) known.subjects.add(subject);
      else known.subjects.delete(subject);
    }
  };
  if (!latest.has(backlog)) backlog.onChange(({ touched }) => take(touched));
  latest.set(backlog, known);
  if (since < known.after) {
    known.after = since;
    take(backlog.signals.all.keys());
  }
  return Array.from(known.subjects, (subject) => backlog.signals.all.get(subject) as Signal);
}
