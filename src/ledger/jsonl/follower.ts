import { closeSync, fstatSync, openSync, type Stats, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, FrictionError, fileError } from "../../errors.ts";
import { startPace } from "../../pace.ts";
import { MINUTE, NO_TIME } from "../../text/time.ts";
import type { Entry, Key } from "../entry.ts";
import { NO_ROW } from "../key-index.ts";
import type { Arrival, Change, Health } from "../store.ts";
import { Absences, type Known } from "./absences.ts";
import { isSameFile, Layout } from "./layout.ts";
import { TORN } from "./line.ts";
import { isWorthSkimming, skimmed } from "./skim/receive.ts";

/** File times tick coarsely, so two writes this close together can leave the same ones. */
const CLOCK_TICK_MS = 25;

export interface FollowerListener {
  onChange(change: Change): void;
  /** Entries whose lines another program changed, by replacing the file or in place. */
  onRevised?(entries: Entry[], how: "replaced" | "in-place"): void;
  onReplaced?(): void;
}

/** Turns whatever happened to a ledger file since the last look into changes. Looks must not overlap. */
export class Follower {
  /** Undefined while there is no file. */
  layout: Layout | undefined;
  readonly absences: Absences;
  readonly #path: string;
  readonly #listener: FollowerListener;
  readonly #skimmer: URL | undefined;
  #arrival: Arrival = "history";
  #nextPosition = 0;
  #seen: Stats | undefined;
  #isSeenFinal = false;
  #changedAt = 0;
  #vanishedAt = NO_TIME;
  #error: string | undefined;

  constructor(path: string, listener: FollowerListener, stillMs: number, skimmer?: URL) {
    this.#skimmer = skimmer;
    this.#path = path;
    this.#listener = listener;
    this.absences = new Absences(stillMs);
  }

  /** Until this is called, all that is read is history. */
  goLive(): void {
    this.#arrival = this.layout ? "live" : "appeared";
  }

  /** Whether the file is empty or ends half-way through a line, as it does in the middle of a trim. */
  get looksUnfinished(): boolean {
    return this.layout !== undefined && (this.layout.end === 0 || this.layout.end < this.layout.file.size);
  }

  /** Whether the entry is in the file, or has been missing from it for only a moment. */
  has(key: Key): boolean {
    return (this.layout?.rowOf(key) ?? NO_ROW) !== NO_ROW || this.absences.missing(key) !== undefined;
  }

  async look(): Promise<void> {
    const lookedAt = performance.now();
    try {
      const stats = statSync(this.#path, { throwIfNoEntry: false });
      if (!stats) await this.#vanish();
      else if (!stats.isFile()) throw new FrictionError(`Can't read ${this.#path}: it is not a file`);
      else if (!this.#isSeenFinal || !isUnchanged(this.#seen, stats)) await this.#read();
      this.#error = undefined;
    } catch (error) {
      this.#isSeenFinal = false;
      // Deleted between the two calls: the next look will see that.
      if (codeOf(error) !== "ENOENT") this.#error = fileError("read", this.#path, error).message;
    }
    // The file is known to have held still only until we looked, not for as long as reading it then took.
    const gone = this.absences.expire(this.#changedAt, Math.max(lookedAt, this.#changedAt));
    if (gone.length > 0) this.#listener.onChange({ put: [], gone, arrival: "live" });
  }

  /** Makes the next look read everything, for when the file proved to differ from the layout. */
  distrust(): void {
    this.#isSeenFinal = false;
    this.#seen = undefined;
  }

  /** We replaced the file and brought the layout up to date. */
  adopt(file: Stats): void {
    this.#isSeenFinal = false;
    this.#seen = file;
  }

  health(): Health {
    const { layout } = this;
    const changedAt = layout?.file.mtimeMs ?? this.#vanishedAt;
    const isAbandoned = layout && layout.end < layout.file.size && Date.now() - changedAt > MINUTE;
    const torn = isAbandoned ? [{ line: layout.line, cause: TORN }] : [];
    return {
      exists: layout !== undefined,
      entries: layout?.keys.length ?? 0,
      skippedCount: (layout?.skippedCount ?? 0) + torn.length,
      skipped: [...(layout?.skipped ?? []), ...torn],
      changedAt,
      error: this.#error,
    };
  }

  async #vanish(): Promise<void> {
    // Newer Nodes also say "no entry" when a file stands where a folder should. Asking again is slow, so not each time.
    if (this.layout || this.#error || this.#arrival === "history") throwUnlessMissing(this.#path);
    if (!this.layout) return;
    this.#changedAt = performance.now();
    this.#vanishedAt = Date.now();
    await this.#replaceLayout(undefined);
    this.distrust();
    if (this.#arrival === "live") this.#arrival = "appeared";
  }

  async #read(): Promise<void> {
    const fd = openSync(this.#path, "r");
    try {
      const stats = await statsAfterAppend(fd, this.#seen);
      const [seen, layout] = [this.#seen, this.layout];
      const isFinal = Date.now() - stats.ctimeMs > CLOCK_TICK_MS;
      if (!isUnchanged(seen, stats)) this.#changedAt = performance.now();
      const isReplaced = !layout || !isSameFile(layout.file, stats);
      const mayHaveGrown = seen && (stats.size === seen.size ? stats.mtimeMs === seen.mtimeMs : stats.size > seen.size);
      const isRead =
        (!isReplaced && mayHaveGrown && (await this.#scan(layout, fd, stats, "in-place"))) ||
        (await this.#scan(new Layout(stats), fd, stats, isReplaced ? "replaced" : "in-place"));
      if (!isRead) return this.distrust();
      [this.#seen, this.#isSeenFinal] = [stats, isFinal];
      if (this.#arrival === "appeared") this.#arrival = "live";
      if (isReplaced) this.#listener.onReplaced?.();
    } finally {
      closeSync(fd);
    }
  }

  /** Reads on in the current layout, or all of the file into a new one. False if the file changed under us. */
  async #scan(layout: Layout, fd: number, stats: Stats, how: "replaced" | "in-place"): Promise<boolean> {
    // A reload reports nothing until it is whole; a first reading has nothing to compare with, so it streams.
    this.layout ??= layout;
    const old = this.layout === layout ? undefined : this.layout;
    let found = noFindings();
    const pace = startPace();
    const onEntry = (entry: Entry, sum: number) => {
      const missing = this.absences.missing(entry.key);
      const known = missing ?? (old && knownIn(old, entry.key));
      const keepsPlace = known !== undefined && known.position > (layout.positions.at(-1) ?? -1);
      const isSame = known?.sum === sum;
      entry.position = keepsPlace ? known.position : this.#nextPosition++;
      const hasDeparted = !known && this.absences.hasDeparted(entry.key);
      if (missing || hasDeparted) found.back.push(entry.key);
      if (known && !isSame) found.revised.push(entry);
      if (hasDeparted) found.restored.push(entry);
      else if (!keepsPlace || !isSame) found.put.push(entry);
    };
    const report = () => {
      this.#report(found, how);
      found = noFindings();
    };
    const isFirst = this.#arrival === "history" && !old && layout.end === 0;
    if (isFirst && this.#skimmer && isWorthSkimming(stats.size)) {
      for await (const batch of skimmed(this.#skimmer, fd, stats.size)) {
        layout.absorb(batch, onEntry);
        report();
        if (pace.due()) await pace.rest();
      }
    }
    for (let progress = "more"; progress !== "done"; ) {
      progress = layout.advance(fd, stats.size, onEntry);
      if (!old) report();
      if (progress === "diverged") return false;
      if (progress === "more" && pace.due()) await pace.rest();
    }
    if (old) {
      await this.#replaceLayout(layout);
      report();
    }
    layout.file = stats;
    return true;
  }

  #report({ put, restored, revised, back }: ReturnType<typeof noFindings>, how: "replaced" | "in-place"): void {
    this.absences.welcome(back);
    if (restored.length > 0) this.#listener.onChange({ put: restored, gone: [], arrival: "history" });
    if (put.length > 0) this.#listener.onChange({ put, gone: [], arrival: this.#arrival });
    if (revised.length > 0) this.#listener.onRevised?.(revised, how);
  }

  async #replaceLayout(next: Layout | undefined): Promise<void> {
    const old = this.layout as Layout;
    const pace = startPace();
    for (let row = 0; row < old.keys.length; row++) {
      const key = old.keys[row] as Key;
      if (!next || next.rowOf(key) === NO_ROW) this.absences.miss(key, knownIn(old, key) as Known, this.#changedAt);
      if (row % 1024 === 1023 && pace.due()) await pace.rest();
    }
    this.layout = next;
  }
}

/** A write sets the time before the size. Caught in between, an append would pass for an edit and cost a whole reading. */
async function statsAfterAppend(fd: number, seen: Stats | undefined): Promise<Stats> {
  for (let tries = 0; ; tries++) {
    const stats = fstatSync(fd);
    if (tries === 5 || seen?.size !== stats.size || seen.mtimeMs === stats.mtimeMs) return stats;
    await sleep(2);
  }
}

function throwUnlessMissing(path: string): void {
  try {
    statSync(path);
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
}

const noFindings = () => ({ put: [] as Entry[], restored: [] as Entry[], revised: [] as Entry[], back: [] as Key[] });

function knownIn(layout: Layout, key: Key): Known | undefined {
  const row = layout.rowOf(key);
  return row === NO_ROW ? undefined : { sum: layout.sums[row] as number, position: layout.positions[row] as number };
}

function isUnchanged(seen: Stats | undefined, now: Stats): boolean {
  return (
    seen?.size === now.size && seen.ino === now.ino && seen.mtimeMs === now.mtimeMs && seen.ctimeMs === now.ctimeMs
  );
}
