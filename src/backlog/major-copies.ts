import { messageOf } from "../errors.ts";
import type { LedgerFile } from "../ledger/discover.ts";
import type { Entry, Key } from "../ledger/entry.ts";
import { maskLine } from "../ledger/mask-line.ts";
import type { Ledger } from "../ledger/store.ts";
import type { Log } from "../log.ts";
import { pacedBatches } from "../pace.ts";
import type { RecordChange, State, StateTable } from "../state/state.ts";
import type { Backlog } from "./backlog.ts";

/** An open major, kept so that a trim or a rotation can't take it out of the backlog. */
export interface Copy {
  ledger: LedgerFile;
  /** Masking may change the key that the line would get, so it is kept beside it. */
  key: Key;
  /** The line, masked. Once its ledger has dropped it, a resolve stamps it here. */
  text: string;
}

export const COPIES: StateTable<Copy> = {
  name: "major-copies",
  version: 1,
  hasShape: ({ ledger, key, text }) =>
    typeof key === "number" && typeof text === "string" && typeof ledger?.location === "string",
};

const nameOf = (location: string, key: Key) => `${key} ${location}`;

/** The copies of all ledgers' open majors. `KeepingStore` shows those whose lines are gone. */
export class MajorCopies {
  readonly backlog: Backlog;
  readonly #state: State;
  readonly #log: Log;
  readonly #byLedger = new Map<string, Map<Key, Copy>>();
  /** The stores that can show copies, with how their ledgers were found. */
  readonly #stores = new Map<string, { file: LedgerFile; showCopies(): void; isShowing(): boolean }>();
  #stored: unknown;
  #isKeeping = false;
  #writes = 0;
  #writing: Promise<unknown> = Promise.resolve();
  #copying: Promise<unknown> = Promise.resolve();
  problem: string | undefined;

  constructor(backlog: Backlog, state: State, log: Log) {
    [this.backlog, this.#state, this.#log] = [backlog, state, log];
  }

  of(location: string): Map<Key, Copy> {
    if (!this.#byLedger.has(location)) this.#byLedger.set(location, new Map());
    return this.#byLedger.get(location) as Map<Key, Copy>;
  }

  /** The ledgers that have copies, which are followed even while their files are missing. */
  get ledgers(): LedgerFile[] {
    return [...this.#byLedger.values()].flatMap((copies) => copies.values().next().value?.ledger ?? []);
  }

  /** Returns the function that takes the store out again. */
  register(file: LedgerFile, store: { showCopies(): void; isShowing(): boolean }): () => void {
    this.#stores.set(file.location, { file, ...store });
    return () => this.#stores.delete(file.location);
  }

  /** Takes in what other processes have stored. */
  async refresh(): Promise<void> {
    // Whoever keeps the copies knows them all, but for the stamps that others put on the dropped ones.
    if (this.#isKeeping && ![...this.#stores.values()].some(({ isShowing }) => isShowing())) return;
    try {
      await this.#writing;
      const writes = this.#writes;
      const { records } = await this.#state.readRecords(COPIES);
      this.problem = undefined;
      if (records === this.#stored || writes !== this.#writes || records.size + this.#byLedger.size === 0) return;
      this.#stored = records;
      this.#byLedger.clear();
      for (const copy of records.values()) this.of(copy.ledger.location).set(copy.key, copy);
      for (const { showCopies } of this.#stores.values()) showCopies();
    } catch (error) {
      this.problem = messageOf(error);
    }
  }

  /** Stores these copies and deletes the `needless` ones. They count at once, and are on disk when it settles. */
  write(copies: readonly Copy[], needless: readonly Copy[] = []): Promise<void> {
    if (copies.length + needless.length === 0) return Promise.resolve();
    const changes: RecordChange<Copy>[] = [];
    for (const { ledger, key } of needless) {
      this.of(ledger.location).delete(key);
      changes.push([nameOf(ledger.location, key), null]);
    }
    for (const copy of copies) {
      this.of(copy.ledger.location).set(copy.key, copy);
      changes.push([nameOf(copy.ledger.location, copy.key), copy]);
    }
    this.#writes++;
    const written = this.#writing.then(() => this.#state.writeRecords(COPIES, changes));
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
    for await (const batch of pacedBatches(keys)) this.#copy(ledger, await ledger.store.read(batch));
  }

  #lacksCopy(ledger: Ledger, key: Key): boolean {
    const found = this.backlog.occurrence(ledger, key);
    const isOpenMajor = found?.origin.severity === "major" && !found.resolution;
    return isOpenMajor && this.#stores.has(ledger.location) && !this.of(ledger.location).has(key);
  }

  #copy(ledger: Ledger, lines: readonly { entry: Entry }[]): void {
    const file = this.#stores.get(ledger.location)?.file as LedgerFile;
    const copies = lines.flatMap(({ entry: { key, line } }) =>
      this.#lacksCopy(ledger, key) ? { ledger: file, key, text: maskLine(line) } : [],
    );
    this.write(copies).catch(() => {});
  }
}
