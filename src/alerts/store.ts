import { messageOf } from "../errors.ts";
import { createQueue, shared } from "../files/queue.ts";
import type { Log } from "../log.ts";
import type { State, StateTable } from "../state/state.ts";
import { SECOND } from "../text/time.ts";
import { plural } from "../text/words.ts";
import { within } from "../within.ts";
import { type AlertRecord, isStored, type Seen, type Storm, type Surge, type Surging } from "./record.ts";

/** All that alerts remember is one table, so that one write stores an alert together with the entry that raised it. */
export const ALERTS: StateTable<unknown> = { name: "alerts", version: 1, hasShape: isStored };

const MOST_IN_ONE_WRITE = 2000;
/** A busy disk can take seconds over a write. One that takes this long has stalled, and must not silence alerts. */
const STALLED_AFTER = 15 * SECOND;

/** Whether this process is still the one that sends. */
export type IsHeld = () => boolean | Promise<boolean>;

/** A map whose changes are stored. Its values must be replaced, never changed in place. */
export class Section<T> extends Map<string, T> {
  onChange: (key: string, value: T | null) => void = () => {};

  override set(key: string, value: T): this {
    this.onChange(key, value);
    return super.set(key, value);
  }

  override delete(key: string): boolean {
    if (this.has(key)) this.onChange(key, null);
    return super.delete(key);
  }
}

/** What alerts remember, in memory and in the state. Only the one process that sends may change it. */
export class AlertStore {
  /** Why the last write failed. */
  problem: string | undefined;
  wasDamaged = false;
  readonly #sections = new Map<string, Section<unknown>>();
  /** In the order in which they were first changed. */
  #unsaved = new Map<string, unknown>();
  readonly #writeInTurn = shared(createQueue(), () => this.#write());
  readonly #state: State;
  readonly #log: Log;
  readonly #isHeld: IsHeld;
  #writingSince: number | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  private constructor(state: State, log: Log, isHeld: IsHeld) {
    [this.#state, this.#log, this.#isHeld] = [state, log, isHeld];
  }

  static async open(state: State, log: Log, isHeld: IsHeld = () => true): Promise<AlertStore> {
    const store = new AlertStore(state, log, isHeld);
    const { records, damaged } = await state.readRecords({ ...ALERTS });
    for (const [path, value] of records) {
      const space = path.indexOf(" ");
      Map.prototype.set.call(store.#section(path.slice(0, space)), path.slice(space + 1), value);
    }
    store.wasDamaged = damaged > 0;
    if (damaged > 0) log.error(`Dropped ${plural(damaged, "damaged alert record")}. An alert may be repeated.`);
    return store;
  }

  /** By entry key. */
  readonly seen = this.#section<Seen>("seen");
  /** By location, path or glob: whether its history has been read, so that whatever else it brings is news. */
  readonly ledgers = this.#section<boolean>("ledger");
  /** By location: the date of the latest minor entry in its history, where that was recent enough for a surge. */
  readonly historyEnds = this.#section<number>("history");
  readonly surging = this.#section<Surging>("surging");
  /** By signal id. */
  readonly alerts = (destination: string) => this.#section<AlertRecord>(`alert/${destination}`);
  readonly storms = (destination: string) => this.#section<Storm>(`storm/${destination}`);
  readonly surges = (destination: string) => this.#section<Surge>(`surge/${destination}`);

  get destinations(): string[] {
    return [...new Set([...this.#sections.keys()].flatMap((name) => /^(?:alert|surge)\/(.*)/.exec(name)?.[1] ?? []))];
  }

  /** Settles once all changes so far are stored. It never rejects: alerts go out even when the disk is full. */
  save(): Promise<void> {
    return this.#isClosed ? Promise.resolve() : this.#writeInTurn();
  }

  /** `save`, unless the state has stalled. False if the store closed meanwhile, and could not record a request. */
  async saveBeforeSending(): Promise<boolean> {
    const busyFor = performance.now() - (this.#writingSince ?? performance.now());
    await within(Math.max(0, STALLED_AFTER - busyFor), this.save());
    return !this.#isClosed;
  }

  /** After this nothing is written, so another process may take over. */
  async close({ isSaving }: { isSaving: boolean }): Promise<void> {
    const saving = isSaving && this.save();
    this.#isClosed = true;
    await saving;
  }

  #section<T>(name: string): Section<T> {
    const section = this.#sections.get(name) ?? new Section();
    this.#sections.set(name, section);
    section.onChange = (key, value) => {
      this.#unsaved.set(`${name} ${key}`, value);
      this.#timer ??= setTimeout(() => this.save(), this.problem ? SECOND : 0).unref();
    };
    return section as Section<T>;
  }

  async #write(): Promise<void> {
    clearTimeout(this.#timer);
    this.#writingSince = performance.now();
    const changes = [...this.#unsaved];
    [this.#unsaved, this.#timer] = [new Map(), undefined];
    try {
      // Even an empty write has a use: it drops the damaged records.
      do {
        await this.#state.writeRecords(ALERTS, changes.slice(0, MOST_IN_ONE_WRITE));
        changes.splice(0, MOST_IN_ONE_WRITE);
      } while (changes.length > 0);
      this.problem = undefined;
    } catch (error) {
      const problem = `${messageOf(error).replace(/\.$/, "")}. Alerts still go out, but a restart may repeat them.`;
      // A server that has lost its lock sends nothing more, and says so itself.
      if (problem !== this.problem && (await this.#isHeld())) this.#log.error(problem);
      this.problem = problem;
      this.#unsaved = new Map([...changes, ...this.#unsaved]);
      this.#timer ??= setTimeout(() => this.save(), SECOND).unref();
    }
    this.#writingSince = undefined;
  }
}
