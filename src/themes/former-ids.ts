import type { Backlog } from "../backlog/backlog.ts";
import type { Subject } from "../backlog/signal.ts";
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
/** Signals that are missing may only be in a ledger that this process does not read, so a record is not dropped at once. */
const KEPT_FOR = 90 * DAY;

/**
 * A theme is named after its oldest signal, which a trim takes first. This lets that id go on finding the theme.
 * Nothing else depends on it, so a table that can't be read or written stops no command.
 */
export class FormerIds {
  readonly #backlog: Backlog;
  readonly #state: State;
  readonly #clock: Clock;
  #heirs: Map<string, Heirs> | undefined;
  readonly #unsaved = new Map<string, Heirs | null>();
  /** Settles once all that was noted is stored. */
  saved: Promise<void> = Promise.resolve();

  constructor(backlog: Backlog, state: State, clock: Clock) {
    [this.#backlog, this.#state, this.#clock] = [backlog, state, clock];
  }

  /** Takes in groups that may have changed. It does not wait for the disk. */
  async note(groups: Iterable<Group>): Promise<void> {
    this.#heirs ??= await this.#load();
    const pace = startPace();
    for (const group of groups) {
      if (group.length < 2) continue;
      const { id } = group[0] as Subject;
      const signals = group.slice(Math.max(1, group.length - MOST_HEIRS)).map((subject) => subject.id);
      if (signals.join() !== this.#heirs.get(id)?.signals.join()) {
        const heirs = { signals, at: this.#clock() };
        this.#heirs.set(id, heirs);
        this.#unsaved.set(id, heirs);
      }
      if (pace.due()) await pace.rest();
    }
    this.saved = this.saved.then(() => this.#save());
  }

  /** For each id with these first digits, the group that now holds most of what is left of its theme. */
  groupsOf(digits: string, groupOf: (subject: Subject) => Group | undefined): Group[] {
    return [...(this.#heirs ?? [])].flatMap(([id, heirs]) => {
      const groups = id.startsWith(digits) ? this.#left(heirs).map((subject) => groupOf(subject) ?? []) : [];
      const share = (group: Group) => groups.filter((other) => other === group).length;
      return groups.toSorted((a, b) => share(b) - share(a)).slice(0, 1);
    });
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
    if (changes.length > 0) await this.#state.writeRecords(HEIRS, changes).catch(() => {});
  }
}
