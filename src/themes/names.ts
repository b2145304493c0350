import type { Backlog } from "../backlog/backlog.ts";
import type { Subject } from "../backlog/signal.ts";
import type { Fold, History } from "../history/history.ts";
import { RESOLVES } from "../history/resolves.ts";
import { type Anchor, DECIDED, type Decided } from "./decided.ts";
import type { FormerIds } from "./former-ids.ts";
import type { Group } from "./placement.ts";
import type { ThemeName, ThemePast } from "./theme.ts";

/** The issue of each signal that we filed, by its id. */
const LINKS: Fold<Map<string, string>, "link"> = {
  kinds: ["link"],
  start: () => new Map(),
  step(links, { signals, url }) {
    for (const id of signals) links.set(id, url);
  },
};

const latestTitle = (anchors: readonly Anchor[]) =>
  anchors.flatMap(({ title }) => title ?? []).sort((a, b) => b.seq - a.seq)[0]?.title;

/** What a theme has that outlasts any one of its signals: its id, its title, its resolve and its issue. */
export class Names {
  readonly #backlog: Backlog;
  readonly #history: History;
  readonly #formerIds: FormerIds;
  readonly #groupOf: (subject: Subject) => Group | undefined;
  /** The groups that have had anything from the history, since the last look at it. */
  #decidedGroups = new Set<Group>();
  #seen: { decided: Decided; count: number } | undefined;

  constructor(
    backlog: Backlog,
    history: History,
    formerIds: FormerIds,
    groupOf: (subject: Subject) => Group | undefined,
  ) {
    [this.#backlog, this.#history, this.#formerIds, this.#groupOf] = [backlog, history, formerIds, groupOf];
  }

  /** A theme has the id of its oldest signal until a decision fixes one. Of several ids it shows the first. */
  of(group: Group): ThemeName {
    const { anchorsOf } = this.#history.fold(DECIDED);
    const former = this.#formerIds.of(group);
    const ids = anchorsOf.size > 0 ? group.map(({ id }) => id).concat(former) : [];
    const near = new Set(ids.flatMap((id) => anchorsOf.get(id) ?? []));
    const own = [...near].filter((anchor) => this.#keeperOf(anchor) === group).sort((a, b) => a.seq - b.seq);
    // What is left of a trimmed theme may drift into another, which must not lose its own id and title to it.
    const present = own.filter(({ signals, isJoined }) => isJoined || [...signals].some((id) => this.#subject(id)));
    const digits = (present[0] ?? own[0])?.id ?? (group[0] as Subject).id;
    const gone = former.concat(own.flatMap(({ signals }) => [...signals].filter((id) => !this.#subject(id))));
    if (own.length + gone.length > 0) this.#decidedGroups.add(group);
    return {
      id: `t${this.#backlog.signals.shortId(digits)}`,
      wholeId: `t${digits}`,
      title: latestTitle(present) ?? latestTitle(own) ?? "",
      past: gone.length > 0 ? this.#pastOf(gone) : undefined,
    };
  }

  /** The groups that an id, or its first digits, can name. "t" before any signal's id names the group that holds it. */
  groupsWithId(id: string): Group[] {
    const digits = id.toLowerCase().replace(/^t/, "");
    const kept = [...this.#history.fold(DECIDED).anchors.values()].filter((anchor) => anchor.id.startsWith(digits));
    const groups = kept.map((anchor) => this.#keeperOf(anchor));
    for (const { subject } of this.#backlog.signals.withId(digits)) {
      if (!kept.some((anchor) => anchor.id === subject.id && this.#keeperOf(anchor))) {
        groups.push(this.#groupOf(subject));
      }
    }
    const found = groups.some(Boolean) ? groups : this.#formerIds.successors(digits).map(this.#groupOf);
    return [...new Set(found)].filter((group) => group !== undefined);
  }

  /** Takes in groups that have changed, and returns those whose names may have changed. */
  async update(changed: Iterable<Group>, hasLostSignals: boolean): Promise<Group[]> {
    const hasMoved = await this.#formerIds.note(changed, hasLostSignals, this.#groupOf, (id) => this.#isDecided(id));
    // An undo of any kind makes a new fold.
    const decided = this.#history.fold(DECIDED);
    if (!hasMoved && this.#seen?.decided === decided && this.#seen.count === decided.count) return [];
    this.#seen = { decided, count: decided.count };
    const heirs = hasMoved ? this.#formerIds.successors("").map(this.#groupOf) : [];
    const keepers = Array.from(decided.anchors.values(), (anchor) => this.#keeperOf(anchor));
    const outdated = [...this.#decidedGroups, ...heirs, ...keepers].filter((group) => group !== undefined);
    this.#decidedGroups = new Set();
    return outdated;
  }

  #isDecided(id: string): boolean {
    const { resolves, issueUrl } = this.#pastOf([id]);
    return resolves.length > 0 || issueUrl !== "" || this.#history.fold(DECIDED).anchorsOf.has(id);
  }

  #pastOf(gone: readonly string[]): ThemePast {
    const [resolves, links] = [this.#history.fold(RESOLVES), this.#history.fold(LINKS)];
    return {
      resolves: gone.flatMap((id) => resolves.get(id) ?? []),
      issueUrl: gone.map((id) => links.get(id)).findLast(Boolean) ?? "",
    };
  }

  /** Once all the signals that a decision named are gone, it passes to those that joined them since. */
  #keeperOf({ signals }: Anchor): Group | undefined {
    const ids = [...signals];
    const [keeper] = [...ids.map((id) => this.#subject(id)), ...ids.map((id) => this.#formerIds.successor(id))].filter(
      (subject) => subject !== undefined,
    );
    return keeper && this.#groupOf(keeper);
  }

  #subject(id: string): Subject | undefined {
    return this.#backlog.signals.withFullId(id)?.subject;
  }
}
