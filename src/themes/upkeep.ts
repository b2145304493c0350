import type { Subject } from "../backlog/signal.ts";
import type { View } from "../backlog/view.ts";
import { messageOf } from "../errors.ts";
import type { Log } from "../log.ts";
import type { Cache } from "../state/cache.ts";
import { Grouping } from "./grouping.ts";
import type { Merges } from "./merges.ts";
import type { Group } from "./placement.ts";

/** Placing this many signals takes a few hundredths of a second. */
const FEW = 500;
/** A process that is not a server would spend seconds on more than this. */
const MOST_WAITED_FOR = 12_000;

/** Decides when signals are grouped, so that the groups follow the backlog and hold nobody up. */
export abstract class Upkeep {
  protected readonly whole: View;
  protected isKeptCurrent = false;
  readonly #merges: Merges;
  readonly #log: Log;
  readonly #cache: Cache | undefined;
  #grouping: Grouping | undefined;
  #touched = new Set<Subject>();
  #updating: Promise<void> | undefined;

  constructor(whole: View, merges: Merges, log: Log, cache?: Cache) {
    [this.whole, this.#merges, this.#log, this.#cache] = [whole, merges, log, cache];
  }

  /** One of this group's signals has changed. */
  protected abstract forget(group: Group): void;

  /** These groups have changed, or all are new. `ready` waits for it. */
  protected abstract regrouped(changed: Group[] | undefined, hasLostSignals: boolean): Promise<void>;

  /** Settles once every signal and decision so far is taken in. */
  async ready(): Promise<void> {
    if (!this.#grouping) {
      this.#grouping = new Grouping(this.whole, this.#merges, this.#cache);
      this.#touched = new Set(this.whole.backlog.signals.all.keys());
      this.whole.backlog.onChange(({ touched }) => this.changed(touched));
    }
    // An update that is under way may have begun before the caller's own change.
    await this.#updating;
    if (this.#touched.size > 0 || this.#grouping.hasDecisionsToApply) this.#updating ??= this.#update(this.#grouping);
    await this.#updating;
  }

  /** `ready` for whatever must not be held up. With too much left to group, it settles at once as false. */
  async readySoon(): Promise<boolean> {
    if (this.isBusy) return false;
    if (!this.#grouping && this.whole.backlog.signals.all.size > MOST_WAITED_FOR) return false;
    const ready = this.ready().then(() => true);
    if (!this.isKeptCurrent) return ready;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(resolve, 100, false);
      ready.finally(() => clearTimeout(timer)).then(resolve, reject);
    });
  }

  /** For a server: groups now, and from now on as signals come. Returns the function that stops it. */
  keepCurrent(): () => void {
    this.isKeptCurrent = true;
    // The merged sets are found at one go, so that is done before anyone is waiting.
    this.#merges.worst(this.whole);
    this.#catchUp();
    return () => {
      this.isKeptCurrent = false;
    };
  }

  /** Call when these signals changed in a way that the backlog does not publish. */
  changed(subjects: Iterable<Subject>): void {
    if (!this.#grouping) return;
    for (const subject of subjects) {
      this.#touched.add(subject);
      const group = this.groupOf(subject);
      if (group) this.forget(group);
    }
    // The turn is left to whoever else has just heard of the change, such as its alert.
    if (this.isKeptCurrent) setImmediate(() => this.#catchUp());
  }

  /** Of one or more signals, the one that was first reported. */
  oldestOf(subjects: readonly Subject[]): Subject {
    const place = (subject: Subject) => this.#grouping?.placement.positions.get(subject) ?? Infinity;
    return subjects.reduce((a, b) => (place(b) < place(a) ? b : a));
  }

  protected get isBusy(): boolean {
    return this.isKeptCurrent && this.#touched.size + (this.#grouping?.left ?? 0) > FEW;
  }

  protected get groups(): Iterable<Group> {
    return this.#grouping?.placement.groups ?? [];
  }

  protected groupOf(subject: Subject): Group | undefined {
    return this.#grouping?.placement.groupOf(subject);
  }

  /** The index can't be searched during an update, so this waits for a moment with none. */
  protected async search(...query: Parameters<Grouping["search"]>): Promise<ReturnType<Grouping["search"]>> {
    await this.ready();
    while (this.#updating) await this.#updating;
    return (this.#grouping as Grouping).search(...query);
  }

  async #update(grouping: Grouping): Promise<void> {
    const touched = this.#touched;
    this.#touched = new Set();
    const hasLostSignals = [...touched].some((subject) => !this.whole.backlog.signals.all.has(subject));
    try {
      await this.regrouped(await grouping.update(touched), hasLostSignals);
    } finally {
      grouping.left = 0;
      this.#updating = undefined;
    }
  }

  #catchUp(): void {
    if (this.isKeptCurrent) this.ready().catch((error) => this.#log.error(`Grouping failed: ${messageOf(error)}`));
  }
}
