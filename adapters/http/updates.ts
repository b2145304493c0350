import type { Subject } from "../../src/backlog/signal.ts";
import type { Core } from "../../src/core.ts";

/**
 * Reports the signals that change with no entry recorded, resolved or reopened: by a mute or its end, an assignment,
 * an issue link or a trim. Returns the function that stops it.
 */
export function followUpdates(core: Core, onUpdate: (ids: string[]) => void): () => void {
  const { backlog } = core;
  function report(subjects: Subject[]): void {
    if (subjects.length > 0) onUpdate(subjects.map(({ id }) => backlog.signals.shortId(id)));
  }
  const unsubscribe = backlog.onChange(({ arrival, entries, touched }) => {
    const announced = new Set(arrival === "history" ? [] : entries.map(({ occurrence }) => occurrence.subject));
    report([...touched].filter((subject) => !announced.has(subject)));
  });
  const stopMutes = core.onMutes(report);
  const stopAssigns = core.onAssign(report);
  return () => {
    unsubscribe();
    stopMutes();
    stopAssigns();
  };
}
