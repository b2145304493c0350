import { existsSync } from "node:fs";
import { createQueue } from "../files/queue.ts";
import type { LedgerFile } from "../ledger/discover.ts";
import type { Ledger, Store } from "../ledger/store.ts";
import type { Backlog } from "./backlog.ts";

/** Keeps a backlog following the ledgers that the settings name, as those and the disk change. */
export class LedgerSet {
  /** Set by whoever watches files: starts watching a ledger, and returns the function that stops it. */
  #watch: ((ledger: Ledger) => () => Promise<void>) | undefined;
  readonly #open = new Map<string, { ledger: Ledger & LedgerFile; pattern: string; unwatch?: () => Promise<void> }>();
  readonly #inTurn = createQueue();
  readonly #backlog: Backlog;
  readonly #storeFor: (file: LedgerFile) => Store;
  #patterns: string[] = [];

  constructor(backlog: Backlog, storeFor: (file: LedgerFile) => Store) {
    this.#backlog = backlog;
    this.#storeFor = storeFor;
  }

  /** Follows these files and no others. `patterns` are all the paths and globs that the settings name. */
  update(files: LedgerFile[], patterns: string[]): Promise<void> {
    return this.#inTurn(async () => {
      const wanted = new Map(files.map((file) => [file.location, file]));
      for (const { ledger, pattern } of [...this.#open.values()]) {
        const file = wanted.get(ledger.location);
        const isAway = !file && patterns.includes(pattern) && this.#isAway(ledger);
        if (!isAway && (file?.name !== ledger.name || file.log?.source !== ledger.log?.source))
          await this.#drop(ledger.location);
      }
      const added = files.filter(({ location }) => !this.#open.has(location));
      // A new file may be an old one renamed, whose entries would count twice until the old ledger has let them go.
      const grown = new Set(added.map(({ pattern }) => pattern));
      const neighbours = [...this.#open.values()].filter(({ pattern }) => grown.has(pattern));
      await Promise.all(neighbours.map(({ ledger }) => ledger.store.refresh()));
      for (const file of added) await this.#add(file);
      this.#patterns = patterns;
    });
  }

  watchWith(watch: (ledger: Ledger) => () => Promise<void>): void {
    this.#watch = watch;
    for (const open of this.#open.values()) open.unwatch = watch(open.ledger);
  }

  async stopWatching(): Promise<void> {
    this.#watch = undefined;
    const stopping = [...this.#open.values()].map((open) => open.unwatch?.());
    for (const open of this.#open.values()) open.unwatch = undefined;
    await Promise.all(stopping);
  }

  close(): Promise<void> {
    return this.#inTurn(async () => {
      await this.stopWatching();
      await Promise.all([...this.#open.values()].map(({ ledger }) => ledger.store.close()));
      this.#open.clear();
    });
  }

  /** A glob's file that is gone may be put back, so it is followed for as long as the backlog has entries of it. */
  #isAway(ledger: Ledger): boolean {
    return !existsSync(ledger.location) && this.#backlog.occurrences(ledger).length > 0;
  }

  async #add(file: LedgerFile): Promise<void> {
    const { pattern } = file;
    const ledger = { ...file, store: this.#storeFor(file) };
    await this.#backlog.follow(ledger, this.#patterns.includes(pattern) ? "live" : "history");
    this.#open.set(file.location, { ledger, pattern, unwatch: this.#watch?.(ledger) });
  }

  async #drop(location: string): Promise<void> {
    const open = this.#open.get(location);
    if (!open) return;
    this.#open.delete(location);
    await open.unwatch?.();
    await open.ledger.store.close();
    this.#backlog.unfollow(open.ledger);
  }
}
