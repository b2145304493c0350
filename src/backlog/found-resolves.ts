import type { History } from "../history/history.ts";
import { RESOLVES, resolveDecision } from "../history/resolves.ts";
import { listUnder } from "../maps.ts";
import type { Backlog } from "./backlog.ts";
import type { Resolution, Subject } from "./signal.ts";

/**
 * Copies the stamps that other programs make into the history, so that they too outlast a trim. Each call of `record`
 * covers the signals that have changed since the last.
 */
export function findResolves(backlog: Backlog, history: History) {
  let changed = new Set<Subject>(backlog.signals.all.keys());
  const stop = backlog.onChange(({ touched }) => {
    for (const subject of touched) changed.add(subject);
  });

  async function record(now: number): Promise<void> {
    if (history.error) return;
    const known = history.fold(RESOLVES);
    const found = new Map<Resolution, string[]>();
    for (const subject of changed) {
      const stamp = backlog.signals.all.get(subject)?.resolution;
      if (!stamp || known.get(subject.id)?.some(({ at }) => at === stamp.at)) continue;
      listUnder(found, stamp, subject.id);
    }
    changed = new Set();
    await history.record([...found].map(([stamp, ids]) => ({ ...resolveDecision(stamp, ids, now), found: true })));
  }
  return { record, stop };
}
