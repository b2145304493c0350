import { type Occurrence, shownSummary } from "../backlog/signal.ts";
import type { Core } from "../core.ts";
import { FrictionError } from "../errors.ts";
import type { Key } from "../ledger/entry.ts";
import type { Ledger } from "../ledger/store.ts";
import { DamagedState, type State } from "../state/state.ts";
import { MASK, mask } from "../text/secrets.ts";
import { NO_TIME } from "../text/time.ts";
import { Dedup, mayBeMajor } from "./dedup.ts";
import { type AlertRecord, isStored, type Storm } from "./record.ts";
import { entryAt } from "./status.ts";
import type { AlertStore } from "./store.ts";

// Releases 0.1.0 and 0.2.0 kept alerts in a head document and its shards, and a bookmark in each ledger.

interface Bookmark {
  /** The last entries that were read, and a few from further up. */
  tail: Key[];
  landmarks: Key[];
  newest: number;
  hasExisted: boolean;
  isPartial?: boolean;
}

type Records = [signalAndDestination: string, record: AlertRecord | null][];

interface Head {
  progress: { firstStart: number; patterns: string[]; bookmarks: Record<string, Bookmark> };
  storms: Record<string, Storm>;
  records: Records;
  overflow: string[];
}

/** Moves the documents of those releases into the store, and deletes them. */
export async function migrateAlerts(core: Core, state: State, store: AlertStore): Promise<void> {
  const names = (await state.list("alerts")).filter((name) => /^alerts($|-records-|-overflow-)/.test(name));
  if (names.length === 0) return;
  const read = <T>(name: string, hasShape: (value: Partial<T> | null) => boolean) =>
    state.read<T | undefined>({ name, version: 1, empty: undefined, hasShape }).catch((error) => {
      if (!(error instanceof DamagedState)) throw error;
      core.log.error(`The alert state "${name}" was damaged, and the alerts in it are lost.`);
      return undefined;
    });
  const head = await read<Head>("alerts", (one) => Boolean(one?.progress?.bookmarks && one.overflow && one.records));
  // Without their head the shards may be out of date, and would repeat alerts.
  if (head) {
    const parts = [...names.filter((name) => name.includes("-records-")), ...head.overflow];
    const records = await Promise.all(parts.map((name) => read<Records>(name, Array.isArray)));
    copyAlerts(core, store, head, new Map([...records.flatMap((part) => part ?? []), ...head.records]));
    markWhatWasRead(core, store, head.progress);
    await store.save();
    if (store.problem) throw new FrictionError(`The alerts of the last release can't be moved. ${store.problem}`);
  }
  for (const name of names.sort()) await state.remove(name);
}

function copyAlerts({ backlog }: Core, store: AlertStore, { storms }: Head, records: Map<string, AlertRecord | null>) {
  const dated = backlog.occurrences().filter((one) => mayBeMajor(one) && one.time !== NO_TIME);
  const majors = new Map(dated.map((one) => [`${one.time} ${one.origin.ledger.location}`, one]));
  // A summary that is now normalised or masked differently has a new id, which its entry leads to.
  const renamed = <T extends AlertRecord["news" | "post"]>(content: T): T => {
    if (!content) return content;
    const { entry, time, summary, detail, prior } = content;
    // A long vent with a secret in its summary has a new key too.
    const found =
      entryAt(backlog, entry) ?? (summary.includes(MASK) ? majors.get(`${time} ${entry.ledger}`) : undefined);
    return {
      ...content,
      id: found?.subject.id ?? content.id,
      summary: found?.subject.summary ?? shownSummary(summary),
      entry: { ...entry, key: found?.key ?? entry.key },
      detail: mask(detail),
      prior: prior && { ...prior, reason: mask(prior.reason) },
    };
  };
  for (const [name, old] of records) {
    if (!old || !isStored(old)) continue;
    const [id = "", destination = ""] = name.split(" ");
    const [news, post, replaced] = [renamed(old.news), renamed(old.post), renamed(old.replaced)];
    store.alerts(destination).set((news ?? post)?.id ?? id, { news, post, replaced, touchedAt: old.touchedAt });
  }
  for (const [name, storm] of Object.entries(storms)) {
    const [destination = ""] = name.split(" ");
    if (isStored(storm)) store.storms(destination).set(storm.key, { ...storm, worst: storm.worst.map(renamed) });
  }
}

/** Marks the entries before each bookmark as seen, so that what came after it is news. */
function markWhatWasRead(core: Core, store: AlertStore, { firstStart, patterns, bookmarks }: Head["progress"]): void {
  const { backlog } = core;
  const dedup = new Dedup(core, store);
  const positions = (ledger: Ledger, keys: Key[]) =>
    keys.flatMap((key) => backlog.occurrence(ledger, key)?.position ?? []);
  function unreadIn(ledger: Ledger): (entry: Occurrence) => boolean {
    const own = bookmarks[ledger.location];
    const mark = own?.hasExisted
      ? own
      : Object.values(bookmarks).find(({ tail }) => positions(ledger, tail).length > 0);
    if (!mark) return ({ time }) => time >= firstStart;
    if (mark.isPartial) return () => false;
    const tail = positions(ledger, mark.tail);
    if (tail.length + positions(ledger, mark.landmarks).length === 0) return () => true;
    // In a ledger that was sorted or lost its end, positions mean nothing.
    const last = tail.every((one, index) => one > (tail[index - 1] ?? -1)) ? tail.at(-1) : undefined;
    return ({ position, time }) => time > mark.newest || (last !== undefined && position > last);
  }
  for (const ledger of backlog.ledgers) {
    const isUnread = unreadIn(ledger);
    for (const one of backlog.occurrences(ledger)) if (mayBeMajor(one) && !isUnread(one)) dedup.markSeen(one);
  }
  for (const name of [...patterns, ...Object.keys(bookmarks)]) store.ledgers.set(name, true);
  // A ledger that can't be read now has no entries to mark, so what it holds once it can is taken for history.
  for (const { location, store: file } of backlog.ledgers) {
    if (file.health().error) store.ledgers.set(location, false);
  }
}
