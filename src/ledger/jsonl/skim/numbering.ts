import { type Entry, isSameStamp, type Stamp } from "../../entry.ts";
import { KeyIndex, NO_ROW } from "../../key-index.ts";
import { NONE, type Traits } from "./batch.ts";

// What entries share crosses between the threads once, and each entry has a number for it.

/** Numbers each combination of traits, and adds one that is new to `newTraits`. */
export function traitNumbering(): (entry: Entry, newTraits: Traits[]) => number {
  const known = new Map<string, Map<string, { traits: Traits; number: number }[]>>();
  let count = 0;
  return ({ kind, severity, source, owner, agent, tool, suggest, pushedBy, isVent, issueUrl }, newTraits) => {
    const hasLink = issueUrl !== "";
    const alike = known.get(agent)?.get(tool) ?? [];
    for (const { traits: one, number } of alike) {
      const isSame = one.kind === kind && one.severity === severity && one.source === source && one.owner === owner;
      if (!isSame || one.hasLink !== hasLink || one.isVent !== isVent) continue;
      if (one.suggest === suggest && one.pushedBy === pushedBy) return number;
    }
    const traits = { kind, severity, source, owner, agent, tool, suggest, pushedBy, isVent, hasLink };
    newTraits.push(traits);
    known.set(agent, (known.get(agent) ?? new Map()).set(tool, alike.concat({ traits, number: count })));
    return count++;
  };
}

export function stampNumbering(): (entry: Entry, newStamps: Stamp[]) => number {
  const latestAt = new Map<string, { stamp: Stamp; number: number }>();
  let count = 0;
  return ({ stamp }, newStamps) => {
    if (!stamp) return NONE;
    const known = latestAt.get(stamp.at);
    if (known && isSameStamp(stamp, known.stamp)) return known.number;
    newStamps.push(stamp);
    latestAt.set(stamp.at, { stamp, number: count });
    return count++;
  };
}

export function firstSummaries(): (entry: Entry, summaries: string[]) => number {
  const hashes: number[] = [];
  const met = new KeyIndex(hashes);
  return ({ signalHash, summary }, summaries) => {
    if (met.rowOf(signalHash) !== NO_ROW) return NONE;
    met.add(hashes.push(signalHash) - 1);
    return summaries.push(summary) - 1;
  };
}
