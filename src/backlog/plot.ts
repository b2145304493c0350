import { DAY, formatTime, NO_TIME } from "../text/time.ts";
import type { Signal } from "./signal.ts";
import { counted } from "./tally.ts";

/** A signal's occurrences in equal spans of time, oldest first. */
export interface Plot {
  from: string;
  to: string;
  counts: number[];
}

/**
 * Plots the dated entries that the signal counts, a day to a bar and ending now, so that the plots of a list compare.
 * The bars of an older signal are wider, to reach its first entry.
 */
export function plotOf(signal: Signal, bars: number, to: number): Plot {
  const from = Math.min(to - bars * DAY, signal.firstSeen === NO_TIME ? to : signal.firstSeen);
  const counts = new Uint32Array(bars);
  for (const { time } of counted(signal)) {
    if (time === NO_TIME) continue;
    // The last bar also takes entries from a clock that runs ahead.
    const bar = Math.min(bars - 1, Math.floor(((time - from) * bars) / (to - from)));
    counts[bar] = (counts[bar] as number) + 1;
  }
  return { from: formatTime(from), to: formatTime(to), counts: Array.from(counts) };
}
