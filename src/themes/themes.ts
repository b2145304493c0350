import type { Backlog } from "../backlog/backlog.ts";
import type { Order } from "../backlog/rank.ts";
import type { Signal, Subject } from "../backlog/signal.ts";
import { View } from "../backlog/view.ts";
import { messageOf } from "../errors.ts";
import type { Log } from "../log.ts";
import { startPace } from "../pace.ts";
import type { Cache } from "../state/cache.ts";
import type { Anchor } from "./decided.ts";
import type { FormerIds } from "./former-ids.ts";
import { Grouping } from "./grouping.ts";
import { Leaders } from "./leaders.ts";
import type { Merges } from "./merges.ts";
import type { Group } from "./placement.ts";
import { Theme, type ThemeName } from "./theme.ts";

/** Scores of `nearest`. Below `faint` only chance is shared, and from `strong` up it is seldom another problem. */
export const LIKENESS = { faint: 0.04, near: 0.12, strong: 0.35 };

export interface NearTheme {
  theme: Theme;
  /** Its signal that is most like the text, and how like it is, from 0 to 1. */
  signal: Signal;
  score: number;
}

/** Five, and as many again as `/friction` may leave out for being among its ten worst. */
const HOTTEST = 15;
/** Placing this many signals takes a few hundredths of a second. */
const FEW = 500;
/** A process that is not a server would spend seconds on more than this. */
const MOST_WAITED_FOR = 12_000;
const SIGNALS_PER_NEAR_THEME = 20;

const byId: Order<Theme> = (a, b) => (a.wholeId < b.wholeId ? -1 : Number(a.wholeId > b.wholeId));
export const costliestFirst: Order<Theme> = (a, b) => b.cost - a.cost || b.lastSeen - a.lastSeen || byId(a, b);
// Heats are rounded, since a sum that was carried on differs from a fresh one in its last digits.
const hottestFirst: Order<Theme> = (a, b) => Math.round(1e6 * (b.heat - a.heat)) || costliestFirst(a, b);

const isListed = ({ open, subject }: Signal) => open && !subject.muted;
const recurs = (theme: Theme) => (theme.count > 1 || theme.regressed) && theme.all.some(isListed);

/**
 * The backlog's themes. Nothing is grouped until someone waits for `ready`; the calls that return at once answer from
 * what has been grouped so far. Every theme is made of the entries in the caller's view alone.
 */
export class Themes {
  readonly #backlog: Backlog;
  readonly #merges: Merges;
  readonly #log: Log;
  readonly #whole: View;
  readonly #formerIds: FormerIds;
  readonly #cache: Cache | undefined;
  #grouping: Grouping | undefined;
  #touched = new Set<Subject>();
  #updating: Promise<void> | undefined;
  /** What `recurring` last gave for the whole backlog. */
  #lastRecurring: Theme[] = [];
  #isKeptCurrent = false;
  /** As the whole backlog has them. */
  readonly #known = new Map<Group, Theme>();
  readonly #hottest: Leaders<Group, Theme>;

  constructor(backlog: Backlog, merges: Merges, formerIds: FormerIds, log: Log, cache?: Cache) {
    [this.#formerIds, this.#cache] = [formerIds, cache];
    [this.#backlog, this.#merges, this.#log, this.#whole] = [backlog, merges, log, new View(backlog)];
    this.#hottest = new Leaders(
      HOTTEST,
      hottestFirst,
      () => this.#grouping?.placement.groups ?? [],
      (group) => [this.#themeOf(this.#whole, group)].find((theme) => theme && recurs(theme)),
    );
  }

  /** Settles once every signal and decision so far is taken in. */
  async ready(): Promise<void> {
    if (!this.#grouping) {
      this.#grouping = new Grouping(this.#whole, this.#merges, this.#cache);
      this.#touched = new Set(this.#backlog.signals.all.keys());
      this.#backlog.onChange(({ touched }) => this.changed(touched));
    }
    // An update that is under way may have begun before the caller's own change.
    await this.#updating;
    if (this.#touched.size > 0 || this.#grouping.hasDecisionsToApply) this.#updating ??= this.#update(this.#grouping);
    await this.#updating;
  }

  /** `ready` for whatever must not be held up. With too much left to group, it settles at once as false. */
  async readySoon(): Promise<boolean> {
    if (this.#isBusy) return false;
    if (!this.#grouping && this.#backlog.signals.all.size > MOST_WAITED_FOR) return false;
    const ready = this.ready().then(() => true);
    if (!this.#isKeptCurrent) return ready;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(resolve, 100, false);
      ready.finally(() => clearTimeout(timer)).then(resolve, reject);
    });
  }

  /** For a server: groups now, and from now on as signals come. Returns the function that stops it. */
  keepCurrent(): () => void {
    this.#isKeptCurrent = true;
    // The merged sets are found at one go, so that is done before anyone is waiting.
    this.#merges.worst(this.#whole);
    this.#catchUp();
    return () => {
      this.#isKeptCurrent = false;
    };
  }

  /** Call when these signals changed in a way that the backlog does not publish. */
  changed(subjects: Iterable<Subject>): void {
    if (!this.#grouping) return;
    for (const subject of subjects) {
      this.#touched.add(subject);
      const group = this.#groupOf(subject);
      if (group) this.#forget(group);
    }
    // The turn is left to whoever else has just heard of the change, such as its alert.
    if (this.#isKeptCurrent) setImmediate(() => this.#catchUp());
  }

  /** The theme that holds a signal. */
  of(view: View, subject: Subject): Theme | undefined {
    const group = this.#groupOf(subject);
    return group && this.#themeOf(view, group);
  }

  /** Of one or more signals, the one that was first reported. */
  oldestOf(subjects: readonly Subject[]): Subject {
    const place = (subject: Subject) => this.#grouping?.placement.positions.get(subject) ?? Infinity;
    return subjects.reduce((a, b) => (place(b) < place(a) ? b : a));
  }

  /** The themes that an id, or its first digits, can name. "t" before any signal's id names the theme that holds it. */
  withId(view: View, id: string): Theme[] {
    const digits = id.toLowerCase().replace(/^t/, "");
    const { anchors } = this.#merges.decided;
    const kept = [...anchors.values()].filter((anchor) => anchor.id.startsWith(digits));
    const groups = new Set(kept.map((anchor) => this.#keeperOf(anchor)));
    for (const { subject } of this.#backlog.signals.withId(digits)) {
      if (!kept.some((anchor) => anchor.id === subject.id && this.#keeperOf(anchor))) {
        groups.add(this.#groupOf(subject));
      }
    }
    groups.delete(undefined);
    const found = groups.size > 0 ? groups : new Set(this.#formerIds.groupsOf(digits, (one) => this.#groupOf(one)));
    return [...found].flatMap((group) => (group && this.#themeOf(view, group)) ?? []);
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
    const parts = chosen || !view.isWhole ? this.#byGroup(chosen ?? view.signals()) : undefined;
    for (const group of [...(parts?.keys() ?? this.#grouping?.placement.groups ?? [])]) {
      const theme = this.#themeOf(view, group);
      const part = chosen && parts?.get(group);
      if (theme)
        themes.push(
          part
            ? new Theme(
                theme,
                theme.all,
                theme.all.filter(({ subject }) => part.has(subject)),
              )
            : theme,
        );
      if (themes.length % 64 === 0 && pace.due()) await pace.rest();
    }
    return themes.filter(({ size }) => size > 0);
  }

  /** The themes with a signal that is open and not muted, in no order. */
  async open(view: View): Promise<Theme[]> {
    return (await this.all(view)).filter((theme) => theme.open && theme.all.some(isListed));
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
    if (view.isWhole && !this.#isBusy) this.#lastRecurring = this.#hottest.get();
    if (view.isWhole) return this.#lastRecurring;
    const themes = [...this.#byGroup(view.signals()).keys()].flatMap((group) => this.#themeOf(view, group) ?? []);
    return themes.filter(recurs).sort(hottestFirst).slice(0, HOTTEST);
  }

  /** The themes in view that are most like a text, best first, open or not. Only signals that are wanted are compared. */
  async nearest(
    view: View,
    text: string,
    {
      most,
      atLeast = LIKENESS.faint,
      isWanted,
    }: { most: number; atLeast?: number; isWanted?: (subject: Subject) => boolean },
  ): Promise<NearTheme[]> {
    const near = new Map<Group | undefined, NearTheme>();
    for (const { signal, score } of await this.similar(view, text, most * SIGNALS_PER_NEAR_THEME + 200, isWanted)) {
      const group = this.#groupOf(signal.subject);
      if (score < atLeast || near.size === most) break;
      const theme = near.has(group) ? undefined : this.of(view, signal.subject);
      if (theme) near.set(group, { theme, signal, score });
    }
    return [...near.values()];
  }

  /** The signals in view that are most like a text, best first. */
  async similar(
    view: View,
    text: string,
    most: number,
    isWanted: (subject: Subject) => boolean = () => true,
  ): Promise<{ signal: Signal; score: number }[]> {
    await this.ready();
    while (this.#updating) await this.#updating;
    const isInView = (subject: Subject) => isWanted(subject) && (view.isWhole || view.of([subject]).length > 0);
    return (this.#grouping as Grouping)
      .search(text, most, isInView)
      .flatMap(({ subject, score }) => view.of([subject]).map((signal) => ({ signal, score })));
  }

  async #update(grouping: Grouping): Promise<void> {
    const touched = this.#touched;
    this.#touched = new Set();
    try {
      const changed = await grouping.update(touched);
      for (const group of changed ?? []) this.#forget(group);
      if (changed) return await this.#formerIds.note(changed);
      this.#known.clear();
      this.#hottest.reset();
      await this.#formerIds.note(grouping.placement.groups);
      // A server makes the themes now, a few at a time, or the next `/friction` would make them all at once.
      const pace = startPace();
      for (const group of this.#isKeptCurrent ? grouping.placement.groups : []) {
        this.#themeOf(this.#whole, group);
        if (pace.due()) await pace.rest();
      }
    } finally {
      grouping.left = 0;
      this.#updating = undefined;
    }
  }

  get #isBusy(): boolean {
    return this.#isKeptCurrent && this.#touched.size + (this.#grouping?.left ?? 0) > FEW;
  }

  #groupOf(subject: Subject): Group | undefined {
    return this.#grouping?.placement.groupOf(subject);
  }

  #catchUp(): void {
    if (this.#isKeptCurrent) this.ready().catch((error) => this.#log.error(`Grouping failed: ${messageOf(error)}`));
  }

  #forget(group: Group): void {
    this.#known.delete(group);
    this.#hottest.changed(group);
  }

  #byGroup(signals: readonly Signal[]): Map<Group, Set<Subject>> {
    const parts = new Map<Group, Set<Subject>>();
    for (const { subject } of signals) {
      const group = this.#groupOf(subject);
      if (group) parts.set(group, (parts.get(group) ?? new Set<Subject>()).add(subject));
    }
    return parts;
  }

  #themeOf(view: View, group: Group): Theme | undefined {
    const known = view.isWhole ? this.#known.get(group) : undefined;
    if (known) return known;
    const signals = view.of(group);
    const theme = signals.length > 0 ? new Theme(this.#nameOf(group), signals) : undefined;
    if (theme && view.isWhole) this.#known.set(group, theme);
    return theme;
  }

  /** A theme has the id of its oldest signal until a decision fixes one. Of several ids it shows the first. */
  #nameOf(group: Group): ThemeName {
    const { anchorsOf } = this.#merges.decided;
    const near = anchorsOf.size > 0 ? new Set(group.flatMap(({ id }) => anchorsOf.get(id) ?? [])) : [];
    const own = [...near].filter((anchor) => this.#keeperOf(anchor) === group).sort((a, b) => a.seq - b.seq);
    const titles = own.flatMap(({ title }) => title ?? []).sort((a, b) => b.seq - a.seq);
    const digits = own[0]?.id ?? (group[0] as Subject).id;
    return { id: `t${this.#backlog.signals.shortId(digits)}`, wholeId: `t${digits}`, title: titles[0]?.title ?? "" };
  }

  #keeperOf({ signals }: Anchor): Group | undefined {
    for (const id of signals) {
      const signal = this.#backlog.signals.withFullId(id);
      if (signal) return this.#groupOf(signal.subject);
    }
    return undefined;
  }
}
