import { ByTraits } from "../../by-traits.ts";
import { type Entry, isSameStamp, type Stamp } from "../../entry.ts";
import { KeyIndex, NO_ROW } from "../../key-index.ts";
import { NONE, type Traits } from "./batch.ts";

// What entries share crosses between the threads once, and each entry has a number for it.

/** Numbers each combination of traits, and adds one that is new to `newTraits`. */
export function traitNumbering(): (entry: Entry, newTraits: Traits[]) => number {
  const known: ByTraits<{ traits: Traits; number: number }> = new ByTraits((entry) => {
    const { kind, severity, source, owner, agent, tool, suggest, pushedBy, isVent, issueUrl } = entry;
    const { repo, workspace, sentBy } = entry;
    const traits = {
      repo,
      workspace,
      sentBy,
      kind,
      severity,
      source,
      owner,
      agent,
      tool,
      suggest,
      pushedBy,
      isVent,
      hasLink: issueUrl !== "",
    };
    return { traits, number: known.all.length };
  });
  return (entry, newTraits) => {
    const before = known.all.length;
    const variant = 4 * Number(entry.kind === "model") + 2 * Number(entry.isVent) + Number(entry.issueUrl !== "");
    const { traits, number } = known.of(entry, variant);
    if (number === before) newTraits.push(traits);
    return number;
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
