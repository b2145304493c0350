import { mutedBy } from "../../src/backlog/mutes.ts";
import type { Subject } from "../../src/backlog/signal.ts";
import type { Core } from "../../src/core.ts";
import { SECOND } from "../../src/text/time.ts";

/**
 * Reports the signals that change with no entry recorded, resolved or reopened: by a mute or its end, an issue link
 * or a trim. Returns the function that stops it.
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

  let { mutes } = core;
  const timer = setInterval(() => {
    if (mutes === core.mutes) return;
    const wasMuted = mutedBy(mutes);
    mutes = core.mutes;
    report([...backlog.signals.all.keys()].filter((subject) => subject.muted !== wasMuted(subject)));
  }, SECOND / 2);
  return () => {
    unsubscribe();
    clearInterval(timer);
  };
}
