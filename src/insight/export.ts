import { existsSync } from "node:fs";
import { type Filter, namedBy, narrowed, searchTerms } from "../backlog/filter.ts";
import { entryTest } from "../backlog/filter-table.ts";
import { matchForm } from "../backlog/match.ts";
import type { Occurrence, Subject } from "../backlog/signal.ts";
import { compareAge } from "../backlog/tally.ts";
import type { View } from "../backlog/view.ts";
import type { Core } from "../core.ts";
import { withFields } from "../ledger/amend.ts";
import { archivePath } from "../ledger/jsonl/archive.ts";
import { JsonlStore } from "../ledger/jsonl/store.ts";
import { maskLine } from "../ledger/mask-line.ts";
import type { Ledger } from "../ledger/store.ts";
import { listUnder } from "../maps.ts";
import { mask } from "../text/secrets.ts";
import { type ReadEntry, readEntries } from "./walk-backlog.ts";

/** Adds the archive to the backlog, as a second ledger of our own, if the filter wants any of it. The caller closes it. */
export async function followArchive({ backlog, own, log }: Core, { is = "any" }: Filter): Promise<Ledger | undefined> {
  if (!(own.store instanceof JsonlStore) || (is !== "any" && is !== "resolved")) return undefined;
  const location = archivePath(own.location);
  if (!existsSync(location) || backlog.ledgers.some((ledger) => ledger.location === location)) return undefined;
  const archive = { ...own, location, store: new JsonlStore(location, { log }) };
  await backlog.follow(archive);
  return archive;
}

/** An entry on its way to the archive is in both files. An identical line that came later has its key, but not its stamp. */
function archivedTooIn({ backlog }: View): (entry: Occurrence) => boolean {
  const [own, archive] = backlog.ledgers.filter(({ role }) => role === "own");
  return ({ key, origin, resolution }) =>
    archive !== undefined &&
    resolution !== undefined &&
    origin.ledger === own &&
    backlog.occurrence(archive, key)?.resolution?.at === resolution.at;
}

/** All of a filter that can be told without reading the entry. */
function testFor(view: View, filter: Filter, back: Set<Subject> | undefined): (entry: Occurrence) => boolean {
  const { backlog } = view;
  const isArchivedToo = archivedTooIn(view);
  const passes = entryTest(filter);
  const isRegression = ({ subject, time }: Occurrence) => {
    const signal = backlog.signals.all.get(subject);
    // If no stamp that is left explains it, all the open entries came after a resolve of its theme, or one whose lines are gone.
    return (
      back?.has(subject) === true &&
      !!signal &&
      (time > signal.firstResolvedAt || signal.lastSeen <= signal.firstResolvedAt)
    );
  };
  const isInState = {
    any: () => true,
    open: ({ resolution }: Occurrence) => !resolution,
    resolved: ({ resolution }: Occurrence) => Boolean(resolution),
    muted: ({ subject }: Occurrence) => subject.muted,
    regressed: (entry: Occurrence) => !entry.resolution && isRegression(entry),
  }[filter.is ?? "any"];
  return (entry) => isInState(entry) && !isArchivedToo(entry) && passes(entry);
}

/** The entries that pass, open and resolved unless the filter says, oldest first and a batch at a time. */
export async function* exportEntries(view: View, filter: Filter): AsyncGenerator<ReadEntry[]> {
  const back = filter.is === "regressed" ? await view.backlog.themes?.regressed(view) : undefined;
  const passes = testFor(view, filter, back);
  const entries = narrowed(view, filter)
    .signals()
    .flatMap((signal) => signal.entries.filter(passes))
    .sort(compareAge);
  const terms = searchTerms(filter.words ?? "");
  const named = await namedBy(view, terms);
  const hasTerms = ({ entry, occurrence: { subject, origin } }: ReadEntry) => {
    const texts = [subject.summary, origin.tool, mask(entry.detail)].map(matchForm);
    return terms.every((term) => named.get(term)?.has(subject) || texts.some((text) => text.includes(term)));
  };
  for await (const batch of readEntries(view, entries, passes)) yield terms.length > 0 ? batch.filter(hasTerms) : batch;
}

/** The stored line, masked. An entry that only its ledger names gets that name, which it would lose in another file. */
export function exportLine({ text, occurrence: { origin } }: ReadEntry): string {
  const masked = maskLine(text.trim());
  return origin.isAnonymous ? withFields(masked, { agent: origin.agent }) : masked;
}

export interface SessionVents {
  session_id: string;
  vent_count: number;
  vent_messages: string[];
}

/** By session, in the order of their first entries. No text is held, so it reads each entry twice. */
export async function* exportSessions(
  view: View,
  filter: Filter,
  onLeftOut: (entries: number) => void,
): AsyncGenerator<SessionVents> {
  const sessions = new Map<string, Occurrence[]>();
  let leftOut = 0;
  for await (const batch of exportEntries(view, filter)) {
    for (const { entry, occurrence } of batch) {
      if (entry.sessionId === "") leftOut++;
      else listUnder(sessions, entry.sessionId, occurrence);
    }
  }
  if (leftOut > 0) onLeftOut(leftOut);
  for (const [session, entries] of sessions) {
    const messages: string[] = [];
    for await (const batch of readEntries(view, entries)) {
      for (const { entry } of batch) messages.push(mask(entry.isVent ? entry.detail : entry.summary));
    }
    yield { session_id: mask(session), vent_count: messages.length, vent_messages: messages };
  }
}
