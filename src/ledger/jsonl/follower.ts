import { closeSync, fstatSync, openSync, type Stats, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { attempt, codeOf, FrictionError } from "../../errors.ts";
import { readAt, withFile } from "../../files/bytes.ts";
import { statOf } from "../../files/version.ts";
import { startPace } from "../../pace.ts";
import type { Entry, Key } from "../entry.ts";
import type { Change } from "../store.ts";
import { ANCHOR_BYTES, Layout } from "./layout.ts";

/** File times tick coarsely, so two writes this close together can leave the same ones. */
export const CLOCK_TICK_MS = 25;

export interface FollowerOptions {
  onChange(change: Pick<Change, "put" | "gone">): void;
  /** Hears of entries whose lines another process changed, and whether that came with a trim. */
  onRevised(entries: Entry[], isTrim: boolean): void;
  /** Called before the file is read anew from its start. */
  beforeRereading(): Promise<void>;
  watchForRedo(): () => boolean;
  stallMs: number;
}

type Seen = Pick<Stats, "dev" | "ino" | "size" | "mtimeMs" | "ctimeMs" | "birthtimeMs">;

/** What was last reported of an entry. */
interface Known {
  sum: number;
  position: number;
}

/** Turns whatever happened to a ledger file since the last look into changes. Looks must not overlap. */
export class Follower {
  /** Undefined while there is no file. */
  layout: Layout | undefined;
  /** The file as it was when it was last read. */
  file: Seen | undefined;
  /** Entries that have left the file, but may be back when a trim has finished writing it. */
  readonly missing = new Map<Key, Known>();
  /** When they went missing, and the last entry of the file before that. */
  doubt: { since: number; lastKey: Key } | undefined;
  readonly #path: string;
  readonly #options: FollowerOptions;
  #trust: "none" | "as-appended" | "as-unchanged" = "none";
  #nextPosition = 0;

  constructor(path: string, options: FollowerOptions) {
    [this.#path, this.#options] = [path, options];
  }

  /** Whether the entry is in the file, or has been missing from it for only a moment. */
  has(key: Key): boolean {
    return this.layout?.rows.byKey.has(key) || this.missing.has(key);
  }

  /** False if the file changed under us, or a resolve is half-way through it. */
  async look(): Promise<boolean> {
    const lookedAt = performance.now();
    const stats = statSync(this.#path, { throwIfNoEntry: false });
    if (!stats) this.#vanish();
    else if (this.#trust !== "as-unchanged" || !isUnchanged(this.file, stats)) {
      // Opening a folder names the cause if we may not read it. Opening a pipe would hang.
      if (stats.isDirectory()) closeSync(openSync(this.#path, "r"));
      if (!stats.isFile()) throw new FrictionError(`Can't read ${this.#path}: it is not a file`);
      if (!(await withFile(this.#path, "r", (fd) => this.#read(fd)))) return false;
    }
    this.#settleDoubt(lookedAt);
    return true;
  }

  /** See `Layout.bookmark`. */
  bookmark(keys: Iterable<Key>): number[] | undefined {
    const { file, layout, doubt } = this;
    const rows = !doubt && this.#trust !== "none" && layout?.bookmark(keys);
    return file && rows ? [file.dev, file.ino, file.size, file.mtimeMs].concat(rows) : undefined;
  }

  /** Before the first look, takes a bookmark's entries as known, and gives their keys. Undefined if it does not fit. */
  resume(bookmark: Float64Array): Iterable<Key> | undefined {
    const [dev = 0, ino = 0, size = 0, mtimeMs = 0] = bookmark;
    const stats = statOf(this.#path);
    const seen = { dev, ino, size, mtimeMs, ctimeMs: 0, birthtimeMs: 0 };
    if (!stats?.isFile() || !mayHaveGrown(seen, stats)) return undefined;
    const fd = attempt(() => openSync(this.#path, "r"));
    if (fd === undefined) return undefined;
    try {
      this.layout = Layout.resume(fd, bookmark.subarray(4));
    } finally {
      closeSync(fd);
    }
    if (!this.layout) return undefined;
    [this.file, this.#trust, this.#nextPosition] = [seen, "as-appended", this.layout.rows.lastPosition];
    return this.layout.rows.keys.subarray(0, this.layout.rows.count);
  }

  /** Makes the next look read everything, for when the file proved to differ from the layout. */
  distrust(): void {
    this.#trust = "none";
  }

  /** We changed the file ourselves, and brought the layout up to date. */
  adopt(fd: number): void {
    [this.file, this.#trust] = [fstatSync(fd), "as-appended"];
  }

  #vanish(): void {
    try {
      // Newer Nodes also say "no entry" when a file stands where a folder should.
      if (this.#trust !== "as-unchanged" || this.layout) statSync(this.#path);
    } catch (error) {
      this.distrust();
      if (codeOf(error) !== "ENOENT") throw error;
    }
    this.#replaceLayout(undefined);
    [this.file, this.#trust] = [undefined, "as-unchanged"];
  }

  async #read(fd: number): Promise<boolean> {
    const [seen, layout, stats] = [this.file, this.layout, await statsAfterAppend(fd, this.file)];
    const isSettled = Date.now() - stats.ctimeMs > CLOCK_TICK_MS;
    const isInPlace = seen?.ino === stats.ino && seen.dev === stats.dev;
    if (layout && this.#trust !== "none" && mayHaveGrown(seen, stats) && layout.isStartOf(fd)) {
      // An append costs only its own bytes. If a resolve has just begun, what we have read is still good.
      const hasRedo = this.#options.watchForRedo();
      if (hasRedo()) return false;
      this.distrust();
      if (!(await this.#scan(layout, fd, stats.size, isInPlace))) return false;
      this.file = stats;
    } else {
      this.distrust();
      await this.#options.beforeRereading();
      const mended = fstatSync(fd);
      if (!(await this.#scan(new Layout(), fd, mended.size, isInPlace))) return false;
      this.file = mended;
    }
    this.#trust = isSettled && isUnchanged(this.file, stats) ? "as-unchanged" : "as-appended";
    return true;
  }

  /** Reads on in the current layout, or all of the file into a new one. */
  async #scan(layout: Layout, fd: number, size: number, isInPlace: boolean): Promise<boolean> {
    // A resolve moves all that follows its first line, so one that ran meanwhile shows at the end of the file.
    const readEnd = () => readAt(fd, Math.max(0, size - ANCHOR_BYTES), Math.min(size, ANCHOR_BYTES));
    const [end, hasRedo] = [readEnd(), this.#options.watchForRedo()];
    const isSound = () => !hasRedo() && readEnd().equals(end);

    // A second reading reports nothing until it is whole. A first one has nothing to compare with, so it streams.
    this.layout ??= layout;
    const old = this.layout === layout ? undefined : this.layout;
    const [put, revised, back]: [Entry[], Entry[], Key[]] = [[], [], []];
    let lastPosition = layout.rows.lastPosition;
    const onEntry = (entry: Entry, sum: number) => {
      const missing = this.doubt && this.missing.get(entry.key);
      const known = missing ?? knownIn(old, entry.key);
      const keepsPlace = known !== undefined && known.position > lastPosition;
      lastPosition = entry.position = keepsPlace ? known.position : ++this.#nextPosition;
      if (missing) back.push(entry.key);
      if (known && known.sum !== sum) revised.push(entry);
      if (!keepsPlace || known.sum !== sum) put.push(entry);
    };
    const report = () => {
      for (const key of back.splice(0)) this.missing.delete(key);
      if (put.length > 0) this.#options.onChange({ put: put.splice(0), gone: [] });
      if (revised.length > 0) this.#options.onRevised(revised.splice(0), isInPlace && this.missing.size > 0);
    };

    for (let progress = "more", pace = startPace(); progress !== "done"; ) {
      progress = layout.advance({ fd, size, isSound, onEntry });
      if (progress === "diverged") return false;
      if (!old) report();
      if (progress === "more" && pace.due()) await pace.rest();
    }
    if (old) this.#replaceLayout(layout);
    report();
    return true;
  }

  #replaceLayout(next: Layout | undefined): void {
    const old = this.layout;
    for (const key of old?.rows.keys.subarray(0, old.rows.count) ?? []) {
      if (next?.rows.byKey.has(key)) continue;
      this.missing.set(key, knownIn(old, key) as Known);
      this.doubt ??= { since: performance.now(), lastKey: old?.rows.lastKey as Key };
    }
    this.layout = next;
  }

  /** A trim keeps the last lines. Once the last one is back it has finished, and until then it may only have stalled. */
  #settleDoubt(lookedAt: number): void {
    const { doubt, missing } = this;
    if (!doubt || (missing.has(doubt.lastKey) && lookedAt - doubt.since < this.#options.stallMs)) return;
    const gone = [...missing.keys()];
    missing.clear();
    this.doubt = undefined;
    if (gone.length > 0) this.#options.onChange({ put: [], gone });
  }
}

/** A write sets the time before the size. Caught in between, an append would pass for an edit and cost a whole reading. */
async function statsAfterAppend(fd: number, seen: Seen | undefined): Promise<Stats> {
  for (let tries = 0; ; tries++) {
    const stats = fstatSync(fd);
    if (tries === 5 || seen?.size !== stats.size || seen.mtimeMs === stats.mtimeMs) return stats;
    await sleep(2);
  }
}

function knownIn(layout: Layout | undefined, key: Key): Known | undefined {
  const row = layout?.rows.byKey.get(key);
  return row === undefined
    ? undefined
    : ({ sum: layout?.rows.sums[row], position: layout?.rows.positions[row] } as Known);
}

const mayHaveGrown = (seen: Seen | undefined, now: Stats): boolean =>
  seen?.ino === now.ino &&
  seen.dev === now.dev &&
  (now.size === seen.size ? now.mtimeMs === seen.mtimeMs : now.size > seen.size);

function isUnchanged(seen: Seen | undefined, now: Stats): boolean {
  return (
    seen?.size === now.size && seen.ino === now.ino && seen.mtimeMs === now.mtimeMs && seen.ctimeMs === now.ctimeMs
  );
}
