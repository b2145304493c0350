import type { Entry, Key, Stamp } from "./entry.ts";

/** Where one ledger's entries are kept. */
export interface Store {
  /** Reports all that is stored, then settles. Later changes reach the same listener. */
  follow(listener: (change: Change) => void): Promise<void>;
  /** Settles once every change made before the call has been reported. A fault shows in `health`. */
  refresh(): Promise<void>;
  /** The entries with these keys, in that order, leaving out any that are gone. */
  read(keys: readonly Key[]): Promise<StoredLine[]>;
  /** Durably adds the lines whose identity is not yet stored, reports them, and counts them. One bad line adds nothing. */
  append(lines: Iterable<NewLine>): Promise<number>;
  /** Durably applies all the edits or none, reports them, and returns the keys of the entries that changed. */
  amend(edits: readonly Edit[]): Promise<Key[]>;
  health(): Health;
  close(): Promise<void>;
}

export interface Change {
  /** Entries that are new, or that replace the one with the same key. */
  put: Entry[];
  gone: Key[];
  arrival: Arrival;
}

/** `history` was there when we began to follow the ledger, and `live` came afterwards. */
export type Arrival = "history" | "live";

export interface StoredLine {
  entry: Entry;
  /** The JSON as it is stored, unmasked. */
  text: string;
}

export interface NewLine {
  /** One entry as JSON, with no line break. */
  text: string;
  /** How many equal entries precede it at its source. By default, those earlier in this call. */
  rank?: number;
}

export interface Edit {
  keys: readonly Key[];
  amendment: Amendment;
}

export type Amendment =
  /** Leaves a resolved entry as it is. */
  | { type: "resolve"; stamp: Stamp }
  /** With `at`, reopens only what that one action resolved. */
  | { type: "reopen"; at?: string }
  | { type: "link"; issueUrl: string };

export interface Health {
  /** False while the ledger's file is missing. */
  exists: boolean;
  entries: number;
  skippedCount: number;
  /** The first few lines that are not entries. */
  skipped: SkippedLine[];
  changedAt: number;
  /** Why the entries reported so far may be incomplete or stale. */
  error?: string;
}

export interface SkippedLine {
  line: number;
  cause: string;
}

/** A store, and what the rest of the product calls it. */
export interface Ledger {
  /** The agent of entries that name none. */
  name: string;
  /** Its path, or a description free of secrets. No two ledgers share one. */
  location: string;
  /** `own` takes what we record and `vents` what agents vent; the rest belong to other programs. */
  role: "own" | "vents" | "other";
  /** The path or glob in the config that names it. A file that appears under one already followed brings news. */
  pattern?: string;
  store: Store;
}

/** How many skipped lines a store names in its `Health`. */
export const SKIPPED_LISTED = 20;
