import { progressOf, repliesTo } from "../answers/answers.ts";
import { assigneeOf } from "../backlog/assignees.ts";
import type { Backlog } from "../backlog/backlog.ts";
import type { Occurrence, Signal } from "../backlog/signal.ts";
import { compareAge } from "../backlog/tally.ts";
import type { Core } from "../core.ts";
import type { EntryStatus, SignalStatus } from "./decide.ts";
import type { AlertRecord, Content, EntryRef, Posted } from "./record.ts";

/** Looks up in the backlog what `decide` needs to know about a record. */
export function signalStatus({ backlog, history }: Core, id: string, { news, post }: AlertRecord): SignalStatus {
  const signal = backlog.signals.withFullId(id);
  const statusOf = (content: Content | undefined) => content && entryStatus(backlog, signal, content);
  return {
    muted: signal?.subject.muted ?? false,
    news: statusOf(news),
    post: statusOf(post),
    replyNote: post && replyNote(history, post),
    assignee: assigneeOf(history, post?.id ?? id),
  };
}

function replyNote(history: Core["history"], { id, time, postedAt, resolution }: Posted): string | undefined {
  const latest = repliesTo(history, [id]).findLast(({ resolvedAt }) => resolvedAt === resolution?.at);
  if (resolution) return latest?.told.length ? `The reason was ${progressOf(latest)}` : undefined;
  return latest && latest.time >= Math.min(time, postedAt)
    ? `Reply from ${latest.by}: ${progressOf(latest)}`
    : undefined;
}

export const contentStatus = ({ backlog }: Core, content: Content): EntryStatus =>
  entryStatus(backlog, backlog.signals.withFullId(content.id), content);

/** An entry keeps its key when its ledger is moved, so it is also looked for in the others. */
export function entryAt(backlog: Backlog, { ledger, key }: EntryRef): Occurrence | undefined {
  const own = backlog.ledgers.find(({ location }) => location === ledger);
  const entry = own && backlog.occurrence(own, key);
  if (entry || own?.store.health().exists) return entry;
  return backlog.ledgers.map((other) => backlog.occurrence(other, key)).find(Boolean);
}

function entryStatus(backlog: Backlog, signal: Signal | undefined, { entry, prior }: Content): EntryStatus {
  const found = signal && entryAt(backlog, entry);
  if (!signal || !found) {
    // Only a resolve made since the entry came can have been meant for it.
    const resolution = signal && (!signal.open || signal.regressed) ? signal.resolution : undefined;
    return resolution && resolution.at !== prior?.at ? { is: "resolved", resolution } : { is: "gone" };
  }
  const { resolution } = found;
  return resolution && !leavesEarlierMajor(signal, found) ? { is: "resolved", resolution } : { is: "open" };
}

/** A resolve that was narrowed to one agent can leave another's major open. */
function leavesEarlierMajor(signal: Signal, resolved: Occurrence): boolean {
  if (!signal.open || signal.severity !== "major") return false;
  return signal.entries.some((other) => {
    if (other.resolution || other.origin.severity !== "major") return false;
    const isBeside = other.origin.ledger === resolved.origin.ledger;
    return isBeside ? other.position < resolved.position : compareAge(other, resolved) < 0;
  });
}
