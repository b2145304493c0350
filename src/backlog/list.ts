import type { Settings } from "../config/schema.ts";
import type { Kind, Severity } from "../ledger/entry.ts";
import { formatTime } from "../text/time.ts";
import { type Filter, filterSignals } from "./filter.ts";
import { nameOf } from "./people.ts";
import { firstOf, type Sort } from "./rank.ts";
import { listedDetail, type Signal, shownText } from "./signal.ts";
import type { Scope, View } from "./view.ts";

export interface Range {
  offset: number;
  limit: number;
}

/** The figures that go with a page. */
export interface PageFigures {
  /** How many items pass the filter, and their counts added up. */
  total: number;
  occurrences: number;
  /** The entries that pass every filter but `kind`, as protoAgent counts them. */
  counts: Record<Kind, number>;
  offset: number;
}

export interface Page extends PageFigures {
  signals: Signal[];
}

export async function pageOf(view: View, { kind, ...filter }: Filter, sort: Sort, range: Range): Promise<Page> {
  const ofAnyKind = await filterSignals(view, filter);
  const passing = kind ? ofAnyKind.filter(({ subject }) => subject.kind === kind) : ofAnyKind;
  const signals = firstOf(passing, range.offset + range.limit, view.order(sort)).slice(range.offset);
  const page = pageAmong(passing, signals, range.offset);
  const isWhole = filter.is === "any";
  return kind || isWhole ? { ...page, counts: countsOf(ofAnyKind, isWhole) } : page;
}

export function pageAmong(all: readonly Signal[], signals: Signal[], offset = 0): Page {
  const counts = countsOf(all, false);
  return { signals, total: all.length, occurrences: counts.harness + counts.model, counts, offset };
}

/** With `isWhole`, an open signal's resolved entries count too. */
function countsOf(signals: readonly Signal[], isWhole: boolean): Record<Kind, number> {
  let [harness, model] = [0, 0];
  for (const signal of signals) {
    const count = isWhole ? signal.entries.length : signal.count;
    if (signal.subject.kind === "model") model += count;
    else harness += count;
  }
  return { harness, model };
}

/** A signal as scripts and the HTTP API get it: protoAgent's fields, then ours. Absent text is "". */
export interface Item {
  id: string;
  kind: Kind;
  summary: string;
  severity: Severity;
  source: string;
  tool: string;
  suggest: string;
  detail: string;
  count: number;
  first_seen: string;
  last_seen: string;
  resolved_at: string;
  agents: { name: string; count: number }[];
  owners: string[];
  regressed: boolean;
  muted: boolean;
  assignee: string;
  /** How many of its counted entries are no longer in their ledger. */
  dropped: number;
  /** Of the latest resolve, which for a regressed signal is the one that didn't hold. */
  resolved_by: string;
  resolved_reason: string;
  issue_url: string;
}

/** Most entries first. */
export function agentsOf(signal: Pick<Signal, "agents">): { name: string; count: number }[] {
  const agents = Array.from(signal.agents, ([name, count]) => ({ name, count }));
  return agents.sort((a, b) => b.count - a.count || (a.name < b.name ? -1 : 1));
}

export async function itemsOf(view: View, signals: readonly Signal[]): Promise<Item[]> {
  const items = signals.map(
    (signal): Item => ({
      id: view.shortId(signal),
      kind: signal.subject.kind,
      summary: signal.subject.summary,
      severity: signal.severity,
      source: signal.newest.origin.source,
      tool: signal.tool,
      suggest: signal.suggest,
      detail: "",
      count: signal.count,
      first_seen: formatTime(signal.firstSeen),
      last_seen: formatTime(signal.lastSeen),
      resolved_at:
        signal.open || !signal.resolution ? "" : formatTime(signal.resolution.time) || shownText(signal.resolution.at),
      agents: agentsOf(signal),
      owners: signal.owners.toSorted(),
      regressed: view.backlog.themes?.isBack(view, signal) ?? signal.regressed,
      muted: signal.subject.muted,
      assignee: nameOf(signal.subject.assignee ?? ""),
      dropped: signal.dropped,
      resolved_by: signal.resolution?.by ?? "",
      resolved_reason: signal.resolution?.reason ?? "",
      issue_url: signal.issueUrl,
    }),
  );
  const details = (await view.latest(signals)).map(listedDetail);
  return items.map((item, index) => Object.assign(item, { detail: details[index] }));
}

/** Who asks for a list, as far as its answer depends on that. */
export interface Reader {
  settings: Settings;
  /** Set for one that reaches only some entries, and so has no fleet. */
  scope: Scope | undefined;
  warnings: string[];
}

/** The answer of the HTTP list and of `--json`: protoAgent's fields, then ours. */
export function listingOf<One>(
  items: One[],
  figures: PageFigures,
  { settings, scope, warnings }: Reader,
  grouped = true,
) {
  const { total, counts, occurrences, offset } = figures;
  return {
    items,
    total,
    returned: items.length,
    grouped,
    issue_repo: settings.friction.issue_repo,
    counts,
    occurrences,
    offset,
    is_hub: !scope && settings.fleet.members.length > 0,
    warnings,
  };
}
