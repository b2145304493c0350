import type { Decision, ThemeAnchor } from "../history/decisions.ts";
import type { Fold } from "../history/history.ts";
import { listUnder } from "../maps.ts";

/** Each merged signal's id, and the ids of all that were merged with it, itself included. */
type Groups = Map<string, Set<string>>;

/** What the history says of merges, splits and titles. Signals are named by their whole ids, and may have gone. */
export interface Decided {
  /** How many decisions this holds. */
  count: number;
  merged: Groups;
  /** The same without the agents' merges. */
  mergedByOperators: Groups;
  /** `from` is what shared its theme then. */
  splits: Map<string, { from: Set<string>; byAgent: boolean }>;
  /** For a signal, those that were split from its theme. */
  lost: Map<string, string[]>;
  /** By theme id. Its signals stay together, and the id stays with the first of them that is still there. */
  anchors: Map<string, Anchor>;
  anchorsOf: Map<string, Anchor[]>;
}

export interface Anchor {
  id: string;
  signals: Set<string>;
  seq: number;
  title?: Decision<"title">;
  /** A merge made one theme of this and another that had been decided. */
  isJoined?: boolean;
}

function join(groups: Groups, ids: readonly string[]): void {
  const all = new Set<string>();
  for (const id of ids) if (!all.has(id)) for (const mate of groups.get(id) ?? [id]) all.add(mate);
  for (const id of all) groups.set(id, all);
}

function anchor({ anchors, anchorsOf }: Decided, { id, signals }: ThemeAnchor, seq: number): Anchor {
  const found = anchors.get(id) ?? { id, signals: new Set(), seq };
  anchors.set(id, found);
  for (const signal of found.signals) {
    const others = anchorsOf.get(signal)?.filter((other) => other !== found) ?? [];
    if (others.length > 0) anchorsOf.set(signal, others);
    else anchorsOf.delete(signal);
  }
  found.signals = new Set(signals);
  for (const signal of found.signals) listUnder(anchorsOf, signal, found);
  return found;
}

function split(decided: Decided, id: string, { from, byAgent = false }: Decision<"split">): void {
  for (const groups of [decided.merged, decided.mergedByOperators]) {
    groups.get(id)?.delete(id);
    groups.delete(id);
  }
  const before = decided.splits.get(id);
  decided.splits.set(id, {
    from: new Set([...(before?.from ?? []), ...from]),
    byAgent: byAgent && before?.byAgent !== false,
  });
  for (const other of from) listUnder(decided.lost, other, id);
  for (const { signals } of decided.anchorsOf.get(id) ?? []) signals.delete(id);
  decided.anchorsOf.delete(id);
}

export const DECIDED: Fold<Decided, "merge" | "split" | "title"> = {
  kinds: ["merge", "split", "title"],
  start: () => ({
    count: 0,
    merged: new Map(),
    mergedByOperators: new Map(),
    splits: new Map(),
    lost: new Map(),
    anchors: new Map(),
    anchorsOf: new Map(),
  }),
  step(decided, decision) {
    decided.count++;
    if (decision.type === "split") for (const id of decision.signals) split(decided, id, decision);
    if (decision.type === "merge") {
      join(decided.merged, decision.signals);
      if (!decision.byAgent) join(decided.mergedByOperators, decision.signals);
    }
    for (const theme of decision.themes) {
      const kept = anchor(decided, theme, decision.seq);
      if (decision.type === "title") kept.title = decision;
      if (decision.type !== "merge") continue;
      for (const other of decision.signals.flatMap((id) => decided.anchorsOf.get(id) ?? []))
        if (other !== kept) other.isJoined = kept.isJoined = true;
    }
  },
};
