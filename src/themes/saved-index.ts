import type { Cache } from "../state/cache.ts";
import type { IndexColumns } from "./text-index.ts";

/**
 * The text index as a short process left it, in numbers alone. A text is weighed only by those before it, so the index is
 * good up to the first text whose fingerprint differs. Decisions play no part in it.
 */
export interface SavedIndex {
  fingerprints: Float64Array;
  /** Each text's `wordingOf`, or NaN. */
  wordings: Float64Array;
  columns: IndexColumns;
}

/** Fewer texts than this are indexed as quickly as they are loaded. */
export const FEWEST_SAVED = 20;

export async function loadIndex(cache: Cache, key: string): Promise<SavedIndex | undefined> {
  const bytes = cache.read(key);
  return bytes && (await import("node:v8")).deserialize(bytes);
}

export async function saveIndex(cache: Cache, key: string, saved: SavedIndex): Promise<void> {
  cache.write(key, (await import("node:v8")).serialize(saved));
}
