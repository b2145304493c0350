import { existsSync, realpathSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, FrictionError, fileError } from "../../errors.ts";
import { withLock } from "../../files/lock.ts";
import { createQueue } from "../../files/queue.ts";
import type { Log } from "../../log.ts";
import type { Clock } from "../../text/time.ts";
import type { Entry, Key } from "../entry.ts";
import { unrankedKey } from "../identity.ts";
import { identify } from "../new-lines.ts";
import type { Change, Edit, Health, NewLine, Store, StoredLine } from "../store.ts";
import { amendFile } from "./amend-file.ts";
import { appendLines } from "./append.ts";
import { archivePath, moveToArchive } from "./archive.ts";
import { Carrier } from "./carrier.ts";
import { Follower } from "./follower.ts";
import type { Layout } from "./layout.ts";
import { entriesOn } from "./line.ts";
import { readLines } from "./read-lines.ts";
import { RecentStamps } from "./recent-stamps.ts";

export interface JsonlOptions {
  clock: Clock;
  log: Log;
  /** How long a file that lost entries must hold still to be believed. */
  stillMs?: number;
  /** The built `bin/skimmer.ts`, with which a large ledger is first read on two threads. */
  skimmer?: URL;
}

/** How long we keep starting again while other programs rewrite the ledger under us. */
const PATIENCE_MS = 15_000;
/** A writer that touched the ledger this recently may be about to trim it. */
const ACTIVE_WRITER_MS = 1000;

/** A ledger in a JSON Lines file that other programs write too. It looks when asked; `watchFile` says when to ask. */
export class JsonlStore implements Store {
  readonly path: string;
  readonly #log: Log;
  readonly #stillMs: number;
  readonly #inTurn = createQueue();
  readonly #recent = new RecentStamps();
  readonly #follower: Follower;
  readonly #archive: Follower;
  readonly #carrier: Carrier;
  #listener: (change: Change) => void = () => {};
  #nextLook: Promise<void> | undefined;
  #repairing: Promise<unknown> = Promise.resolve();
  /** Until when a trim that began before our last rewrite may still land. */
  #exposedUntil = 0;

  constructor(path: string, { clock, log, stillMs = 100, skimmer }: JsonlOptions) {
    this.path = path;
    [this.#log, this.#stillMs] = [log, stillMs];
    this.#carrier = new Carrier(path, {
      clock,
      log,
      inTurn: this.#inTurn,
      onCarried: () => this.#look(),
      restore: (lines) => this.#restore(lines),
    });
    this.#archive = new Follower(archivePath(path), { onChange() {} }, 0);
    this.#follower = new Follower(
      path,
      {
        onChange: (change) => this.#listener(change),
        onReplaced: () => this.#carrier.soon(),
        onRevised: (entries, how) => (how === "replaced" ? this.#recent.remember(entries) : this.#repair(entries)),
      },
      stillMs,
      skimmer,
    );
  }

  async follow(listener: (change: Change) => void): Promise<void> {
    this.#listener = listener;
    await this.#look();
    await this.#carrier.now();
    if (this.#follower.looksUnfinished && Date.now() - this.health().changedAt < this.#stillMs) {
      await sleep(this.#stillMs);
      await this.refresh();
    }
    this.#follower.goLive();
  }

  async refresh(): Promise<void> {
    await this.#look();
    const asked = performance.now();
    while ((this.#follower.absences.oldest ?? Number.POSITIVE_INFINITY) <= asked) {
      await sleep(this.#stillMs / 4);
      await this.#look();
    }
  }

  async read(keys: readonly Key[]): Promise<StoredLine[]> {
    await this.#awaitMissing(keys);
    return this.#inTurn(() => this.#persist("read", async (layout) => readLines(this.path, layout, keys), []));
  }

  async append(lines: Iterable<NewLine>): Promise<number> {
    const identified = [...identify(lines)];
    return this.#inTurn(async () => {
      await Promise.all([this.#lookOrThrow(), this.#archive.look()]);
      const fresh = identified.filter(({ entry: { key } }) => !this.#follower.has(key) && !this.#archive.has(key));
      if (fresh.length === 0) return 0;
      if (!this.#follower.layout) {
        // Seen empty first, so that what we add counts as live and not as part of a ledger that appeared.
        appendLines(this.path, "");
        await this.#follower.look();
      }
      appendLines(this.path, fresh.map(({ text }) => `${text}\n`).join(""), { flush: true });
      await this.#follower.look();
      return fresh.length;
    });
  }

  async amend(edits: readonly Edit[]): Promise<Key[]> {
    await this.#awaitMissing(edits.flatMap(({ keys }) => keys));
    let changed: Key[] = [];
    await this.#rewrite((file, layout) =>
      amendFile(file, layout, edits, (entries) => {
        changed = entries.map(({ key }) => key);
        this.#follower.adopt(layout.file);
        this.#recent.remember(entries);
        this.#listener({ put: entries, gone: [], arrival: "live" });
      }),
    );
    return changed;
  }

  /** Moves entries to the archive file beside the ledger. */
  async archive(keys: readonly Key[]): Promise<void> {
    await this.#rewrite((file, layout) => moveToArchive(file, archivePath(this.path), layout, keys));
    await this.refresh();
  }

  health(): Health {
    return this.#follower.health();
  }

  async close(): Promise<void> {
    // A process about to exit can't look again later, so it waits out a trim that may be under way.
    while (performance.now() < this.#exposedUntil) {
      await sleep(Math.max(0, this.#exposedUntil - performance.now()));
      await this.refresh();
      await this.#repairing;
    }
    await this.#repairing;
    await this.#carrier.stop();
  }

  /** Callers share a look that has not begun, so a burst of events costs one. */
  #look(): Promise<void> {
    this.#nextLook ??= this.#inTurn(() => {
      this.#nextLook = undefined;
      return this.#follower.look();
    });
    return this.#nextLook;
  }

  async #lookOrThrow(): Promise<void> {
    await this.#follower.look();
    const { error } = this.health();
    if (error) throw new FrictionError(error);
  }

  /** Waits to learn whether any of these entries that a trim has taken out will be back. */
  async #awaitMissing(keys: readonly Key[]): Promise<void> {
    await this.#look();
    if (keys.some((key) => this.#follower.absences.missing(key))) await this.refresh();
  }

  /** Tries something that needs the file to match its layout, until it does. */
  async #persist<T>(verb: string, attempt: (layout: Layout) => Promise<T | undefined>, ifNoFile: T): Promise<T> {
    for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; ) {
      await this.#lookOrThrow();
      if (this.#follower.looksUnfinished && this.#follower.absences.oldest !== undefined) {
        await sleep(2);
        continue;
      }
      const { layout } = this.#follower;
      if (!layout) return ifNoFile;
      try {
        const result = await attempt(layout);
        if (result !== undefined) return result;
      } catch (error) {
        if (codeOf(error) !== "ENOENT") throw fileError(verb, this.path, error);
      }
      this.#follower.distrust();
      await sleep(Math.random() * 5);
    }
    throw new FrictionError(`Can't ${verb} ${this.path}: another program keeps rewriting it. Try again in a moment.`);
  }

  #rewrite(attempt: (file: string, layout: Layout) => Promise<boolean>): Promise<void> {
    return this.#inTurn(async () => {
      if (!existsSync(this.path)) return this.#lookOrThrow();
      try {
        // The file behind a symbolic link is the one to replace; the link stays.
        const file = realpathSync(this.path);
        await withLock(file, async () => {
          this.#carrier.carry(file);
          const once = async (layout: Layout) => {
            const isWriterActive = Date.now() - layout.file.mtimeMs < ACTIVE_WRITER_MS;
            if (!(await attempt(file, layout))) return undefined;
            if (isWriterActive) this.#exposedUntil = performance.now() + 2 * this.#stillMs;
            return true;
          };
          await this.#persist("write", once, true);
          this.#carrier.underLock(file);
        });
      } catch (error) {
        throw fileError("write", this.path, error);
      }
      await this.#follower.look();
    });
  }

  async #restore(carried: Buffer[]): Promise<void> {
    await sleep(2 * this.#stillMs);
    await this.refresh();
    await this.#inTurn(async () => {
      const isLost = (line: Buffer) => entriesOn(line).some((entry) => !this.#follower.has(unrankedKey(entry)));
      const lost = this.#follower.layout && !this.health().error ? carried.filter(isLost) : [];
      if (lost.length === 0) return;
      appendLines(this.path, Buffer.concat(lost), { flush: true });
      await this.#follower.look();
    });
  }

  #repair(revised: Entry[]): void {
    const edits = this.#recent.repairs(revised, (key) => this.#follower.has(key));
    if (edits.length === 0) return;
    this.#repairing = this.amend(edits).catch((error) =>
      this.#log.error(`A trim undid a resolve, and putting it back failed. ${error.message}`),
    );
  }
}
