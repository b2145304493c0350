import { type Filter, ID_TERM, searchTerms } from "../backlog/filter.ts";
import { signalTest, type Tested } from "../backlog/filter-table.ts";
import { agentsOf, type Item } from "../backlog/list.ts";
import { matchForm } from "../backlog/match.ts";
import { firstOf, SORTS, type Sort } from "../backlog/rank.ts";
import { signalId } from "../backlog/signal.ts";
import { startPace } from "../pace.ts";
import { formatTime } from "../text/time.ts";
import type { Rollup } from "./fleet.ts";
import type { FleetSignal } from "./member.ts";

export interface FleetQuery {
  filter: Omit<Filter, "is">;
  sort: Sort;
  offset: number;
  limit: number;
}

export interface FleetPage {
  signals: FleetSignal[];
  total: number;
  occurrences: number;
}

export async function fleetPage({ signals }: Rollup, { filter, sort, offset, limit }: FleetQuery): Promise<FleetPage> {
  const { agent } = filter;
  const passes = signalTest(filter);
  const terms = searchTerms(filter.words ?? "");
  const passing: FleetSignal[] = [];
  const pace = startPace();
  for (const signal of agent ? signals.flatMap((one) => narrowed(one, agent.toLowerCase())) : signals) {
    const tested = { ...signal, subject: signal, sources: [signal.source], issueUrl: "", entries: [] } as Tested;
    if (passes(tested) && holdsAll(signal, terms)) passing.push(signal);
    if (pace.due()) await pace.rest();
  }
  const order = (a: FleetSignal, b: FleetSignal) =>
    SORTS[sort](a, b) || (a.summary + a.kind < b.summary + b.kind ? -1 : 1);
  return {
    signals: firstOf(passing, offset + limit, order).slice(offset),
    total: passing.length,
    occurrences: passing.reduce((sum, { count }) => sum + count, 0),
  };
}

function narrowed(signal: FleetSignal, agent: string): FleetSignal[] {
  const theirs = [...signal.agents].filter(([name]) => `/${name.toLowerCase()}`.endsWith(`/${agent}`));
  const count = theirs.reduce((sum, [, some]) => sum + some, 0);
  return count > 0 ? [{ ...signal, count, agents: new Map(theirs) }] : [];
}

function holdsAll({ kind, summary, tool, detail }: FleetSignal, terms: string[]): boolean {
  const texts = terms.length > 0 ? [summary, tool, detail].map(matchForm) : [];
  const isItsId = (term: string) => {
    const id = ID_TERM.exec(term)?.[1];
    return id !== undefined && signalId(kind, summary).startsWith(id);
  };
  return terms.every((term) => texts.some((text) => text.includes(term)) || isItsId(term));
}

/** As scripts and the HTTP API get it: protoAgent's fields, then ours. */
export function fleetListing(rollup: Rollup, { signals, total, occurrences }: FleetPage) {
  const { reached, unreachable, warnings, cached } = rollup;
  return {
    items: signals.map(itemOf),
    members: reached,
    unreachable,
    is_hub: reached.length + unreachable.length > 0,
    cached,
    total,
    occurrences,
    agents: [...new Set(rollup.signals.flatMap(({ agents }) => [...agents.keys()]))].sort(),
    warnings,
  };
}

function itemOf({ firstSeen, lastSeen, ...signal }: FleetSignal): Item {
  return {
    id: signalId(signal.kind, signal.summary),
    ...signal,
    first_seen: formatTime(firstSeen),
    last_seen: formatTime(lastSeen),
    agents: agentsOf(signal),
    regressed: false,
    muted: false,
    assignee: "",
    dropped: 0,
    resolved_at: "",
    resolved_by: "",
    resolved_reason: "",
    issue_url: "",
  };
}
