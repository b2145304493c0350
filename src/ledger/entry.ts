export const KINDS = ["harness", "model"] as const;
export const SEVERITIES = ["minor", "major"] as const;
export const SOURCES = ["agent", "auto"] as const;
export const OWNERS = ["self", "tooling", "operator", "upstream", "architectural"] as const;

export type Kind = (typeof KINDS)[number];
export type Severity = (typeof SEVERITIES)[number];
export type Source = (typeof SOURCES)[number];
export type Owner = (typeof OWNERS)[number];

export const SUMMARY_LIMIT = 200;
export const DETAIL_LIMIT = 600;
export const REASON_LIMIT = 300;
export const LINE_LIMIT = 1024 * 1024;

/** An entry's identity as a 53-bit number, unique within its ledger; see `identity.ts`. */
export type Key = number;

export type { ParsedEntry as Entry } from "./parse.ts";

export interface Stamp {
  /** As written on the line. All entries of one action share it. */
  at: string;
  by: string;
  reason: string;
}

export const isSameStamp = (one: Stamp, other: Stamp | undefined): boolean =>
  one.at === other?.at && one.by === other.by && one.reason === other.reason;
