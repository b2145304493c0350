import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../errors.ts";
import type { Stamp } from "../ledger/entry.ts";
import { hashText } from "../ledger/hash.ts";
import type { SkippedLine } from "../ledger/store.ts";
import type { StateTable } from "../state/state.ts";
import type { SourceReport } from "./source.ts";

// All that we keep about a log is one table in the state folder. It is also why an unchanged log is never parsed again.

/** A report that we have seen, masked. It stays after the log drops it. */
export interface KnownReport {
  type: "report";
  /** Hashes of each id that the reader has given it. */
  names: string[];
  /** Of the report as it was last read. */
  hash: number;
  time: number;
  branch?: string;
  /** Its fields as a ledger line. */
  line: { summary: string; detail: string; issue_url?: string };
  isBackfill: boolean;
  /** Once it has been in the main checkout, a worktree that still has it does not keep it open. */
  wasInMain: boolean;
  /** Present while the log has it done, or no longer has it. */
  stamp?: Stamp;
}

/** What was decided on our side. It is a record of its own, so that reading the log can never overwrite it. */
export interface Decided {
  type: "decided";
  stamp?: Stamp;
  /** The `at` of the log's own stamp, if an operator reopened the entry in spite of it. */
  overrules?: string;
  issueUrl?: string;
}

/** One checkout's copy of the log, as it was last read. */
export interface Copy {
  type: "copy";
  files: Record<string, FileRead>;
}

export interface FileRead {
  version: string;
  /** It may be half-saved, and is read again once it is no longer fresh. */
  isWaiting?: boolean;
  /** These two are of the last time that it was not cut short. */
  size: number;
  endsMidLine: boolean;
  skipped: SkippedLine[];
  sightings: Sighting[];
}

export type Sighting = [entryId: string, line: number, done?: SourceReport["done"]];

/** A report's key is its entry's id, a decision's is `decidedKey` of that, and a copy's is its path. */
export type LogRecord = KnownReport | Decided | Copy;
export type LogRecords = ReadonlyMap<string, LogRecord>;

export const decidedKey = (entryId: string): string => `decided ${entryId}`;

/** In two halves, since a number past 32 bits takes several times as long to print. */
export function hexHash(text: string, seed = 0): string {
  const hash = hashText(text, seed);
  return [hash / 2 ** 28, hash % 2 ** 28].map((half) => (half | 0).toString(16).padStart(7, "0")).join("");
}

export const logsFolder = (state: string): string => join(state, "logs");

export const tableOf = (location: string): StateTable<LogRecord> => ({
  name: hexHash(location),
  version: 1,
  hasShape: (record) =>
    record.type === "report"
      ? Array.isArray(record.names) && typeof record.line?.summary === "string"
      : record.type === "copy"
        ? typeof record.files === "object"
        : record.type === "decided",
});

/** The logs that have a table. One that was deleted is still followed, so that its entries show as resolved. */
export function logsEverRead(state: string): { repo: string; location: string }[] {
  const index = attempt(() => readFileSync(join(logsFolder(state), "index"), "utf8")) ?? "";
  return Array.from(index.matchAll(/([^\0\n]+)\0([^\0\n]+)\n/g), ([, repo = "", location = ""]) => ({
    repo,
    location,
  }));
}

export function noteLogRead(state: string, { repo, location }: { repo: string; location: string }): void {
  appendFileSync(join(logsFolder(state), "index"), `${repo}\0${location}\n`, { mode: 0o600 });
}
