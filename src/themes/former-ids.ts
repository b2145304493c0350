import type { Backlog } from "../backlog/backlog.ts";
import type { Subject } from "../backlog/signal.ts";
import { batches } from "../batches.ts";
import { groupBy, listUnder } from "../maps.ts";
import { startPace } from "../pace.ts";
import type { State, StateTable } from "../state/state.ts";
import { type Clock, DAY } from "../text/time.ts";
import type { Group } from "./placement.ts";

interface Heirs {
  /** The ids of the theme's newest signals, which a trim takes last. */
  signals: string[];
  at: number;
}

/** By the id of a theme's oldest signal. */
const HEIRS: StateTable<Heirs> = {
  name: "theme-ids",
  version: 1,
  hasShape: ({ signals, at }) => Array.isArray(signals) && Number.isFinite(at),
};

const MOST_HEIRS = 8;
const SAVED_AT_ONCE = 2000;
/** Signals that are missing may only be in a ledger that this process does not read, so a record is not dropped at once. */
const KEPT_FOR = 90 * DAY;

/**
 * A theme is named after its oldest signal, which a trim takes first. This lets that id go on finding the theme,
 * and the theme what was decided under that id. No decision is kept here, so a table that can't be read or written
 * stops no command.
 */
export class FormerIds {
  readonly #backlog: Backlog;
  readonly #state: State;
  readonly #clock: Clock;
  #heirs: Map<string, Heirs> | undefined;
  /** For each of those ids whose signal is gone, a signal of the group that holds most of its heirs; and the reverse. */
  readonly #successors = new Map<string, Subject>();
  readonly #predecessors = new Map<Subject, string[]>();
  readonly #unsaved = new Map<string, Heirs | null>();
  /** Settles once all that was noted is stored. */
  saved: Promise<void> = Promise.resolve();

  constructor(backlog: Backlog, state: State, clock: Clock) {
    [this.#backlog, this.#state, this.#clock] = [backlog, state, clock];
  }

  /**
   * Takes in groups that may have changed, and says whether any id may have passed on. An id that `isDecided` is handed
   * down from trim to trim, and any other lasts as long as its heirs. It does not wait for the disk.
   */
  async note(
    groups: Iterable<Group>,
    hasLostSignals: boolean,
    groupOf: (subject: Subject) => Group | undefined,
    isDecided: (id: string) => boolean,
  ): Promise<boolean> {
    const hasMoved = hasLostSignals || !this.#heirs;
    this.#heirs ??= await this.#load();
    if (hasMoved) this.#findSuccessors(groupOf, isDecided);
    const pace = startPace();
    for (const group of groups) {
      if (group.length > 1) this.#keep((group[0] as Subject).id, group.slice(1));
      for (const id of this.of(group)) if (isDecided(id)) this.#keep(id, group);
      if (pace.due()) await pace.rest();
    }
    if (this.#unsaved.size > 0) this.saved = this.saved.then(() => this.#save());
    return hasMoved;
  }

  /** The ids that a group has had, of signals that are gone. */
  of(group: Group): string[] {
    const ids = this.#predecessors.size > 0 ? group.flatMap((subject) => this.#predecessors.get(subject) ?? []) : [];
    return ids.filter((id) => !this.#backlog.signals.withFullId(id));
  }

  /** A signal of the theme that had this id. */
  successor(id: string): Subject | undefined {
    return this.#successors.get(id);
  }

  /** The same for each id with these first digits. */
  successors(digits: string): Subject[] {
    return [...this.#successors].flatMap(([id, subject]) => (id.startsWith(digits) ? subject : []));
  }

  #findSuccessors(groupOf: (subject: Subject) => Group | undefined, isDecided: (id: string) => boolean): void {
    for (const found of [this.#successors, this.#predecessors]) found.clear();
    for (const [id, heirs] of this.#heirs ?? []) {
      if (this.#backlog.signals.withFullId(id)) continue;
      const [most] = [...groupBy(this.#left(heirs), groupOf).values()].sort((a, b) => b.length - a.length);
      if (most?.[0]) {
        this.#successors.set(id, most[0]);
        listUnder(this.#predecessors, most[0], id);
      } else if (!isDecided(id)) this.#heirs?.delete(id);
    }
  }

  #keep(id: string, others: readonly Subject[]): void {
    const signals = others.slice(-MOST_HEIRS).map((subject) => subject.id);
    if (signals.join() === this.#heirs?.get(id)?.signals.join()) return;
    const heirs = { signals, at: this.#clock() };
    this.#heirs?.set(id, heirs);
    this.#unsaved.set(id, heirs);
  }

  #left({ signals }: Heirs): Subject[] {
    return signals.flatMap((id) => this.#backlog.signals.withFullId(id)?.subject ?? []);
  }

  async #load(): Promise<Map<string, Heirs>> {
    const stored = new Map((await this.#state.readRecords(HEIRS).catch(() => undefined))?.records);
    const oldest = this.#clock() - KEPT_FOR;
    for (const [id, heirs] of stored)
      if (heirs.at < oldest && this.#left(heirs).length === 0) this.#unsaved.set(id, null);
    return stored;
  }

  async #save(): Promise<void> {
    const changes = [...this.#unsaved];
    this.#unsaved.clear();
    for (const batch of batches(changes, SAVED_AT_ONCE)) await this.#state.writeRecords(HEIRS, batch).catch(() => {});
  }
}
