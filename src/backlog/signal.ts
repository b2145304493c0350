import {
  FIELD_LIMIT,
  type Key,
  type Kind,
  type Owner,
  REPORT_LIMIT,
  type Severity,
  type Source,
} from "../ledger/entry.ts";
import { hashText } from "../ledger/hash.ts";
import { signalHash } from "../ledger/identity.ts";
import type { Ledger } from "../ledger/store.ts";
import { maskedStart } from "../text/secrets.ts";

/** The entries that agree in kind and summary. An open signal's figures are those of its open entries. */
export interface Signal {
  readonly subject: Subject;
  open: boolean;
  count: number;
  severity: Severity;
  firstSeen: number;
  lastSeen: number;
  /** Entries per agent, by its label. */
  agents: ReadonlyMap<string, number>;
  owners: readonly Owner[];
  sources: readonly Source[];
  /** From the newest entry that names a tool. */
  tool: string;
  suggest: string;
  /** The latest resolve of any of its entries or, for a regressed signal that has lost them, of the history. */
  resolution: Resolution | undefined;
  /** An open entry is dated after a resolve. */
  regressed: boolean;
  /** How many of the counted entries are no longer in their ledger. */
  dropped: number;
  issueUrl: string;
  /** All its entries, open or not, in no order. It only grows: any other change makes a new `Signal`. */
  readonly entries: Occurrence[];
  /** Of those that are counted. */
  newest: Occurrence;
  newestWithTool: Occurrence | undefined;
  firstResolvedAt: number;
}

/** What a signal is, whichever of its entries are in view. */
export interface Subject {
  /** 16 hex digits, the same on every machine. Show it through `View.shortId`. */
  readonly id: string;
  readonly kind: Kind;
  /** With its secrets masked. */
  readonly summary: string;
  muted: boolean;
  /** A name or a signature. */
  assignee?: string;
  /** Its resolves in the history, whose lines may be gone. */
  pastResolves?: readonly Resolution[];
  /** The summary as matching sees it, once something has asked. */
  matchText: string | undefined;
  /** The same of an entry's masked detail, and which entry that is. */
  searchText: string;
  searched: Occurrence | undefined;
  latest: LatestDetail | undefined;
}

/** The unmasked detail of an entry, and the form of it that lists show. */
export interface LatestDetail {
  of: Occurrence;
  detail: string;
  listed?: string;
}

export interface Resolution {
  /** The stamp as written, and as a time. */
  at: string;
  time: number;
  by: string;
  reason: string;
}

/** The traits that many entries share. One object stands for each combination. */
export interface Origin {
  readonly ledger: Ledger;
  readonly agent: string;
  /** The agent as it is shown, which tells apart repositories of one name. */
  label: string;
  /** The entry names no agent or workspace, so `agent` is its ledger's name. */
  readonly isAnonymous: boolean;
  readonly harness: string;
  readonly tags: readonly string[];
  readonly source: Source;
  readonly owner: Owner | "";
  readonly tool: string;
  readonly suggest: string;
  readonly pushedBy: string;
  readonly sentBy: string;
  readonly repo: string;
  /** Kept only for an entry with no `repo`, as the one sign of where it was recorded. */
  readonly workspace: string;
  readonly issueUrl: string;
  /** Its ledger has dropped it, and it lives on in our copy. */
  readonly isDropped: boolean;
  readonly declaredSeverity: Severity;
  /** Also major where the settings say that its owner makes it so. */
  severity: Severity;
}

/** The traits that decide whose an entry is. */
export type Author = Pick<Origin, "agent" | "repo" | "workspace" | "sentBy" | "pushedBy" | "isAnonymous"> & {
  ledger: Pick<Ledger, "role" | "location">;
};

/** One entry, as far as the backlog keeps it in memory. Its ledger's store has the rest. A change makes a new one. */
export interface Occurrence {
  key: Key;
  time: number;
  position: number;
  subject: Subject;
  origin: Origin;
  resolution: Resolution | undefined;
}

/** Other writers cut nothing, so any field of theirs may fill a line of 1 MiB. */
export const shownText = (written: string): string => maskedStart(written, FIELD_LIMIT);

/** A summary as it is shown and grouped: masked, cut, and the same however its accents and spaces were typed. */
export function shownSummary(written: string): string {
  return shownText(written.normalize("NFC").replace(/[\u00a0\u2007\u202f]/g, " "));
}

export function listedDetail(latest: LatestDetail): string {
  latest.listed ??= maskedStart(latest.detail, REPORT_LIMIT);
  return latest.listed;
}

export function newSubject(kind: Kind, summary: string, hash: number): Subject {
  return {
    id: signalId(kind, summary, hash),
    kind,
    summary,
    muted: false,
    assignee: undefined,
    pastResolves: undefined,
    matchText: undefined,
    searchText: "",
    searched: undefined,
    latest: undefined,
  };
}

const idBytes = Buffer.alloc(8);

export function signalId(kind: Kind, maskedSummary: string, hash = signalHash(kind, maskedSummary)): string {
  idBytes.writeUInt32BE(hash >>> 0);
  idBytes.writeUInt32BE(hashText(maskedSummary, hash) >>> 0, 4);
  return idBytes.toString("hex");
}
