import { type EntryItem, entryItem } from "./entry-item.ts";
import { type Filter, filterSignals, narrowed } from "./filter.ts";
import { entryTest } from "./filter-table.ts";
import type { PageFigures, Range } from "./list.ts";
import { firstOf } from "./rank.ts";
import type { Occurrence } from "./signal.ts";
import { compareAge } from "./tally.ts";
import type { View } from "./view.ts";

export interface EntryPage extends PageFigures {
  items: EntryItem[];
}

/** Entries, newest first. Each is tested by itself, except that words, `muted` and `regressed` go by its signal. */
export async function entryPage(
  whole: View,
  { kind, ...filter }: Filter,
  { offset, limit }: Range,
): Promise<EntryPage> {
  const { is = "open", words, ids } = filter;
  const { backlog } = whole;
  const passes = entryTest(filter);
  const view = narrowed(whole, filter);
  const signals = await filterSignals(view, { words, ids, is: is === "resolved" ? "any" : is });

  const counts = { harness: 0, model: 0 };
  const passing: Occurrence[] = [];
  for (const { subject, entries } of signals) {
    for (const entry of entries) {
      if (
        !passes(entry) ||
        (is !== "any" && is !== "muted" && (entry.resolution !== undefined) !== (is === "resolved"))
      )
        continue;
      counts[subject.kind]++;
      if (!kind || subject.kind === kind) passing.push(entry);
    }
  }
  // Reversed, each signal's newest entries come first, and most of the rest are refused by one comparison.
  const page = firstOf(passing.reverse(), offset + limit, (a, b) => compareAge(b, a)).slice(offset);
  const lines = await view.read(page);
  const items = lines.map(({ entry, occurrence }) => entryItem(backlog, entry, occurrence));
  return { items, total: passing.length, occurrences: passing.length, counts, offset };
}
