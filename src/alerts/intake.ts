import type { BacklogChange } from "../backlog/backlog.ts";
import type { Occurrence, Subject } from "../backlog/signal.ts";
import { View } from "../backlog/view.ts";
import type { Core } from "../core.ts";
import { DETAIL_LIMIT, type Entry } from "../ledger/entry.ts";
import { listUnder } from "../maps.ts";
import { clip } from "../text/clip.ts";
import { maskedStart } from "../text/secrets.ts";
import { type Dedup, mayBeMajor } from "./dedup.ts";
import type { DestinationQueue } from "./queue.ts";
import { type Content, needsHuman } from "./record.ts";
import { type Destination, type Traits, traitsOf } from "./routing.ts";
import type { Found } from "./surges.ts";
import { themeNote } from "./theme-note.ts";

const NAME_LIMIT = 80;
const AGENTS_NAMED = 5;

/** An entry that has come into the backlog, or has been resolved or reopened. */
export interface Arrived {
  occurrence: Occurrence;
  entry?: Entry;
  isNews: boolean;
  /** It came with entries that were seen before, which the backlog may hold twice until their old ledger is dropped. */
  isMoved?: boolean;
  /** The only destinations that have yet to hear of it, where others have. */
  only?: string[];
}

/** A major is news unless it was seen before or is part of a new ledger's history. A minor only adds to a count. */
export function arrivedWith({ ledger, arrival, entries }: BacklogChange, dedup: Dedup): Arrived[] {
  const isLive = arrival === "live";
  const isPastHistory = dedup.hasRead(ledger) ?? isLive;
  const recorded = entries.filter(({ type }) => type === "recorded");
  const isMoved = recorded.some(({ occurrence }) => mayBeMajor(occurrence) && dedup.hasSeen(occurrence));
  const isNews = (one: Occurrence) => (mayBeMajor(one) ? isPastHistory && !dedup.hasSeen(one) : isLive && !isMoved);
  return entries.map(({ type, occurrence, entry }) => ({
    occurrence,
    entry,
    isNews: type === "recorded" && isNews(occurrence),
    isMoved,
  }));
}

/** What came while nobody was sending. It looks at the backlog at once, so subscribe to changes in the same tick. */
export async function arrivedMeanwhile(core: Core, dedup: Dedup, wasDamaged: boolean): Promise<Arrived[]> {
  const majors = core.backlog.occurrences().filter(mayBeMajor);
  const arrived = majors.map((occurrence): Arrived => {
    if (occurrence.resolution) return { occurrence, isNews: false };
    if (!dedup.hasSeen(occurrence)) return { occurrence, isNews: dedup.hasRead(occurrence.origin.ledger) === true };
    const only = wasDamaged ? dedup.lostBy(occurrence) : [];
    return { occurrence, isNews: only.length > 0, only };
  });
  const news = new Map(arrived.filter(({ isNews }) => isNews).map((one) => [one.occurrence, one]));
  // An alert without its detail is better than none.
  const lines = await new View(core.backlog).read([...news.keys()]).catch(() => []);
  for (const { occurrence, entry } of lines) (news.get(occurrence) as Arrived).entry = entry;
  return arrived.sort((a, b) => a.occurrence.position - b.occurrence.position);
}

export interface Dispatch {
  queues: Map<string, DestinationQueue>;
  route(traits: Traits): Destination[];
}

/** Gives each destination its news, once for each signal, and then marks the entries as seen. */
export function dispatch(core: Core, arrived: Arrived[], dedup: Dedup, { queues, route }: Dispatch): void {
  const at = core.clock();
  const routed = new Map<Arrived, Map<string, Content>>();
  const bySignal = new Map<Subject, Arrived[]>();
  for (const one of arrived) {
    const { subject, origin, resolution } = one.occurrence;
    if (!one.isNews || resolution || one.entry?.isBackfill) continue;
    listUnder(bySignal, subject, one);
    if (origin.severity !== "major") continue;
    const content = contentOf(core, one);
    routed.set(one, new Map(route(content).map(({ id, mention }) => [id, { ...content, mention }])));
  }
  for (const [subject, group] of bySignal) {
    const total = group[0]?.isMoved ? 0 : (core.backlog.signals.all.get(subject)?.count ?? 0);
    for (const [destination, queue] of queues) {
      const own = group.filter(({ only }) => only?.includes(destination) ?? true);
      const contents = own.flatMap((one) => routed.get(one)?.get(destination) ?? []);
      const content = contents.findLast(needsHuman) ?? contents.at(-1);
      queue.hear(subject.id, { at, entries: own.length, total, content, first: contents[0] });
    }
  }
  // These are stored after the alerts, so a crash between the two can't lose one.
  for (const one of arrived) {
    const to = routed.get(one)?.keys();
    if (mayBeMajor(one.occurrence)) dedup.markSeen(one.occurrence, to && { to: [...to], at });
  }
}

/** Gives a surge to each destination that a route would send any of its entries to. */
export function dispatchSurge(core: Core, { entries, agents, usual }: Found, { queues, route }: Dispatch): void {
  const newest = new Map<string, { occurrence: Occurrence; mention: string | undefined }>();
  for (const occurrence of entries) {
    for (const { id, mention } of route(traitsOf(occurrence))) newest.set(id, { occurrence, mention });
  }
  const figures = { count: entries.length, agentCount: agents.length, usual: Math.round(10 * usual) / 10 };
  const named = agents.slice(0, AGENTS_NAMED).map((name) => clip(name, NAME_LIMIT));
  for (const [id, { occurrence, mention }] of newest) {
    const theme = themeNote(core, occurrence.subject.id, { id });
    if (theme)
      queues.get(id)?.hearSurge({ ...contentOf(core, { occurrence }), ...figures, agents: named, theme, mention });
  }
}

function contentOf({ settings, backlog }: Core, { occurrence, entry }: Pick<Arrived, "occurrence" | "entry">): Content {
  const { subject, origin, key, time } = occurrence;
  return {
    id: subject.id,
    kind: subject.kind,
    summary: subject.summary,
    owner: origin.owner,
    source: origin.source,
    agent: clip(origin.agent, NAME_LIMIT),
    tool: clip(origin.tool, NAME_LIMIT),
    repo: clip(origin.repo || origin.workspace, 1024) || undefined,
    tags: origin.tags.length > 0 ? origin.tags.map((tag) => clip(tag, NAME_LIMIT)) : undefined,
    harness: clip(origin.harness, NAME_LIMIT) || undefined,
    agentLabel: origin.label === origin.agent ? undefined : clip(origin.label, NAME_LIMIT),
    entry: { ledger: origin.ledger.location, key },
    time,
    detail: settings.alerts.detail ? maskedStart(entry?.detail ?? "", DETAIL_LIMIT) : "",
    count: 1,
    prior: backlog.signals.all.get(subject)?.resolution,
  };
}
