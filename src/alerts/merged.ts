import type { Subject } from "../backlog/signal.ts";
import type { Core } from "../core.ts";
import { reasonToPost } from "./decide.ts";
import { type AlertRecord, type Content, needsHuman, type Posted } from "./record.ts";
import { contentStatus } from "./status.ts";

// Each signal has a record of its own, and a merged set has one live alert. So one record of the set keeps the alert, and
// each of the others notes its latest major as covered by that one. A major that nothing covers any more is news again.

type Records = Map<string, AlertRecord>;
type OnRetired = (before: Posted, after: Posted) => void;

/**
 * Leaves one live alert among the records of a set, with the counts added. A set can be one signal, as after a split.
 * Call it only while no request is under way, since an answer is written into the record that it was sent from.
 */
export function shareAlert(core: Core, records: Records, set: readonly Subject[], onRetired: OnRetired): void {
  const ids = set.flatMap(({ id }) => (records.has(id) ? id : []));
  const recordOf = (id: string) => records.get(id) as AlertRecord;
  const isOpen = (content: Content | undefined) =>
    content !== undefined && contentStatus(core, content).is !== "resolved";
  const isMuted = (id: string) => core.backlog.signals.withFullId(id)?.subject.muted ?? false;
  const covered = ids.filter((id) => hasOpenCovered(core, recordOf(id)));
  const covering = new Set(covered.map((id) => recordOf(id).covered?.by));
  const isLive = (id: string) => {
    const { post } = recordOf(id);
    return post !== undefined && (covering.has(id) || (post.state !== "resolved" && isOpen(post)));
  };
  const hasNews = (id: string) => !isMuted(id) && isOpen(recordOf(id).news);

  if (!ids.some((id) => isLive(id) || hasNews(id))) {
    for (const id of covered) records.set(id, uncovered(recordOf(id), core.clock()));
  }
  const active = ids.filter((id) => isLive(id) || hasNews(id));
  if (active.length === 0) return;
  const claim = (id: string): number[] => {
    const { post, news } = recordOf(id);
    if (post && isLive(id)) return [1, +!isMuted(id), +needsHuman(post), +Boolean(post.postId), post.postedAt];
    return [0, +Boolean(news?.attempt), +needsHuman(news as Content), -(news?.heardAt ?? 0)];
  };
  let keeper = active.reduce((a, b) => (outranks(claim(b), claim(a)) ? b : a));

  for (const id of active) {
    if (id === keeper) continue;
    const [record, kept] = [recordOf(id), recordOf(keeper)];
    const [post, news] = [isLive(id) ? record.post : undefined, hasNews(id) ? record.news : undefined];
    // A post that may have arrived is seen through first, and so is the edit of one that was replaced.
    if (news?.attempt || (post && record.replaced)) continue;
    const keptPost = isLive(keeper) ? kept.post : undefined;
    const keptCall = hasNews(keeper) && needsHuman(kept.news as Content);
    if (news && needsHuman(news) && !keptCall && kept.news?.attempt) continue;
    records.set(id, coveredBy(keeper, record, post));
    if (post) onRetired(post, { ...post, mergedInto: keeper });
    if (!news || !keptPost || keptCall || kept.news?.attempt || isMuted(keeper)) continue;
    if (!reasonToPost(news, keptPost, core.settings.alerts)) continue;
    // The next post is about this entry, so its record takes over the one that it will replace.
    records.set(id, { ...recordOf(id), news, post: keptPost, covered: undefined });
    records.set(keeper, { ...coveredBy(id, kept, keptPost), replaced: kept.replaced });
    keeper = id;
  }
  for (const id of ids) {
    const { covered, ...record } = recordOf(id);
    if (covered && covered.by !== keeper && id !== keeper && hasOpenCovered(core, recordOf(id))) {
      records.set(id, { ...record, covered: { ...covered, by: keeper } });
    }
  }
  recount(core, records, keeper, set, isLive(keeper));
}

function outranks(a: number[], b: number[]): boolean {
  const at = a.findIndex((value, index) => value !== b[index]);
  return at >= 0 && (a[at] as number) > (b[at] as number);
}

function coveredBy(keeper: string, record: AlertRecord, live: Posted | undefined): AlertRecord {
  const content = contentOf(record.news ?? (live as Posted));
  const replaced = live?.postId ? { ...live, mergedInto: keeper } : record.replaced;
  return {
    ...record,
    news: undefined,
    post: live ? undefined : record.post,
    replaced,
    covered: { by: keeper, content },
  };
}

function uncovered({ covered, ...record }: AlertRecord, now: number): AlertRecord {
  return { ...record, news: covered && { ...covered.content, heardAt: now } };
}

/** Only what the entry itself said. Its count is made afresh if it is ever posted. */
function contentOf(from: Content): Content {
  const { id, kind, summary, owner, source, agent, agentLabel, tool, repo, tags, harness } = from;
  const { entry, time, detail, mention, prior } = from;
  const traits = { kind, summary, owner, source, agent, agentLabel, tool, repo, tags, harness };
  return { id, ...traits, entry, time, detail, mention, prior, count: 1 };
}

/** A count falls only when the set loses a signal. Otherwise it goes on including the entries that a trim took. */
function recount({ backlog }: Core, records: Records, id: string, set: readonly Subject[], isLive: boolean): void {
  const open = set.flatMap((subject) => backlog.signals.all.get(subject) ?? []).filter((signal) => signal.open);
  if (open.length === 0) return;
  const total = open.reduce((sum, { count }) => sum + count, 0);
  const signals = open.length > 1 ? open.length : undefined;
  const counted = (count: number, before = 1) => (open.length < before ? total : Math.max(count, total));
  const record = records.get(id) as AlertRecord;
  const { news, post } = record;
  if (news && (news.signals !== signals || news.count < total)) {
    records.set(id, { ...record, news: { ...news, signals, count: counted(news.count, news.signals) } });
  }
  if (post && isLive && (post.signals !== signals || post.tally < total)) {
    const tally = counted(post.tally, post.signals);
    records.set(id, { ...(records.get(id) as AlertRecord), post: { ...post, signals, tally } });
  }
}

/** Whether this record's alert still stands for an open major of another signal in its set. */
export function coversOpenMajor(core: Core, records: Records, id: string): boolean {
  const subject = core.backlog.signals.withFullId(id)?.subject;
  return (subject ? core.merges.setByOperatorsOf(subject) : []).some((other) => {
    const record = records.get(other.id);
    return record?.covered?.by === id && hasOpenCovered(core, record);
  });
}

const hasOpenCovered = (core: Core, { covered }: AlertRecord): boolean =>
  covered !== undefined && contentStatus(core, covered.content).is === "open";
