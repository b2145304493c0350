import type { BacklogChange } from "../backlog/backlog.ts";
import { covers, MUTES } from "../backlog/mutes.ts";
import type { Occurrence, Origin, Resolution, Subject } from "../backlog/signal.ts";
import { View } from "../backlog/view.ts";
import type { Core } from "../core.ts";
import { discoverLedgers, ledgerPatterns } from "../ledger/discover.ts";
import type { Ledger } from "../ledger/store.ts";
import { ALL_READ, advanced, type Bookmark, frontierOf, NO_BOOKMARK, readToEnd } from "./bookmark.ts";

/** How far alerts have read. */
export interface Progress {
  firstStart: number;
  /** The configured paths and globs, to tell a ledger that appeared from one that was newly configured. */
  patterns: string[];
  /** By ledger location. */
  bookmarks: Record<string, Bookmark>;
}

/** New open entries that are alike in signal and origin. */
export interface Arrivals {
  last: Occurrence;
  /** Of `last`, unmasked. */
  detail: string;
  entries: number;
  /** The signal's count and latest resolve, as they were when these came. */
  total: number;
  prior: Resolution | undefined;
  /** They came with a whole ledger, which may be one that we knew under another name. */
  mayBeKnown: boolean;
}

export interface Batch {
  arrivals: Arrivals[];
  /** Moves the bookmarks past them. Call it once they are in the records, so that both are saved together. */
  markRead(): void;
}

/** Tells news from history. */
export class Intake {
  readonly #core: Core;
  readonly #progress: Progress;
  readonly #hasRecord: (id: string) => boolean;
  /** Each ledger's latest date before it went missing; it must hold still while the file is read back in pieces. */
  readonly #knownUntil = new Map<string, number>();

  /** `hasRecord` says whether any destination has heard of the signal with that id. */
  constructor(core: Core, progress: Progress, hasRecord: (id: string) => boolean) {
    [this.#core, this.#progress, this.#hasRecord] = [core, progress, hasRecord];
  }

  /** What came while nobody was sending. It reads the backlog at once, so subscribe to changes in the same tick. */
  async missed(): Promise<Batch> {
    const { backlog, paths, settings } = this.#core;
    const { bookmarks, patterns, firstStart } = this.#progress;
    const expected = discoverLedgers(paths, settings).filter(({ pattern }) => patterns.includes(pattern));
    // A ledger that is missing or unreadable keeps its bookmark until it is back.
    const present = backlog.ledgers.filter(({ store }) => store.health().exists);
    const left = Object.entries(bookmarks).filter(([name]) => !present.some(({ location }) => location === name));
    const markOf = (ledger: Ledger) => {
      const own = bookmarks[ledger.location];
      if (own?.hasExisted) return own;
      const moved = left.find(([, { tail }]) => tail.some((key) => backlog.occurrence(ledger, key)));
      const hasAppeared = expected.some(({ location }) => location === ledger.location);
      return moved?.[1] ?? own ?? (hasAppeared ? NO_BOOKMARK : undefined);
    };
    const marks = new Map(present.map((ledger) => [ledger, markOf(ledger)]));
    const frontier = (ledger: Ledger) => {
      const mark = marks.get(ledger);
      return mark ? frontierOf(backlog, ledger, mark, firstStart) : ALL_READ;
    };
    const gathering = this.#gathering();
    const ends = readToEnd(backlog, new Map(present.map((ledger) => [ledger, frontier(ledger)])), (occurrence) => {
      gathering.add(occurrence, "", !marks.get(occurrence.origin.ledger)?.hasExisted);
    });
    for (const [location, { newest }] of Object.entries(bookmarks)) this.#knownUntil.set(location, newest);
    for (const [{ location }, { newest }] of ends) this.#knownUntil.set(location, newest);

    const arrivals = gathering.all.sort((a, b) => a.last.position - b.last.position);
    if (settings.alerts.detail) await this.#readDetails(arrivals);
    const markRead = () => {
      for (const [{ location }, end] of ends) bookmarks[location] = end;
    };
    return this.withoutMuted({ arrivals, markRead });
  }

  /** For entries that we did not see arrive: leaves out those dated within a mute that has an end. */
  async withoutMuted({ arrivals, markRead }: Batch): Promise<Batch> {
    const rules = await this.#core.state.read(MUTES).catch(() => []);
    const cameMuted = ({ last: { time, subject } }: Arrivals) =>
      rules.some((rule) => rule.since <= time && time < (rule.until ?? 0) && covers(rule, subject));
    return { arrivals: arrivals.filter((one) => !cameMuted(one)), markRead };
  }

  of({ ledger: { location }, arrival, entries }: BacklogChange): Batch {
    const { bookmarks, firstStart } = this.#progress;
    const recorded = entries.filter(({ type }) => type === "recorded");
    const knownUntil = Math.min(this.#knownUntil.get(location) ?? 0, this.#core.clock());
    const gathering = this.#gathering();
    for (const { occurrence, entry } of arrival === "history" ? [] : recorded) {
      const isNews = arrival === "live" || (entry.time >= firstStart && entry.time > knownUntil);
      if (isNews) gathering.add(occurrence, entry.detail, arrival === "appeared");
    }
    const markRead = () => {
      if (recorded.length === 0) return;
      const occurrences = recorded.map(({ occurrence }) => occurrence);
      const old = bookmarks[location] ?? NO_BOOKMARK;
      const mark = advanced(old, occurrences);
      bookmarks[location] =
        arrival === "history" && (old.isPartial || old.tail.length === 0) ? { ...mark, isPartial: true } : mark;
      if (arrival !== "appeared") this.#knownUntil.set(location, mark.newest);
    };
    return { arrivals: gathering.all, markRead };
  }

  /** All of a ledger's history has been taken in. */
  historyEnded({ location }: Ledger): void {
    const mark = this.#progress.bookmarks[location];
    if (mark) this.#progress.bookmarks[location] = { ...mark, isPartial: undefined };
  }

  /** Keeps a bookmark for each followed ledger and no other, so that one put back in the config brings no history. */
  noteLedgers(): void {
    const { backlog, paths, settings } = this.#core;
    const { bookmarks } = this.#progress;
    const followed = new Map(backlog.ledgers.map(({ location, store }) => [location, store.health()]));
    for (const location of Object.keys(bookmarks)) if (!followed.has(location)) delete bookmarks[location];
    for (const [location, { exists, entries }] of followed) {
      const mark = bookmarks[location] ?? NO_BOOKMARK;
      if (entries === 0) bookmarks[location] = { ...mark, hasExisted: mark.hasExisted || exists };
    }
    this.#progress.patterns = ledgerPatterns(paths, settings);
  }

  #gathering() {
    const { signals } = this.#core.backlog;
    const groups = new Map<Subject, Map<Origin, Arrivals>>();
    const all: Arrivals[] = [];
    const hasRecord = this.#hasRecord;
    function add(last: Occurrence, detail: string, mayBeKnown: boolean): void {
      const signal = signals.all.get(last.subject);
      // Most entries are minor ones of signals that have no alert to count them in.
      if (last.resolution || (signal?.severity !== "major" && !hasRecord(last.subject.id))) return;
      const byOrigin = groups.get(last.subject) ?? new Map<Origin, Arrivals>();
      const group = byOrigin.get(last.origin);
      if (group) {
        // Those that we knew were counted then, and `total` holds them all.
        if (!mayBeKnown) group.entries++;
        if (last.position > group.last.position) Object.assign(group, { last, detail });
        return;
      }
      const fresh = { last, detail, entries: 1, total: signal?.count ?? 1, prior: signal?.resolution, mayBeKnown };
      groups.set(last.subject, byOrigin.set(last.origin, fresh));
      all.push(fresh);
    }
    return { add, all };
  }

  async #readDetails(arrivals: Arrivals[]): Promise<void> {
    const majors = new Map(
      arrivals.filter(({ last }) => last.origin.severity === "major").map((one) => [one.last, one]),
    );
    // An alert without its detail is better than none.
    const lines = await new View(this.#core.backlog).read([...majors.keys()]).catch(() => []);
    for (const { occurrence, entry } of lines) (majors.get(occurrence) as Arrivals).detail = entry.detail;
  }
}
