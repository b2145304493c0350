import type { Resolution } from "../backlog/signal.ts";
import type { Settings } from "../config/schema.ts";
import { NO_TIME, SECOND } from "../text/time.ts";
import { type AlertRecord, type News, needsHuman, type Posted, type PostReason } from "./record.ts";

export const COUNT_EVERY = 10 * SECOND;
const MILESTONES = [1000, 100, 10];

/** What the backlog says of an entry. One that is gone is not known to be resolved. */
export type EntryStatus = { is: "open" | "gone" } | { is: "resolved"; resolution: Resolution };

/** A signal, as far as it bears on one record: the status of its waiting entry and of its posted entry. */
export interface SignalStatus {
  muted: boolean;
  news?: EntryStatus;
  post?: EntryStatus;
  replyNote?: string;
  assignee?: string;
}

export type Due =
  | { action: "none"; why: "up-to-date" }
  | { action: "wait"; why: "counted-recently"; until: number }
  | { action: "forget"; why: "muted" | "resolved-first" }
  | { action: "post"; why: PostReason }
  | { action: "edit"; why: "repeated" | "reopened" }
  | { action: "edit"; why: "resolved"; resolution: Resolution }
  | { action: "edit"; why: "replied"; replyNote: string | undefined }
  | { action: "edit"; why: "assigned"; assignee: string | undefined }
  | { action: "retire"; why: "replaced" }
  | { action: "reply"; why: "milestone"; milestone: number };

/** The next step that brings a destination in line with the backlog, and why. Ask again once it is taken. */
export function decide(signal: SignalStatus, record: AlertRecord, settings: Settings["alerts"], now: number): Due {
  const { news, post } = record;
  if (news && signal.news?.is === "resolved") return { action: "forget", why: "resolved-first" };
  if (signal.muted && (news || (post && post.tally > post.repliedAt))) return { action: "forget", why: "muted" };

  if (post && post.state !== "resolved" && signal.post?.is === "resolved") {
    return { action: "edit", why: "resolved", resolution: signal.post.resolution };
  }
  // Undated news can have the key of the entry that was resolved, and is then a repeat and no reopen.
  if (post?.state === "resolved" && signal.post?.is === "open" && news?.time !== NO_TIME) {
    return { action: "edit", why: "reopened" };
  }

  const reason = news && reasonToPost(news, post, settings);
  if (reason) return { action: "post", why: reason };
  // Only the newest post is kept current, so the one before must not be left looking live.
  if (record.replaced) return { action: "retire", why: "replaced" };
  if (post && post.replyNote !== signal.replyNote) {
    return { action: "edit", why: "replied", replyNote: signal.replyNote };
  }
  if (post && post.state !== "resolved" && post.assignee !== signal.assignee) {
    return { action: "edit", why: "assigned", assignee: signal.assignee };
  }
  if (!post || post.state === "resolved" || signal.muted) return { action: "none", why: "up-to-date" };

  const hasRepeated = news !== undefined || post.tally !== post.count || post.lacksTheme === "known";
  const until = post.postId ? post.countedAt + COUNT_EVERY : now;
  if (hasRepeated && now >= until) return { action: "edit", why: "repeated" };
  const milestone = MILESTONES.find((count) => post.repliedAt < count && count <= post.tally);
  if (milestone && post.postId) return { action: "reply", why: "milestone", milestone };
  return hasRepeated ? { action: "wait", why: "counted-recently", until } : { action: "none", why: "up-to-date" };
}

/** Undefined where the news only adds to the post's count. */
export function reasonToPost(
  news: News,
  post: Posted | undefined,
  settings: Settings["alerts"],
): PostReason | undefined {
  if (!post || post.state === "resolved") {
    const resolvedAt = (news.prior ?? post?.resolution)?.time ?? NO_TIME;
    return resolvedAt !== NO_TIME && news.time > resolvedAt ? "regression" : "new";
  }
  if (post.isDeleted) return "deleted";
  // An edit notifies nobody, so a call for a human needs a post of its own.
  if (needsHuman(news) && !needsHuman(post)) return "needs-human";
  return news.heardAt - post.postedAt >= settings.repeat_after ? "persists" : undefined;
}
