import type { BacklogChange } from "../backlog/backlog.ts";
import type { Occurrence, Subject } from "../backlog/signal.ts";
import { View } from "../backlog/view.ts";
import type { Core } from "../core.ts";
import type { Ledger } from "../ledger/store.ts";
import { DAY, HOUR, MINUTE, NO_TIME } from "../text/time.ts";
import type { Theme } from "../themes/theme.ts";
import type { Dedup } from "./dedup.ts";
import type { AlertStore } from "./store.ts";

const FEWEST_ENTRIES = 20;
const FEWEST_AGENTS = 3;
const TIMES_USUAL = 5;
const USUAL_OVER = 7 * DAY;
/** Another machine's clock may be this far ahead. */
const CLOCK_SKEW = 5 * MINUTE;
const MOST_SIGNALS_KEPT = 200;

export interface Found {
  theme: Theme;
  /** Those of the last hour, oldest first. */
  entries: Occurrence[];
  agents: string[];
  /** Entries an hour, before this one. */
  usual: number;
}

/** Using a shell where a tool would do is a habit, and never an outage. These are the two forms in which it is captured. */
const isShellInsteadOfTool = ({ origin, subject }: Occurrence) =>
  origin.suggest !== "" || subject.summary.startsWith("reached for escape hatch ");

const isCounted = (entry: Occurrence) =>
  entry.origin.severity === "minor" && entry.time !== NO_TIME && !isShellInsteadOfTool(entry);

/** Finds the themes whose minor entries surge, and tells of each surge once. */
export class Surges {
  readonly #core: Core;
  readonly #store: AlertStore;
  readonly #dedup: Dedup;
  readonly #announce: (found: Found) => void;
  /** The signals that have gained a recent minor entry since the last check. */
  #touched = new Set<Subject>();
  /** Only its line says whether an entry is backfill. */
  readonly #isBackfill = new WeakMap<Occurrence, boolean>();

  constructor(core: Core, store: AlertStore, dedup: Dedup, announce: (found: Found) => void) {
    [this.#core, this.#store, this.#dedup, this.#announce] = [core, store, dedup, announce];
  }

  /** Takes in what the backlog holds at the start, which includes what came while nobody was sending. */
  begin(): void {
    const { backlog, clock } = this.#core;
    const since = clock() - HOUR;
    for (const { lastSeen, entries } of backlog.signals.all.values()) {
      if (lastSeen <= since) continue;
      for (const entry of entries) this.#note(entry, since, this.#dedup.hasRead(entry.origin.ledger) === true);
    }
  }

  take({ ledger, arrival, entries }: BacklogChange): void {
    const [since, isNews] = [this.#core.clock() - HOUR, this.#dedup.hasRead(ledger) ?? arrival === "live"];
    for (const { type, occurrence, entry } of entries) {
      if (type !== "recorded" || occurrence.time <= since) continue;
      if (entry) this.#isBackfill.set(occurrence, Boolean(entry.isBackfill));
      this.#note(occurrence, since, isNews);
    }
  }

  /** Waits for grouping, so nothing that must be prompt may wait for this. */
  async check(): Promise<void> {
    const core = this.#core;
    const touched = this.#touched;
    this.#touched = new Set();
    if (touched.size === 0 || !core.settings.alerts.surges) return;
    await core.refreshHistory();
    await core.themes.ready();
    const view = new View(core.backlog);
    for (const theme of new Set([...touched].map((subject) => core.themes.of(view, subject)))) {
      const found = theme && (await this.#surgeOf(theme, view));
      if (found) this.#remember(found);
    }
  }

  #note(entry: Occurrence, since: number, isNews: boolean): void {
    if (entry.time <= since || !isCounted(entry)) return;
    if (isNews) return void this.#touched.add(entry.subject);
    const [{ ledger }, time] = [entry.origin, Math.min(entry.time, this.#core.clock() + CLOCK_SKEW)];
    if (time > this.#historyEnd(ledger)) this.#store.historyEnds.set(ledger.location, time);
  }

  #historyEnd({ location }: Ledger): number {
    return this.#store.historyEnds.get(location) ?? NO_TIME;
  }

  async #surgeOf(theme: Theme, view: View): Promise<Found | undefined> {
    const now = this.#core.clock();
    const since = now - HOUR;
    const recent: Occurrence[] = [];
    let [earlier, first] = [0, since - HOUR];
    for (const { entries, subject } of theme.all) {
      for (const entry of subject.muted ? [] : entries) {
        const { time, resolution, origin } = entry;
        if (!isCounted(entry) || time > now + CLOCK_SKEW) continue;
        first = Math.min(first, time);
        if (time <= since) earlier += Number(time > since - USUAL_OVER);
        else if (!resolution && time > this.#historyEnd(origin.ledger)) recent.push(entry);
      }
    }
    // The span begins at its first entry, since the theme may be young, or a trim may have taken the older ones.
    const usual = (earlier * HOUR) / Math.min(USUAL_OVER, since - first);
    const fewest = Math.max(FEWEST_ENTRIES, TIMES_USUAL * usual);
    if (recent.length < fewest) return undefined;

    const unknown = recent.filter((entry) => !this.#isBackfill.has(entry));
    for (const { occurrence, entry } of await view.read(unknown)) {
      this.#isBackfill.set(occurrence, Boolean(entry.isBackfill));
    }
    const entries = recent.filter((entry) => !this.#isBackfill.get(entry)).sort((a, b) => a.time - b.time);
    const agents = [...new Set(entries.map(({ origin }) => origin.label))];
    return entries.length >= fewest && agents.length >= FEWEST_AGENTS ? { theme, entries, agents, usual } : undefined;
  }

  /** A surge is known by its signals, which outlast any regrouping. It has ended once it was quiet for `repeat_after`. */
  #remember(found: Found): void {
    const { surging } = this.#store;
    const now = this.#core.clock();
    const lasts = Math.max(HOUR, this.#core.settings.alerts.repeat_after);
    for (const [key, { lastAt }] of surging) if (lastAt < now - lasts) surging.delete(key);
    const ids = new Set(found.theme.all.map(({ subject }) => subject.id));
    const [key = `${found.theme.wholeId} ${now}`, known] =
      [...surging].find(([, { signals }]) => signals.some((id) => ids.has(id))) ?? [];
    // It is announced before it is remembered, so that a crash between the two can't lose it.
    if (!known) this.#announce(found);
    else if (now - known.lastAt < MINUTE) return;
    const signals = [...new Set(found.entries.map(({ subject }) => subject.id))].slice(-MOST_SIGNALS_KEPT);
    surging.set(key, { lastAt: now, signals });
  }
}
