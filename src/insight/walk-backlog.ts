import type { Occurrence, Signal } from "../backlog/signal.ts";
import type { View } from "../backlog/view.ts";
import { pacedBatches, startPace } from "../pace.ts";

/** Visits every signal in view, open or not, without holding up the event loop. Each is current while it is visited. */
export async function eachSignal(view: View, visit: (signal: Signal) => void): Promise<void> {
  const pace = startPace();
  for (const { kind, summary } of [...view.backlog.signals.all.keys()]) {
    const signal = view.named(kind, summary);
    if (signal) visit(signal);
    if (pace.due()) await pace.rest();
  }
}

/** These signals as they are now; any that has gone is left out. */
export const current = (view: View, ids: readonly string[]): Signal[] => ids.flatMap((id) => view.withId(id));

export type ReadEntry = Awaited<ReturnType<View["read"]>>[number];

/** The whole entries, unmasked, a batch at a time. One may change meanwhile, so `keep` has the last word. */
export async function* readEntries(
  view: View,
  entries: readonly Occurrence[],
  keep: (entry: Occurrence) => boolean = () => true,
): AsyncGenerator<ReadEntry[]> {
  for await (const batch of pacedBatches(entries)) {
    yield await view.read(
      batch.flatMap(({ origin, key }) => view.backlog.occurrence(origin.ledger, key) ?? []).filter(keep),
    );
  }
}
