import { NO_TIME } from "../text/time.ts";
import type { Due } from "./decide.ts";
import { type AlertRecord, type Content, type News, needsHuman, type Posted, type PostReason } from "./record.ts";

// How a record changes. Entries keep coming while a request is under way, so what was sent is told apart from the record
// as it is when the answer comes.

/** Some more entries of one signal. */
export interface Heard {
  at: number;
  entries: number;
  /** The signal's count with them. */
  total: number;
  /** The newest of them, if it is major and routed here. */
  content?: Content;
  /** The oldest such, if that is another. */
  first?: Content;
}

/** `isLive` says that the record's post, if any, still stands for open entries. */
export function afterHearing(old: AlertRecord | undefined, heard: Heard, isLive: boolean): AlertRecord {
  const { at, entries, total, content, first = content } = heard;
  // The signal's own count falls when a trim takes its minor entries, and would hide the repeat.
  const grown = (count = 0) => Math.max(total, count + entries);
  const post = old?.post && isLive ? { ...old.post, tally: grown(old.post.tally) } : old?.post;
  let news = old?.news && { ...old.news, count: grown(old.news.count) };
  if (content && !(news && needsHuman(news) && !needsHuman(content))) {
    const raisedBy = news ? news.raisedBy : keyIfDated(first as Content);
    news = { ...content, count: news?.count ?? grown(), heardAt: at, raisedBy, attempt: news?.attempt };
  }
  return { news, post, replaced: old?.replaced, covered: content ? undefined : old?.covered, touchedAt: at };
}

/** What came under a mute counts as shown, so that nothing is sent when the mute ends. */
export function afterForgetting({ post, ...record }: AlertRecord, isMuted: boolean): AlertRecord {
  const shown = post && isMuted ? { ...post, count: post.tally, repliedAt: post.tally } : post;
  return { ...record, news: undefined, post: shown };
}

/** A record's post, unless it was resolved. */
export const livePost = ({ post }: AlertRecord): Posted | undefined => (post?.state === "resolved" ? undefined : post);

/** The post that a record's news makes. */
export function newPost(record: AlertRecord, reason: PostReason, now: number): Posted {
  const { heardAt, raisedBy, attempt, ...content } = record.news as News;
  const { tally = 0, storms } = livePost(record) ?? {};
  const count = Math.max(content.count, tally);
  const counts = { count, tally: count, repliedAt: count, countedAt: 0, edits: 0 };
  const prior = content.prior ?? record.post?.resolution;
  return { ...content, ...counts, prior, reason, postedAt: now, state: "open", storms };
}

export function afterPosting(record: AlertRecord, sent: News, post: Posted, canEdit: boolean): AlertRecord {
  // The platform may have kept an earlier attempt, with the count as it was then.
  const count = Math.min(post.count, sent.attempt?.count ?? post.count);
  const tally = post.tally + Math.max(0, (record.news?.count ?? 0) - sent.count);
  const replaced = canEdit && livePost(record)?.postId ? record.post : record.replaced;
  return { ...record, news: newsBesides(record, sent), post: { ...post, count, tally }, replaced };
}

/** The post as an edit leaves it. */
export function editedPost({ news, post }: AlertRecord, due: Due & { action: "edit" }, now: number): Posted {
  const old = post as Posted;
  const edited = { ...old, count: old.tally, edits: old.edits + 1, lacksTheme: undefined, lastEdit: due.why };
  if (due.why === "resolved")
    return { ...edited, state: "resolved", resolution: due.resolution, reopenedBy: undefined, replyNote: undefined };
  if (due.why === "replied") return { ...edited, replyNote: due.replyNote };
  if (due.why === "assigned") return { ...edited, assignee: due.assignee };
  if (due.why === "reopened") return { ...edited, state: "reopened", resolution: undefined };
  return { ...edited, entry: news?.entry ?? old.entry, countedAt: now };
}

export function afterEditing(record: AlertRecord, edited: Posted, counted: News | undefined): AlertRecord {
  const { tally, repliedAt } = record.post as Posted;
  const news = counted ? newsBesides(record, counted) : record.news;
  return { ...record, news, post: { ...edited, tally, repliedAt } };
}

function newsBesides({ news }: AlertRecord, sent: News): News | undefined {
  return !news || news.entry.key === sent.entry.key
    ? undefined
    : { ...news, raisedBy: keyIfDated(news), attempt: undefined };
}

const keyIfDated = ({ time, entry }: Content) => (time === NO_TIME ? undefined : entry.key);
