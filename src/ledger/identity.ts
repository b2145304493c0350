import { clipCodePoints, firstLine } from "../text/clip.ts";
import { type Entry, type Key, type Kind, SUMMARY_LIMIT } from "./entry.ts";
import { combine, hashText, scramble } from "./hash.ts";

// Keys are kept in state files and databases, so a change to this arithmetic is a change of format.

/**
 * An entry's identity is its `entry_id`, else its time, kind, summary and detail; `rankedKey` then tells equal
 * entries apart. It never depends on the line's bytes or place, which other programs change.
 */
export function unrankedKey(entry: Entry): Key {
  if (hasId(entry)) return hashText(entry.pushId || entry.id);
  // A long vent's summary is masked, and a key must not change when masking does.
  const asWritten = isLongVent(entry) && clipCodePoints(firstLine(entry.detail).trimEnd(), SUMMARY_LIMIT);
  return keyOfText(entry, asWritten ? signalHash(entry.kind, asWritten) : entry.signalHash);
}

/** Releases 0.1.0 and 0.2.0 made a long vent's key from its masked summary, and a hub may know it by that one. */
export function formerKey(entry: Entry): Key | undefined {
  if (hasId(entry) || !isLongVent(entry)) return undefined;
  const key = keyOfText(entry, entry.signalHash);
  return key === unrankedKey(entry) ? undefined : key;
}

const isLongVent = ({ isVent, detail }: Entry) => isVent && detail.length > SUMMARY_LIMIT;

function keyOfText({ time, detail }: Entry, summaryHash: number): Key {
  const micros = Math.round(time * 1000);
  const text = hashText(detail, summaryHash);
  const high = (text / 2 ** 32) ^ scramble(summaryHash / 2 ** 32) ^ scramble(micros / 2 ** 32 + scramble(micros));
  return combine(high, text ^ micros);
}

export const hasId = ({ id, pushId }: Entry) => id !== "" || pushId !== "";

/** What the entries of one signal share. */
export const signalHash = (kind: Kind, summary: string): number => hashText(summary, kind === "model" ? 1 : 0);

/** The key of the entry that has `rank` equal entries before it. */
export function rankedKey(unranked: Key, rank: number): Key {
  return rank === 0 ? unranked : combine((unranked / 2 ** 32) ^ scramble(rank), unranked ^ rank);
}

/** Gives each line of an append its key. An `entry_id` that comes again gets the same one, and so is added once. */
export function keysInOrder(): (entry: Entry, rank?: number) => Key {
  const seen = new Map<Key, number>();
  return (entry, rank) => {
    const unranked = unrankedKey(entry);
    if (hasId(entry)) return unranked;
    const before = seen.get(unranked) ?? 0;
    seen.set(unranked, before + 1);
    return rankedKey(unranked, rank ?? before);
  };
}
