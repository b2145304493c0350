import type { Backlog } from "../backlog/backlog.ts";
import type { Order } from "../backlog/rank.ts";
import type { Signal, Subject } from "../backlog/signal.ts";
import { View } from "../backlog/view.ts";
import type { History } from "../history/history.ts";
import type { Log } from "../log.ts";
import { listUnder } from "../maps.ts";
import { pacedBatches, startPace } from "../pace.ts";
import type { Cache } from "../state/cache.ts";
import type { FormerIds } from "./former-ids.ts";
import { Leaders } from "./leaders.ts";
import type { Merges } from "./merges.ts";
import { Names } from "./names.ts";
import type { Group } from "./placement.ts";
import { costliestFirst, Theme } from "./theme.ts";
import { Upkeep } from "./upkeep.ts";

/** Five, and as many again as `/friction` may leave out for being among its ten worst. */
const HOTTEST = 15;

// Heats are rounded, since a sum that was carried on differs from a fresh one in its last digits.
const hottestFirst: Order<Theme> = (a, b) => Math.round(1e6 * (b.heat - a.heat)) || costliestFirst(a, b);

const recurs = (theme: Theme) => (theme.count > 1 || theme.regressed) && theme.isListed;

/**
 * The backlog's themes. Nothing is grouped until someone waits for `ready`; the calls that return at once answer from
 * what has been grouped so far. Every theme is made of the entries in the caller's view alone.
 */
export class Themes extends Upkeep {
  readonly #names: Names;
  /** As the whole backlog has them. */
  readonly #known = new Map<Group, Theme>();
  readonly #hottest: Leaders<Group, Theme>;
  /** What `recurring` last gave for the whole backlog. */
  #lastRecurring: Theme[] = [];

  constructor(backlog: Backlog, history: History, merges: Merges, formerIds: FormerIds, log: Log, cache?: Cache) {
    super(new View(backlog), merges, log, cache);
    this.#names = new Names(backlog, history, formerIds, (subject) => this.groupOf(subject));
    this.#hottest = new Leaders(
      HOTTEST,
      hottestFirst,
      () => this.groups,
      (group) => [this.#themeOf(this.whole, group)].find((theme) => theme && recurs(theme)),
    );
  }

  /** The theme that holds a signal. */
  of(view: View, subject: Subject): Theme | undefined {
    const group = this.groupOf(subject);
    return group && this.#themeOf(view, group);
  }

  /** The themes that an id, or its first digits, can name. */
  withId(view: View, id: string): Theme[] {
    return this.#names.groupsWithId(id).flatMap((group) => this.#themeOf(view, group) ?? []);
  }

  /** Each signal or theme that an id can name, as its signals. */
  async named(view: View, id: string): Promise<(readonly Signal[])[]> {
    if (!/^t/i.test(id)) return view.withId(id).map((signal) => [signal]);
    await this.ready();
    return this.withId(view, id).map(({ all }) => all);
  }

  /** Every theme in view, open or not, in no order. Given some signals, their themes, with figures of those alone. */
  async all(view: View, chosen?: readonly Signal[]): Promise<Theme[]> {
    await this.ready();
    const pace = startPace();
    const themes: Theme[] = [];
    const parts = new Map<Group | undefined, Subject[]>();
    for await (const batch of pacedBatches(chosen ?? (view.isWhole ? [] : view.signals()))) {
      for (const { subject } of batch) listUnder(parts, this.groupOf(subject), subject);
    }
    for (const group of [...(chosen || !view.isWhole ? parts.keys() : this.groups)]) {
      const theme = group && this.#themeOf(view, group);
      const part = theme && chosen ? theme.counting(new Set(parts.get(group))) : theme;
      if (part?.size) themes.push(part);
      if (themes.length % 64 === 0 && pace.due()) await pace.rest();
    }
    return themes;
  }

  /** The themes with a signal that is open and not muted, in no order. */
  async open(view: View): Promise<Theme[]> {
    return (await this.all(view)).filter(({ isListed }) => isListed);
  }

  /** Whether a signal is regressed, by itself or by its theme. */
  isBack(view: View, signal: Signal): boolean {
    return this.of(view, signal.subject)?.isBack(signal) ?? signal.regressed;
  }

  /** The signals in view that are regressed, by themselves or by their themes. */
  async regressed(view: View): Promise<Set<Subject>> {
    const themes = (await this.all(view)).filter(({ regressed }) => regressed);
    return new Set(
      themes.flatMap((theme) => theme.all.filter((one) => theme.isBack(one)).map(({ subject }) => subject)),
    );
  }

  /** Up to fifteen open themes that were reported more than once, by cost with recent reports weighing more. */
  recurring(view: View): Theme[] {
    if (view.isWhole && !this.isBusy) this.#lastRecurring = this.#hottest.get();
    if (view.isWhole) return this.#lastRecurring;
    const groups = [...new Set(view.signals().map(({ subject }) => this.groupOf(subject)))];
    const themes = groups.flatMap((group) => (group && this.#themeOf(view, group)) ?? []);
    return themes.filter(recurs).sort(hottestFirst).slice(0, HOTTEST);
  }

  /** The signals in view that are most like a text, best first. */
  async similar(
    view: View,
    text: string,
    most: number,
    isWanted: (subject: Subject) => boolean = () => true,
  ): Promise<{ signal: Signal; score: number }[]> {
    const isInView = (subject: Subject) => isWanted(subject) && (view.isWhole || view.of([subject]).length > 0);
    const found = await this.search(text, most, isInView);
    return found.flatMap(({ subject, score }) => view.of([subject]).map((signal) => ({ signal, score })));
  }

  protected forget(group: Group): void {
    this.#known.delete(group);
    this.#hottest.changed(group);
  }

  protected async regrouped(changed: Group[] | undefined, hasLostSignals: boolean): Promise<void> {
    for (const group of changed ?? []) this.forget(group);
    if (!changed) {
      this.#known.clear();
      this.#hottest.reset();
    }
    for (const group of await this.#names.update(changed ?? this.groups, hasLostSignals)) this.forget(group);
    if (changed || !this.isKeptCurrent) return;
    // A server makes the themes now, a few at a time, or the next `/friction` would make them all at once.
    const pace = startPace();
    for (const group of this.groups) {
      this.#themeOf(this.whole, group);
      if (pace.due()) await pace.rest();
    }
  }

  #themeOf(view: View, group: Group): Theme | undefined {
    const known = view.isWhole ? this.#known.get(group) : undefined;
    if (known) return known;
    const signals = view.of(group);
    if (signals.length === 0) return undefined;
    const name = this.#names.of(group);
    // The history does not say whose entries a resolve or an issue was for.
    const theme = new Theme(view.isWhole ? name : { ...name, past: undefined }, signals);
    if (view.isWhole) this.#known.set(group, theme);
    return theme;
  }
}
