import { newsWith, postWith, recordWith } from "./copies.ts";
import type { Due } from "./decide.ts";
import { type AlertRecord, type Content, type News, needsHuman, type Posted, type PostReason } from "./record.ts";

// How a record moves on. Entries keep coming while a request is under way, so what was `sent` is told apart from the
// record as it is when the answer comes.

/** Some more entries of one signal. */
export interface Heard {
  entries: number;
  /** The signal's count with them. */
  total: number;
  /** The newest of them, if they are major and routed here. */
  content?: Content;
  mention?: string;
}

/** `isLive` says that the record's post, if any, still stands for open entries. */
export function afterHearing(old: AlertRecord | undefined, heard: Heard, isLive: boolean, now: number): AlertRecord {
  const { entries, total, content, mention } = heard;
  // The signal's own count falls with a trim, and would hide the repeat.
  const grown = (count = 0) => Math.max(total, count + entries);
  const post = old?.post && isLive ? postWith(old.post, { tally: grown(old.post.tally) }) : old?.post;
  let news = old?.news && newsWith(old.news, { count: grown(old.news.count) });
  if (content && !(news && needsHuman(news) && !needsHuman(content))) {
    const count = news?.count ?? grown();
    news = newsWith(content, { mention, count, heardAt: now, attempt: news?.attempt });
  }
  return recordWith(old, { news, post, newest: Math.max(old?.newest ?? 0, content?.time ?? 0), touchedAt: now });
}

export function afterForgetting(record: AlertRecord, isMuted: boolean): AlertRecord {
  const post = record.post && isMuted ? postWith(record.post, { repliedAt: record.post.tally }) : record.post;
  return recordWith(record, { news: undefined, post });
}

/** A record's post, unless it was resolved. */
export const livePost = ({ post }: AlertRecord): Posted | undefined => (post?.state === "resolved" ? undefined : post);

/** The post that a record's news makes. */
export function newPost(
  record: AlertRecord,
  reason: PostReason,
  now: number,
  storms = livePost(record)?.storms,
): Posted {
  const news = record.news as News;
  const count = Math.max(news.count, livePost(record)?.tally ?? 0);
  const prior = news.prior ?? record.post?.resolution;
  return postWith(news, { prior, count, tally: count, repliedAt: count, reason, postedAt: now, storms });
}

export function afterPosting(record: AlertRecord, sent: News, post: Posted, canEdit: boolean): AlertRecord {
  // The platform may have kept an earlier attempt, with the count as it was then.
  const count = Math.min(post.count, sent.attempt?.count ?? post.count);
  const tally = post.tally + Math.max(0, (record.news?.count ?? 0) - sent.count);
  const replaced = canEdit && livePost(record)?.postId ? record.post : record.replaced;
  return recordWith(record, { news: newsBesides(record, sent), post: postWith(post, { count, tally }), replaced });
}

/** The post as an edit leaves it. */
export function editedPost({ news, post: old }: AlertRecord, due: Due & { action: "edit" }, now: number): Posted {
  const post = old as Posted;
  const edited = postWith(post, { count: post.tally, edits: post.edits + 1 });
  if (due.why === "resolved")
    return postWith(edited, { state: "resolved", resolution: due.resolution, reopenedBy: undefined });
  if (due.why === "reopened") return postWith(edited, { state: "reopened", resolution: undefined });
  // It now stands for the newest major, which a trim takes last.
  return postWith(edited, { entry: news?.entry ?? post.entry, countedAt: now });
}

export function afterEditing(record: AlertRecord, edited: Posted, counted: News | undefined): AlertRecord {
  const { tally, repliedAt } = record.post as Posted;
  const news = counted ? newsBesides(record, counted) : record.news;
  return recordWith(record, { news, post: postWith(edited, { tally, repliedAt }) });
}

export const withPost = (record: AlertRecord, change: Partial<Posted>): AlertRecord =>
  recordWith(record, { post: postWith(record.post as Posted, change) });

function newsBesides({ news }: AlertRecord, sent: News): News | undefined {
  return !news || news.entry.key === sent.entry.key ? undefined : newsWith(news, { attempt: undefined });
}
