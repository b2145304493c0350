import { MINUTE, SECOND } from "../text/time.ts";
import type { Due } from "./decide.ts";
import { type AlertRecord, type Content, type News, needsHuman, type Storm, type Surge } from "./record.ts";
import { STORM_EDIT_EVERY } from "./storms.ts";

export const FLOOD_POSTS = 5;
const FLOOD_WINDOW = 10 * SECOND;
/** An edit notifies nobody, so a storm that lasts gets a new message this often. */
const STORM_LASTS = MINUTE;

/** What is due for one signal. */
export interface Task {
  id: string;
  record: AlertRecord;
  due: Due;
  /** When the destination last refused it, or 0. */
  refusedAt: number;
}

/** Each quota is five posts of its own, so that a storm never crowds out a call for a human. */
export type Quota = "alerts" | "calls" | "replies" | "surges";
export const quotaOf = (content: Content): Quota => (needsHuman(content) ? "calls" : "alerts");

/** Alerts fold together only if they would notify the same people. */
export const stormGroup = (content: Content): string => `${quotaOf(content)} ${content.mention ?? ""}`;

/** What a channel has been sent lately. */
export interface Traffic {
  /** When the last five of each were sent. */
  recent: Record<Quota, number[]>;
  /** Oldest first. */
  storms: Storm[];
  /** The next surge to post. */
  surge?: Surge;
  /** When it next accepts an edit of a post. That is never, where an edit would be one more message. */
  editableAt: number;
}

export type Plan =
  | { send: "one"; task: Task }
  /** Into the message of `storm`, or else a new one. */
  | { send: "folded"; tasks: Task[]; storm: Storm | undefined }
  | { send: "storm-edit"; storm: Storm }
  | { send: "surge"; surge: Surge }
  | { send: "nothing"; until: number };

/** Chooses a channel's next request from all that is due there, in the order that it came. */
export function plan(tasks: readonly Task[], traffic: Traffic, now: number): Plan {
  let until = Number.POSITIVE_INFINITY;
  const posts = tasks.filter(({ due }) => due.action === "post");
  const roomAt = (quota: Quota) => (traffic.recent[quota].at(-FLOOD_POSTS) ?? -Infinity) + FLOOD_WINDOW;
  const { storms, editableAt } = traffic;
  const editAt = Number.isFinite(editableAt) ? editableAt : now;

  // What was refused goes last, in case the fault lies in that one message.
  for (const task of tasks.toSorted((a, b) => a.refusedAt - b.refusedAt || urgency(a) - urgency(b))) {
    const { due } = task;
    if (due.action !== "post") {
      const at = due.action === "wait" ? due.until : due.action === "reply" ? roomAt("replies") : editAt;
      if (at <= now) return { send: "one", task };
      until = Math.min(until, at);
      continue;
    }
    const news = newsOf(task);
    const { attempt } = news;
    const group = stormGroup(news);
    if (attempt?.fold) {
      const storm = storms.find(({ key }) => key === attempt.key);
      if (storm && editAt > now) {
        until = Math.min(until, editAt);
        continue;
      }
      return { send: "folded", tasks: posts.filter((other) => newsOf(other).attempt?.fold === attempt.fold), storm };
    }
    // Posts that are slow never use up their quota, so many that have waited through five are folded all the same.
    const fifthLast = traffic.recent[quotaOf(news)].at(-FLOOD_POSTS) ?? -Infinity;
    const room = posts.length > FLOOD_POSTS && news.heardAt <= fifthLast ? Infinity : fifthLast + FLOOD_WINDOW;
    if (attempt || room <= now) return { send: "one", task };

    const storm = storms.findLast((one) => one.group === group);
    const age = now - (storm?.postedAt ?? -Infinity);
    const lasts = needsHuman(news) ? FLOOD_WINDOW : STORM_LASTS;
    const growing = storm && editableAt <= now && age < lasts && now - storm.grewAt < FLOOD_WINDOW ? storm : undefined;
    const at = growing ? growing.editedAt + STORM_EDIT_EVERY : storm ? storm.postedAt + FLOOD_WINDOW : now;
    if (at > now) {
      until = Math.min(until, at, room);
      continue;
    }
    const alike = posts.filter((other) => !newsOf(other).attempt && stormGroup(newsOf(other)) === group);
    return { send: "folded", tasks: alike, storm: growing };
  }
  if (traffic.surge) {
    if (roomAt("surges") <= now) return { send: "surge", surge: traffic.surge };
    until = Math.min(until, roomAt("surges"));
  }
  for (const storm of storms) {
    const at = Math.max(storm.editAt ?? Number.POSITIVE_INFINITY, editableAt);
    if (at <= now) return { send: "storm-edit", storm };
    until = Math.min(until, at);
  }
  return { send: "nothing", until };
}

export const newsOf = ({ record }: Task): News => record.news as News;

/** A post that may have arrived is repeated first; then come calls for a human, other news, and the rest. */
function urgency({ due, record: { news } }: Task): number {
  if (!news || due.action === "wait") return 3;
  return news.attempt ? 0 : needsHuman(news) ? 1 : 2;
}
