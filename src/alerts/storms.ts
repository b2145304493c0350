import { firstOf } from "../backlog/rank.ts";
import { SECOND } from "../text/time.ts";
import { COUNT_EVERY } from "./decide.ts";
import type { Posted, Storm } from "./record.ts";

const WORST_NAMED = 5;
/** Slack allows about 50 edits a minute, for all channels together. */
export const STORM_EDIT_EVERY = 2 * SECOND;
/** Only this many of a destination's storm messages are kept current. */
export const STORMS_KEPT = 10;

const worstOf = (posts: Posted[]): Posted[] =>
  firstOf(posts, WORST_NAMED, (a, b) => b.count - a.count).map((post) => ({ ...post, detail: "" }));

export const oldestFirst = (storms: Map<string, Storm>): Storm[] =>
  [...storms.values()].sort((a, b) => a.postedAt - b.postedAt);

/** What a storm's message shows once these alerts have joined it. */
export function joined(storm: Storm | undefined, posts: Posted[]): Pick<Storm, "count" | "resolved" | "worst"> {
  const { count = 0, resolved = 0, worst = [] } = storm ?? {};
  return { count: count + posts.length, resolved, worst: worstOf([...worst, ...posts]) };
}

/** Carries a change in one signal's alert into each storm that counts it. */
export function updateStorms(storms: Map<string, Storm>, before: Posted, after: Posted): void {
  const resolves = Number(after.state === "resolved") - Number(before.state === "resolved");
  for (const storm of after.storms?.flatMap((key) => storms.get(key) ?? []) ?? []) {
    const isNamed = storm.worst.some(({ id }) => id === after.id);
    if (resolves === 0 && !isNamed && after.count <= (storm.worst.at(-1)?.count ?? 0)) continue;
    const worst = worstOf([...storm.worst.filter(({ id }) => id !== after.id), after]);
    const due = storm.editedAt + (resolves === 0 ? COUNT_EVERY : STORM_EDIT_EVERY);
    const editAt = Math.min(storm.editAt ?? due, due);
    storms.set(storm.key, { ...storm, worst, resolved: storm.resolved + resolves, editAt });
  }
}
