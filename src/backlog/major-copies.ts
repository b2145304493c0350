import { messageOf } from "../errors.ts";
import type { LedgerFile } from "../ledger/discover.ts";
import type { Entry, Key } from "../ledger/entry.ts";
import { maskLine } from "../ledger/mask-line.ts";
import type { Ledger } from "../ledger/store.ts";
import type { Log } from "../log.ts";
import { pacedBatches } from "../pace.ts";
import type { Backlog } from "./backlog.ts";
import { type Copy, CopyTable } from "./copy-table.ts";

/** The copies of all ledgers' open majors. `KeepingStore` shows those whose lines are gone. */
export class MajorCopies {
  readonly backlog: Backlog;
  readonly table: CopyTable;
  readonly #log: Log;
  /** The stores that can show copies, with how their ledgers were found. */
  readonly #stores = new Map<string, { file: LedgerFile; showCopies(): void }>();
  #isKeeping = false;
  #writing: Promise<unknown> = Promise.resolve();
  #copying: Promise<unknown> = Promise.resolve();
  problem: string | undefined;

  constructor(backlog: Backlog, stateFolder: string, log: Log) {
    [this.backlog, this.table, this.#log] = [backlog, new CopyTable(stateFolder), log];
  }

  /** Returns the function that takes the store out again. */
  register(file: LedgerFile, showCopies: () => void): () => void {
    this.#stores.set(file.location, { file, showCopies });
    return () => this.#stores.delete(file.location);
  }

  /** Takes in what other processes have stored. */
  refresh(): void {
    try {
      this.table.refresh();
      this.problem = undefined;
      if (!this.table.hasNews) return;
      this.table.hasNews = false;
      for (const { showCopies } of this.#stores.values()) showCopies();
    } catch (error) {
      this.problem = messageOf(error);
    }
  }

  /** Those of these copies that can be read. If that is not all, `problem` says why. */
  get(location: string, keys: readonly Key[]): Copy[] {
    try {
      return this.table.get(location, keys);
    } catch (error) {
      this.problem = messageOf(error);
      return [];
    }
  }

  /** Stores a ledger's copies and deletes its `needless` ones. They count at once, and are on disk when it settles. */
  write(location: string, copies: readonly Copy[], needless: readonly Key[] = []): Promise<void> {
    if (copies.length + needless.length === 0) return Promise.resolve();
    const written = this.#writing.then(this.table.change(copies, location, needless));
    this.#writing = written.catch((error) =>
      this.#log.warn(`Copies of open majors are not current. ${messageOf(error)}`),
    );
    return written;
  }

  /** Copies every open major from now on. Returns the function that stops it. */
  keep(): () => Promise<void> {
    this.#isKeeping = true;
    this.copyAll();
    // A new line is copied as it was read, since by a second reading a rotation may have taken it.
    const stop = this.backlog.onChange(({ ledger, entries }) => this.#copy(ledger, entries));
    return async () => {
      stop();
      this.#isKeeping = false;
      await this.#copying;
    };
  }

  /** Copies the open majors that have no copy yet, as after new settings have made more entries major. */
  copyAll(): void {
    if (!this.#isKeeping) return;
    const reads = this.backlog.ledgers.map((ledger) => this.#readAndCopy(ledger));
    this.#copying = Promise.allSettled([this.#copying, ...reads]);
  }

  async settled(): Promise<void> {
    await this.#writing;
  }

  async #readAndCopy(ledger: Ledger): Promise<void> {
    const majors = this.backlog.occurrences(ledger).filter(({ origin }) => origin.severity === "major");
    const keys = majors.map(({ key }) => key).filter((key) => this.#lacksCopy(ledger, key));
    for await (const batch of pacedBatches(keys)) {
      this.#copy(ledger, await ledger.store.read(batch));
      // Or the copies that wait for the disk would fill the memory.
      await this.#writing;
    }
  }

  #lacksCopy(ledger: Ledger, key: Key): boolean {
    const found = this.backlog.occurrence(ledger, key);
    const isOpenMajor = found?.origin.severity === "major" && !found.resolution;
    return isOpenMajor && this.#stores.has(ledger.location) && !this.table.keysOf(ledger.location).has(key);
  }

  #copy(ledger: Ledger, lines: readonly { entry: Entry }[]): void {
    const file = this.#stores.get(ledger.location)?.file as LedgerFile;
    const copies = lines.flatMap(({ entry: { key, line } }) =>
      this.#lacksCopy(ledger, key) ? { ledger: file, key, text: maskLine(line) } : [],
    );
    this.write(ledger.location, copies).catch(() => {});
  }
}
