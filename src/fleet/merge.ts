import { countUnder } from "../maps.ts";
import { NO_TIME } from "../text/time.ts";
import { type FleetSignal, keyOf } from "./member.ts";

/** One signal for each kind and summary: counts add, the worst severity wins, and the newest gives the text. */
export function merge(signals: Iterable<FleetSignal>): FleetSignal[] {
  const merged = new Map<string, FleetSignal>();
  for (const signal of signals) {
    const key = keyOf(signal);
    const known = merged.get(key);
    merged.set(key, known ? combined(known, signal) : signal);
  }
  return [...merged.values()];
}

function combined(a: FleetSignal, b: FleetSignal): FleetSignal {
  const [newer, older] = b.lastSeen > a.lastSeen ? [b, a] : [a, b];
  const { tool, suggest } = newer.tool ? newer : older;
  const dates = [a.firstSeen, b.firstSeen].filter((time) => time !== NO_TIME);
  const agents = new Map(a.agents);
  for (const [name, count] of b.agents) countUnder(agents, name, count);
  return {
    ...newer,
    count: a.count + b.count,
    severity: a.severity === "major" ? "major" : b.severity,
    firstSeen: dates.length > 0 ? Math.min(...dates) : NO_TIME,
    tool,
    suggest,
    detail: newer.detail || older.detail,
    owners: [...new Set([...a.owners, ...b.owners])],
    agents,
  };
}
