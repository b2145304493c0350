import { firstOf } from "../backlog/rank.ts";
import { SECOND } from "../text/time.ts";
import { COUNT_EVERY } from "./decide.ts";
import type { Posted, Storm, StormFigures } from "./record.ts";

const WORST_NAMED = 5;
/** Slack allows about 50 edits a minute, for all channels together. */
export const STORM_EDIT_EVERY = 2 * SECOND;
/** Only this many of a destination's storm messages are kept current. */
export const STORMS_KEPT = 10;

const worstFirst = (a: Posted, b: Posted) => isMerged(a) - isMerged(b) || b.count - a.count;

const worstOf = (posts: Posted[]): Posted[] =>
  firstOf(posts, WORST_NAMED, worstFirst).map((post) => ({ ...post, detail: "" }));

export const oldestFirst = (storms: Map<string, Storm>): Storm[] =>
  [...storms.values()].sort((a, b) => a.postedAt - b.postedAt);

/** What a storm's message shows once these alerts have joined it. */
export function joined(storm: Storm | undefined, posts: Posted[]): StormFigures {
  const { count = 0, resolved = 0, merged, worst = [] } = storm ?? {};
  return { count: count + posts.length, resolved, merged, worst: worstOf([...worst, ...posts]) };
}

const isMerged = ({ mergedInto }: Posted) => Number(mergedInto !== undefined);
const isResolved = (post: Posted) => Number(post.state === "resolved" && !isMerged(post));

/** Carries a change in one signal's alert into each storm that counts it. */
export function updateStorms(storms: Map<string, Storm>, before: Posted, after: Posted): void {
  const [resolves, merges] = [isResolved(after) - isResolved(before), isMerged(after)];
  const isCountAlone = resolves === 0 && merges === 0;
  for (const storm of after.storms?.flatMap((key) => storms.get(key) ?? []) ?? []) {
    const isNamed = storm.worst.some(({ id }) => id === after.id);
    if (isCountAlone && !isNamed && worstFirst(after, storm.worst.at(-1) ?? after) >= 0) continue;
    const worst = worstOf([...storm.worst.filter(({ id }) => id !== after.id), after]);
    const due = storm.editedAt + (isCountAlone ? COUNT_EVERY : STORM_EDIT_EVERY);
    const figures = { resolved: storm.resolved + resolves, merged: (storm.merged ?? 0) + merges };
    storms.set(storm.key, { ...storm, ...figures, worst, editAt: Math.min(storm.editAt ?? due, due) });
  }
}
