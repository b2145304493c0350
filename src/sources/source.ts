import type { Severity } from "../ledger/entry.ts";
import type { SkippedLine } from "../ledger/store.ts";

/** A format of friction log that another tool or a person writes. We only ever read it. */
export interface Source {
  format: string;
  /** Whether the file or folder at this path is a log in this format, going by its name. */
  isLog(path: string): boolean;
  /** Whether a file that was named outright is in this format, going by its first bytes. */
  opensWith?(opening: string, path: string): boolean;
  /** For a log that is a folder, its files, as paths within it. */
  filesIn?(folder: string): string[];
  /** Loaded on first use, since most runs parse nothing. */
  reader(): Promise<{ read: Reader }>;
}

/** Reads one file of a log. */
export type Reader = (text: string, path: string) => Reading;

export interface Reading {
  reports: SourceReport[];
  /** What was meant as a report and is not one. */
  skipped: SkippedLine[];
}

/** One occurrence of friction, as a log tells it. */
export interface SourceReport {
  /** Unique in its log. It survives reflowing, reordering, ticking and added notes. */
  id: string;
  line: number;
  /** As ISO 8601, with no zone where the log gives none. */
  ts?: string;
  summary: string;
  detail: string;
  severity: Severity;
  tags?: string[];
  harness?: string;
  issueUrl?: string;
  /** Present when the log marks it done. */
  done?: { reason: string; at?: string; by?: string };
}

export const NO_ENTRIES = "no entries: it is prose, or a log that is still empty";

export const severityOf = (word: unknown): Severity =>
  /^\W*(?:very )?(?:major|blocker|blocking|critical|high|severe|p[01])\b/i.test(String(word)) ? "major" : "minor";

export const textsIn = (value: unknown): string[] =>
  [value].flat().filter((item): item is string => typeof item === "string" && item !== "");
