import type { Place } from "./place.ts";

export const KINDS = ["harness", "model"] as const;
export const SEVERITIES = ["minor", "major"] as const;
export const SOURCES = ["agent", "auto"] as const;
export const OWNERS = ["self", "tooling", "operator", "upstream", "architectural"] as const;

export type Kind = (typeof KINDS)[number];
export type Severity = (typeof SEVERITIES)[number];
export type Source = (typeof SOURCES)[number];
export type Owner = (typeof OWNERS)[number];

export const SUMMARY_LIMIT = 200;
/** For the detail of a captured call, and wherever a detail is only quoted. */
export const DETAIL_LIMIT = 600;
/** For the detail of a report that someone wrote, and for any detail in a list or an event. */
export const REPORT_LIMIT = 4000;
/** For any other field that is shown, whoever wrote it. */
export const FIELD_LIMIT = 1000;
export const REASON_LIMIT = 300;
export const LINE_LIMIT = 1024 * 1024;

/** An entry's identity as a 53-bit number, unique within its ledger; see `identity.ts`. */
export type Key = number;

/** One ledger line of either shape, as it was written: nothing is masked yet. Absent text is "". */
export interface Entry extends Place {
  key: Key;
  /** Grows along the ledger, and orders entries of equal time. Only comparisons mean anything. */
  position: number;
  /** Its ledger has dropped it, and this is our copy. */
  isDropped: boolean;
  /** The line itself, where it may be major and so may have to be copied. */
  line: string;
  id: string;
  time: number;
  kind: Kind;
  /** What the line itself says. The backlog also makes an entry major by its owner. */
  severity: Severity;
  source: Source;
  summary: string;
  /** Of its kind and summary. Identity and grouping both need it, and it is worth computing once. */
  signalHash: number;
  detail: string;
  tool: string;
  suggest: string;
  owner: Owner | "";
  /** Its `agent` field, else its workspace's folder name, else "" for the ledger to name it. */
  agent: string;
  /** The agent token that brought it to this server. */
  sentBy: string;
  issueUrl: string;
  /** The push token that brought it to this hub. */
  pushedBy: string;
  /** Its identity on a hub, in place of `id`, which two machines' entries may share. */
  pushId: string;
  isVent: boolean;
  /** It was imported after the fact, so it raises no alert. */
  isBackfill: boolean;
  /** Present once resolved. */
  stamp: Stamp | undefined;
}

export interface Stamp {
  /** As written on the line. All entries of one action share it. */
  at: string;
  by: string;
  reason: string;
}

export const isSameStamp = (one: Stamp, other: Stamp | undefined): boolean =>
  one.at === other?.at && one.by === other.by && one.reason === other.reason;
