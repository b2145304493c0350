import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, FrictionError, fileError, messageOf } from "../../errors.ts";
import { withFile } from "../../files/bytes.ts";
import { createQueue, shared } from "../../files/queue.ts";
import { statOf } from "../../files/version.ts";
import type { Log } from "../../log.ts";
import { MINUTE, NO_TIME, SECOND } from "../../text/time.ts";
import type { Entry, Key } from "../entry.ts";
import { identify } from "../new-lines.ts";
import type { Arrival, Change, Edit, Health, NewLine, Store, StoredLine } from "../store.ts";
import { amendFile } from "./amend-file.ts";
import { appendLines } from "./append.ts";
import { archivePath, moveToArchive } from "./archive.ts";
import { Editor } from "./editor.ts";
import { CLOCK_TICK_MS, Follower } from "./follower.ts";
import type { Layout } from "./layout.ts";
import { takeInLeftovers } from "./leftovers.ts";
import { TORN } from "./line.ts";
import { storedLine, visitRows } from "./read-lines.ts";
import { RecentStamps } from "./recent-stamps.ts";

export interface JsonlOptions {
  log: Log;
  /** For the lock and the redo file, where we may write the ledger but not its folder. */
  spareFolder?: string;
  /** How long a trim may stall before the entries that it has not written back count as gone. */
  stallMs?: number;
}

/** How long we keep starting again while other programs rewrite the ledger under us. */
const PATIENCE_MS = 15 * SECOND;
/** How long a trim takes when it does not stall. */
const TRIM_MS = 200;

/** A ledger in a JSON Lines file that other programs write too. It looks when asked; `watchFile` says when to ask. */
export class JsonlStore implements Store {
  readonly path: string;
  readonly #options: Required<Pick<JsonlOptions, "stallMs">> & JsonlOptions;
  readonly #inTurn = createQueue();
  readonly #recent = new RecentStamps();
  readonly #editor: Editor;
  readonly #follower: Follower;
  #archive: JsonlStore | undefined;
  #listener: (change: Change) => void = () => {};
  protected arrival: Arrival = "history";
  #error: string | undefined;
  /** The checks and repairs that follow a write. */
  #afterwards: Promise<unknown> = Promise.resolve();

  constructor(path: string, { stallMs = 3 * SECOND, ...options }: JsonlOptions) {
    [this.path, this.#options] = [path, { ...options, stallMs }];
    this.#editor = new Editor(path, options.spareFolder);
    this.#follower = new Follower(path, {
      onChange: (change) => this.#listener({ ...change, arrival: this.arrival }),
      onRevised: (entries, isTrim) => (isTrim ? this.#stampAgain(entries) : this.#recent.remember(entries)),
      beforeRereading: () => this.#editor.mendAfterTrim(),
      watchForRedo: () => this.#editor.watchForRedo(),
      stallMs,
    });
  }

  async follow(listener: (change: Change) => void): Promise<void> {
    this.#listener = listener;
    await this.#look();
    // With nothing to compare it to, only its shape and age can say that a file is in the middle of a trim.
    const { mtimeMs = 0, birthtimeMs = 0 } = this.#follower.file ?? {};
    const isNew = mtimeMs - birthtimeMs < CLOCK_TICK_MS;
    const deadline = isNew ? 0 : Math.min(mtimeMs, Date.now()) + this.#options.stallMs / 2;
    for (; this.#looksUnfinished && Date.now() < deadline; await this.#look()) await sleep(20);
    this.arrival = "live";
    if (this.#follower.layout) await takeInLeftovers(this).catch((error) => this.#options.log.warn(messageOf(error)));
  }

  async refresh(): Promise<void> {
    await this.#look();
    for (
      const { doubt } = this.#follower;
      doubt && doubt === this.#follower.doubt && !this.#error;
      await this.#look()
    ) {
      await sleep(20);
    }
  }

  /** Whether the entry was in the file at the last look, or had left it only a moment before. */
  has(key: Key): boolean {
    return this.#follower.has(key);
  }

  async read(keys: readonly Key[]): Promise<StoredLine[]> {
    const attempt = async (fd: number, layout: Layout) => {
      const lines: StoredLine[] = [];
      const rows = keys.flatMap((key) => layout.rows.byKey.get(key) ?? []);
      return (await visitRows(fd, layout, rows, (row, line) => lines.push(storedLine(layout, row, line))))
        ? lines
        : undefined;
    };
    // Lines that are where they were can be read at once, while a look may be busy with a burst for seconds.
    const { layout } = this.#follower;
    const isKnown = layout && this.#follower.file?.ino === statOf(this.path)?.ino;
    const found = isKnown && (await withFile(this.path, "r", (fd) => attempt(fd, layout)).catch(() => undefined));
    if (found && found.length === keys.length) return found;
    await this.#awaitMissing(keys);
    return (await this.#inTurn(() => this.#persist("read", attempt))) ?? [];
  }

  async append(lines: Iterable<NewLine>): Promise<number> {
    const identified = [...identify(lines)];
    this.#archive ??= new JsonlStore(archivePath(this.path), { ...this.#options, stallMs: 0 });
    await this.#archive.refresh();
    return this.#inTurn(async () => {
      await this.#lookOrThrow();
      const fresh = identified.filter(({ entry: { key } }) => !this.has(key) && !this.#archive?.has(key));
      if (fresh.length === 0) return 0;
      appendLines(this.path, fresh.map(({ text }) => `${text}\n`).join(""), { flush: true });
      await this.#lookNow();
      return fresh.length;
    });
  }

  async amend(edits: readonly Edit[]): Promise<Key[]> {
    await this.#awaitMissing(edits.flatMap(({ keys }) => keys));
    const changed = new Set<Key>();
    await this.#edit((fd, layout) =>
      amendFile(fd, layout, this.#editor, edits, (entries, written) => {
        for (const { key } of entries) changed.add(key);
        this.#follower.adopt(written);
        this.#recent.remember(entries);
        this.#listener({ put: entries, gone: [], arrival: "live" });
      }),
    );
    return [...changed];
  }

  /** Moves entries to the archive file beside the ledger. */
  archive(keys: readonly Key[]): Promise<void> {
    return this.#edit((fd, layout) => moveToArchive(fd, layout, this.#editor, archivePath(this.path), keys));
  }

  health(): Health {
    const { layout, file } = this.#follower;
    const changedAt = file?.mtimeMs ?? NO_TIME;
    const torn = layout?.isTorn && Date.now() - changedAt > MINUTE ? [{ line: layout.line, cause: TORN }] : [];
    const [entries, first] = [layout?.rows.byKey.size ?? 0, layout?.skipped[0]];
    const isNoLedger = entries === 0 && first !== undefined;
    return {
      exists: layout !== undefined,
      entries,
      skippedCount: (layout?.skippedCount ?? 0) + torn.length,
      skipped: [...(layout?.skipped ?? []), ...torn],
      changedAt,
      error:
        this.#error ??
        (isNoLedger ? `No line of ${this.path} is an entry. Line ${first.line}: ${first.cause}` : undefined),
    };
  }

  async close(): Promise<void> {
    for (let awaited: unknown; awaited !== this.#afterwards; await awaited) awaited = this.#afterwards;
  }

  protected bookmark(keys: Iterable<Key>): number[] | undefined {
    return this.#error ? undefined : this.#follower.bookmark(keys);
  }

  protected resume(bookmark: Float64Array): Iterable<Key> | undefined {
    return this.#follower.resume(bookmark);
  }

  /** Makes the next look read the whole file. */
  protected distrust(): void {
    this.#follower.distrust();
  }

  get #looksUnfinished(): boolean {
    const { layout, file } = this.#follower;
    return layout?.isTorn === true || file?.size === 0;
  }

  readonly #look = shared(this.#inTurn, () => this.#lookNow());

  async #lookNow(): Promise<void> {
    const follower = this.#follower;
    try {
      // The lock waits out a resolve, or finishes one whose process died. After a trim we only have to start again.
      for (let tries = 0; !(await follower.look()) && tries < 100; tries++) {
        if (this.#editor.watchForRedo()() && (await this.#editor.exclusively(() => follower.look()))) break;
      }
      this.#error = undefined;
    } catch (error) {
      // If it was deleted between two calls, the next look will see that.
      if (codeOf(error) !== "ENOENT") this.#error = fileError("read", this.path, error).message;
    }
  }

  async #lookOrThrow(): Promise<void> {
    await this.#lookNow();
    if (this.#error) throw new FrictionError(this.#error);
  }

  /** Waits to learn whether any of these entries that a trim has taken out will be back. */
  async #awaitMissing(keys: readonly Key[]): Promise<void> {
    await this.#look();
    if (keys.some((key) => this.#follower.missing.has(key))) await this.refresh();
  }

  /** Tries something that needs the file to match its layout, until it does. Undefined if there is no file. */
  async #persist<T>(verb: string, attempt: (fd: number, layout: Layout) => Promise<T | undefined>) {
    for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await sleep(5)) {
      await this.#lookOrThrow();
      const { layout, doubt } = this.#follower;
      if (!layout) return undefined;
      if (doubt && this.#looksUnfinished) continue;
      try {
        const result = await withFile(this.path, "r", (fd) => attempt(fd, layout));
        if (result !== undefined) return result;
      } catch (error) {
        if (codeOf(error) !== "ENOENT") throw fileError(verb, this.path, error);
      }
      this.#follower.distrust();
    }
    throw new FrictionError(`Can't ${verb} ${this.path}: another program keeps rewriting it. Try again in a moment.`);
  }

  #edit(attempt: (fd: number, layout: Layout) => Promise<true | undefined>): Promise<void> {
    return this.#inTurn(async () => {
      await this.#lookOrThrow();
      if (!this.#follower.layout) return;
      const isWriterActive = Date.now() - this.health().changedAt < SECOND;
      await this.#editor
        .exclusively(() => this.#persist("write", attempt))
        .catch((error) => Promise.reject(fileError("write", this.path, error)));
      await this.#lookNow();
      // A writer trims straight after it appends, and may have read the ledger before our change.
      if (isWriterActive) this.#thenAlso(sleep(TRIM_MS).then(() => this.refresh()));
    });
  }

  #stampAgain(revised: Entry[]): void {
    const edits = this.#recent.repairs(revised, (key) => this.has(key));
    const complain = (error: unknown) =>
      this.#options.log.error(`A trim undid a resolve, and putting it back failed. ${messageOf(error)}`);
    if (edits.length > 0) this.#thenAlso(this.amend(edits).catch(complain));
  }

  #thenAlso(work: Promise<unknown>): void {
    this.#afterwards = Promise.all([this.#afterwards, work]).then(() => {});
  }
}
