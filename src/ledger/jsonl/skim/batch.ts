import type { Entry, Stamp } from "../../entry.ts";
import type { SkippedLine } from "../../store.ts";

// Parsing is over half the cost of loading a ledger, so a second thread does it for a large one. Passing whole entries
// between threads would cost as much again; it passes what the backlog needs of each, and the bytes for the rest.

/** What many entries share, sent once. */
export type Traits = Pick<
  Entry,
  | "kind"
  | "severity"
  | "source"
  | "owner"
  | "agent"
  | "tool"
  | "suggest"
  | "pushedBy"
  | "repo"
  | "workspace"
  | "sentBy"
  | "isVent"
> & { hasLink: boolean };

/** Where each of an entry's numbers stands in its row of `Batch.numbers`. */
export const FIELD = { start: 0, end: 1, key: 2, time: 3, signalHash: 4, traits: 5, stamp: 6, summary: 7 } as const;
export const FIELDS = 8;
/** In place of an index. */
export const NONE = -1;

/** Whole lines of a ledger, which follow those of the batch before. */
export interface Batch {
  bytes: Uint8Array<ArrayBuffer>;
  numbers: Float64Array<ArrayBuffer>;
  /** Those first met here; `FIELD.traits` counts on from the earlier ones. */
  newTraits: Traits[];
  /** Likewise for `FIELD.stamp`. The entries of one resolve share one. */
  newStamps: Stamp[];
  /** `FIELD.summary` points here for each signal's first entry, which is the one that the backlog asks. */
  summaries: string[];
  lines: number;
  /** Numbered from 0 within the batch. */
  skipped: SkippedLine[];
}
