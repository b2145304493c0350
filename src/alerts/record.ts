import type { Resolution } from "../backlog/signal.ts";
import type { Key } from "../ledger/entry.ts";
import type { Traits } from "./routing.ts";

/** What one destination was told of one signal, and what it has yet to hear. Never changed in place. */
export interface AlertRecord {
  /** The newest major entry that is not yet accounted for. */
  news?: News;
  post?: Posted;
  /** The post that `post` took over from, until it has been edited to say so. */
  replaced?: Posted;
  /** Its latest major, where the alert in the record of a signal that it is merged with stands for that. */
  covered?: { by: string; content: Content };
  /** When it last got an entry. */
  touchedAt: number;
}

/** An entry that has been read, and so is never news again. There is one for every major, so it is kept small. */
export interface Seen {
  signal: string;
  /** Short tags of the ledgers that have held it, with spaces between. */
  ledgers: string;
  /** The destinations that it was routed to and when, if it was news. */
  routed?: { to: string[]; at: number };
  /** Since when no ledger has held it. */
  goneAt?: number;
}

export interface EntryRef {
  /** Its ledger's location. */
  ledger: string;
  key: Key;
}

/** All that an alert says, masked. It is kept here because the entry may leave the backlog. */
export interface Content extends Traits {
  /** Shown in place of `agent` where several repositories have that name. */
  agentLabel?: string;
  id: string;
  entry: EntryRef;
  time: number;
  /** "" unless `alerts.detail` is on. */
  detail: string;
  mention?: string;
  count: number;
  /** How many merged signals the count adds up, if more than one. */
  signals?: number;
  /** The signal's latest resolve when the entry came. */
  prior?: Resolution;
}

export interface News extends Content {
  heardAt: number;
  /** The first of its entries. Absent where that may raise another alert: it has no date, or has had one before. */
  raisedBy?: Key;
  /** Set once a post may have reached the platform, so that it is only ever repeated in the same form. */
  attempt?: Attempt;
}

export interface Attempt {
  key: string;
  count: number;
  /** Names the batch in which it went into a storm's message. */
  fold?: string;
}

export type PostReason = "new" | "regression" | "persists" | "needs-human" | "deleted";

export interface Posted extends Content {
  /** Absent where there is nothing to edit: it went into a storm's message, or someone deleted it. */
  postId?: string;
  isDeleted?: boolean;
  reason: PostReason;
  postedAt: number;
  /** When its count was last edited. */
  countedAt: number;
  edits: number;
  /** The entries so far, of which the post shows `count`. */
  tally: number;
  /** The count up to which no reply is owed. */
  repliedAt: number;
  state: "open" | "resolved" | "reopened";
  resolution?: Resolution;
  reopenedBy?: string;
  /** Why it was last edited. */
  lastEdit?: string;
  /** How the latest reply to its agent stands, or the reason of its resolve. */
  replyNote?: string;
  /** The name of whoever is on it. */
  assignee?: string;
  /** The keys of the storms that count it. */
  storms?: string[];
  theme?: ThemeNote;
  /** It went out before its theme was known, and is edited once that is. */
  lacksTheme?: "awaited" | "known";
  /** The signal whose alert took over from this one in a merge. */
  mergedInto?: string;
}

export interface ThemeNote {
  id: string;
  label: string;
  reports: number;
  /** It has one signal and no title, so it would only repeat the alert. */
  isAlone: boolean;
  /** The theme had been resolved, and the alert's signal has come since. */
  back?: { of: string; resolution: Resolution };
}

/** A surge that a destination has yet to be told of. The content is that of its newest entry that was routed there. */
export interface Surge extends Content {
  theme: ThemeNote;
  /** The first of `agentCount`. */
  agents: string[];
  agentCount: number;
  usual: number;
}

/** A surge that has been announced, and when it was last seen to go on. */
export interface Surging {
  lastAt: number;
  signals: string[];
}

/** The one message that stands for the posts that a channel had no room for. */
export interface Storm {
  key: string;
  group: string;
  postId: string;
  postedAt: number;
  grewAt: number;
  editedAt: number;
  /** When to edit it, if its message is out of date. */
  editAt?: number;
  /** The latest batch that it counts. */
  fold: string;
  count: number;
  resolved: number;
  /** How many of `count` a merge has retired. They are no longer among the `resolved`. */
  merged?: number;
  worst: Posted[];
}

export type StormFigures = Pick<Storm, "count" | "resolved" | "merged" | "worst">;

export const needsHuman = ({ owner }: Traits): boolean => owner === "operator";

function isContent(content: Partial<Content> | null): boolean {
  const { id, kind, summary, owner, agent, tool, detail, entry, count, time } = content ?? {};
  return (
    [id, kind, summary, owner, agent, tool, detail, entry?.ledger].every((text) => typeof text === "string") &&
    [count, time, entry?.key].every(Number.isFinite)
  );
}

/** Whether this is whole, as one of the things that the `AlertStore` keeps. */
export function isStored(value: Partial<AlertRecord & Storm & Seen & Surging> | Surge | boolean | number): boolean {
  if (typeof value !== "object") return typeof value === "boolean" || Number.isFinite(value);
  if ("usual" in value)
    return isContent(value) && Array.isArray(value.agents) && typeof value.theme?.label === "string";
  const { touchedAt, news, post, replaced, covered, worst, ledgers, routed, lastAt, signals } = value;
  if (lastAt !== undefined) return Array.isArray(signals);
  if (covered && !isContent(covered.content)) return false;
  if (ledgers !== undefined) return typeof ledgers === "string" && (!routed || Array.isArray(routed.to));
  if (Array.isArray(worst)) return worst.every(isContent);
  const isPost = (one: Posted | undefined) => !one || (isContent(one) && Number.isFinite(one.tally + one.postedAt));
  return Number.isFinite(touchedAt) && (!news || isContent(news)) && isPost(post) && isPost(replaced);
}
