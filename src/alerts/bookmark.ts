import type { Backlog } from "../backlog/backlog.ts";
import type { Occurrence } from "../backlog/signal.ts";
import type { Key } from "../ledger/entry.ts";
import type { Ledger } from "../ledger/store.ts";

const KEPT = 32;

/** How far a ledger has been read for alerts. It names entries, since a trim or a resolve moves every offset. */
export interface Bookmark {
  /** The last entries, in order. */
  tail: Key[];
  /** A few from further up, to tell a ledger that lost its end from one that is wholly new. */
  landmarks: Key[];
  /** The latest date of any entry. */
  newest: number;
  hasExisted: boolean;
  /** A newly configured ledger is still being read, so what follows is history too. */
  isPartial?: boolean;
}

export const NO_BOOKMARK: Bookmark = { tail: [], landmarks: [], newest: 0, hasExisted: false };

export const isBookmark = (mark: Partial<Bookmark> | null): boolean =>
  Array.isArray(mark?.tail) && Array.isArray(mark.landmarks) && Number.isFinite(mark.newest);

export function advanced(mark: Bookmark, entries: readonly { key: Key; time: number }[]): Bookmark {
  const keys = entries.slice(-2 * KEPT).map(({ key }) => key);
  const all = [...mark.tail.filter((key) => !keys.includes(key)), ...keys];
  return {
    tail: all.slice(-KEPT),
    landmarks: [...mark.landmarks, ...all.slice(0, -KEPT).slice(0, 1)].slice(0, 2 * KEPT),
    newest: entries.reduce((newest, { time }) => Math.max(newest, time), mark.newest),
    hasExisted: true,
  };
}

/** An entry is unread if it is past this position or dated after this time. */
export interface Frontier {
  position: number;
  time: number;
}

const NEVER = Number.POSITIVE_INFINITY;
export const ALL_READ: Frontier = { position: NEVER, time: NEVER };

/** Where a bookmark falls in the ledger as it is now. */
export function frontierOf(backlog: Backlog, ledger: Ledger, mark: Bookmark, firstStart: number): Frontier {
  if (mark.isPartial) return ALL_READ;
  if (!mark.hasExisted) return { position: NEVER, time: firstStart - 1 };
  const rowsOf = (keys: Key[]) => keys.flatMap((key) => backlog.occurrence(ledger, key) ?? []);
  const positions = rowsOf(mark.tail).map(({ position }) => position);
  // A trim took all that we had read, so all that is there came since.
  if (positions.length === 0 && rowsOf(mark.landmarks).length === 0) return { position: -1, time: NEVER };
  // In a ledger that was sorted or lost its end, places mean nothing.
  const isInOrder = positions.every((position, index) => position > (positions[index - 1] ?? -1));
  return { position: (isInOrder ? positions.at(-1) : undefined) ?? NEVER, time: mark.newest };
}

/** One pass over all entries: calls `onUnread` for each past its ledger's frontier, and bookmarks each ledger's end. */
export function readToEnd(backlog: Backlog, frontiers: Map<Ledger, Frontier>, onUnread: (entry: Occurrence) => void) {
  return [...frontiers].map(([ledger, frontier]): [Ledger, Bookmark] => {
    const entries = backlog.occurrences(ledger).sort((a, b) => a.position - b.position);
    for (const entry of entries) if (entry.position > frontier.position || entry.time > frontier.time) onUnread(entry);
    const stride = Math.ceil((entries.length + 1) / KEPT);
    const landmarks = entries.filter((_, index) => index % stride === 0).map(({ key }) => key);
    return [ledger, { ...advanced(NO_BOOKMARK, entries), landmarks }];
  });
}
