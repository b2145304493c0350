import type { AlertRecord, Content, News, Posted } from "./record.ts";

// Records are copied, never changed. These name each field: a spread of a spread gives every copy a hidden class of its
// own, and in a storm everything that reads them is then several times slower.

/** With every field present, so that the compiler notices one that is left out. */
type Whole<T> = { [Field in keyof Required<T>]: T[Field] };

export function recordWith(old: AlertRecord | undefined, change: Partial<AlertRecord>): AlertRecord {
  const { news, post, replaced, newest = 0, touchedAt = 0 } = old ?? {};
  return Object.assign({ news, post, replaced, newest, touchedAt } satisfies Whole<AlertRecord>, change);
}

export function newsWith(old: Content & Partial<News>, change: Partial<News>): News {
  // biome-ignore format: the content, then the rest
  const { id, kind, summary, owner, source, agent, tool, entry, time, detail, mention, count, prior,
    heardAt = 0, attempt } = old;
  // biome-ignore format: as above
  return Object.assign({ id, kind, summary, owner, source, agent, tool, entry, time, detail, mention, count, prior,
    heardAt, attempt } satisfies Whole<News>, change);
}

/** Of bare content, it makes a post that is open and has never been edited. */
export function postWith(old: Content & Partial<Posted>, change: Partial<Posted>): Posted {
  // biome-ignore format: the content, the post, its counts, and how it stands
  const { id, kind, summary, owner, source, agent, tool, entry, time, detail, mention, count, prior,
    postId, isDeleted, reason = "new", postedAt = 0, storms,
    tally = count, repliedAt = count, countedAt = 0, edits = 0,
    state = "open", resolution, reopenedBy } = old;
  // biome-ignore format: as above
  return Object.assign({ id, kind, summary, owner, source, agent, tool, entry, time, detail, mention, count, prior,
    postId, isDeleted, reason, postedAt, storms,
    tally, repliedAt, countedAt, edits,
    state, resolution, reopenedBy } satisfies Whole<Posted>, change);
}
