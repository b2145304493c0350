import type { Resolution, Signal } from "../backlog/signal.ts";
import { NO_TIME } from "../text/time.ts";

// When a theme, given as all its signals, counts as having been resolved.

const openSinceOf = (all: readonly Signal[]) =>
  all.reduce((since, { open, firstSeen }) => (open ? Math.min(since, firstSeen) : since), Infinity);

/** The latest resolve after which nothing older was left open. Resolving one wording of several closes nothing. */
export function closingOf(all: readonly Signal[], ofGoneSignals: readonly Resolution[] = []): Resolution | undefined {
  const openSince = openSinceOf(all);
  let closing: Resolution | undefined;
  const consider = (resolution: Resolution | undefined, isBack: boolean) => {
    if (!resolution || (closing && resolution.time <= closing.time)) return;
    if (isBack || openSince === Infinity || (resolution.time !== NO_TIME && resolution.time < openSince)) {
      closing = resolution;
    }
  };
  for (const { resolution, regressed } of all) consider(resolution, regressed);
  for (const resolution of ofGoneSignals) consider(resolution, false);
  return closing;
}

/** The times of all such resolves that its entries show. */
export function closingsOf(all: readonly Signal[]): number[] {
  // Nothing closes while an entry is open, so only those before the oldest open one matter.
  const openSince = openSinceOf(all);
  const entries = all
    .flatMap((signal) => (signal.resolution ? signal.entries.filter(({ time }) => time < openSince) : []))
    .sort((a, b) => a.time - b.time);
  const closings: number[] = [];
  let openUntil = NO_TIME;
  for (const [at, { resolution }] of entries.entries()) {
    openUntil = Math.max(openUntil, resolution?.time ?? Infinity);
    if (openUntil !== NO_TIME && openUntil < (entries[at + 1]?.time ?? openSince)) closings.push(openUntil);
  }
  return closings;
}
