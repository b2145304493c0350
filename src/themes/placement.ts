import type { Occurrence, Signal, Subject } from "../backlog/signal.ts";
import type { Clusters } from "./clusters.ts";
import type { Merges } from "./merges.ts";

export interface Member {
  readonly subject: Subject;
  /** Its oldest entry, which gives it its place in line and its text. */
  readonly first: Occurrence;
  /** Signals with the same key are in one group, whatever the index says. */
  key: string | number | undefined;
  /** The version of the signal that `first` was chosen from, and how many entries it had then. */
  signal: Signal;
  entries: number;
}

/** The signals of one theme, oldest first. */
export type Group = Subject[];

/** What merges and decisions say of a signal. Other signals are named by position, and only earlier ones matter. */
interface Rule {
  /** One that it must be with. */
  mate: number | undefined;
  /** Those that were split from its theme. */
  lost: number[];
  isSplit: boolean;
  isAnchored: boolean;
}

/**
 * Which group each signal is in: the clusters of their texts, with keys and decisions laid over them. A signal's
 * position in the line is its number in the clusters. Choosing is done in numbers alone, so doing it again is quick.
 */
export class Placement {
  readonly groups = new Set<Group>();
  readonly line: Member[] = [];
  readonly positions = new Map<Subject, number>();
  readonly #groupAt: Group[] = [];
  readonly #rules: (Rule | undefined)[] = [];
  /** The position of the first signal with each key, and that for each position. */
  readonly #byKey = new Map<string | number, number>();
  readonly #firstWithKey: number[] = [];
  /** By the first position with a key, the first with that key that was not split. */
  readonly #keyHolders: number[] = [];
  /** A group goes by the position of its first signal, its founder. */
  readonly #founders: number[] = [];
  /** The groups that hold a signal of a decided theme, each with the position of the first such signal. */
  readonly #decided = new Map<number, number>();
  readonly #merges: Merges;
  readonly #clusters: Clusters;

  constructor(merges: Merges, clusters: Clusters) {
    [this.#merges, this.#clusters] = [merges, clusters];
  }

  groupOf(subject: Subject): Group | undefined {
    const position = this.positions.get(subject);
    return position === undefined ? undefined : this.#groupAt[position];
  }

  /** Takes in the latest decisions. They apply once `replace` has chosen again from the first signal. */
  readDecisions(): void {
    this.#rules.fill(undefined);
    for (const subject of this.#merges.concerned()) {
      const position = this.positions.get(subject);
      if (position !== undefined) this.#rules[position] = this.#ruleFor(subject, position);
    }
  }

  /**
   * Puts these members in place of all from a position on, and chooses again for those before them from `again` on.
   * Returns the groups that changed, among them any that are now empty.
   */
  replace(from: number, members: readonly Member[], again = from): Group[] {
    const start = Math.min(from, again);
    while (this.line.length > from) this.#takeBack();
    for (const member of members) this.#lineUp(member);

    const founders = this.#founders;
    const before = founders.splice(start);
    for (const [founder, position] of this.#decided) if (position >= start) this.#decided.delete(founder);
    const changed = new Set(before.slice(from - start));
    for (let position = start; position < this.line.length; position++) {
      const [founder, old] = [this.#choose(position), before[position - start]];
      founders.push(founder);
      if (position >= from || founder !== old) changed.add(founder).add(old ?? founder);
    }

    const groups = new Set<Group>();
    for (let at = before.length - 1; at >= 0; at--)
      if (changed.has(before[at] as number)) groups.add(this.#leave(start + at));
    for (let position = start; position < founders.length; position++) {
      if (changed.has(founders[position] as number)) groups.add(this.#enter(position));
    }
    this.#groupAt.length = founders.length;
    return [...groups];
  }

  #lineUp(member: Member): void {
    const { subject, key } = member;
    const position = this.line.push(member) - 1;
    this.positions.set(subject, position);
    if (key !== undefined && !this.#byKey.has(key)) this.#byKey.set(key, position);
    this.#firstWithKey.push(key === undefined ? position : (this.#byKey.get(key) as number));
    this.#keyHolders[position] = -1;
    this.#rules.push(this.#ruleFor(subject, position));
  }

  #takeBack(): void {
    const { subject, key } = this.line.pop() as Member;
    const [position, first] = [this.line.length, this.#firstWithKey.pop() as number];
    if (this.#keyHolders[first] === position) this.#keyHolders[first] = -1;
    if (key !== undefined && first === position) this.#byKey.delete(key);
    this.#rules.pop();
    this.positions.delete(subject);
  }

  #ruleFor(subject: Subject, position: number): Rule | undefined {
    const { mates, lost, isSplit, isAnchored } = this.#merges.decidedAbout(subject);
    const isEarlier = (other: Subject) => (this.positions.get(other) ?? position) < position;
    const mate = mates.find(isEarlier);
    if (!mate && lost.length === 0 && !isSplit && !isAnchored) return undefined;
    const positionOf = (other: Subject) => this.positions.get(other) as number;
    return { mate: mate && positionOf(mate), lost: lost.filter(isEarlier).map(positionOf), isSplit, isAnchored };
  }

  /**
   * The founder for the next signal. It goes with those that a decision put it with, or else with its key, or else with
   * the nearest of its cluster. Clusters change with growth and trims, which neither divides a decided theme nor joins two.
   */
  #choose(position: number): number {
    const [rule, first] = [this.#rules[position], this.#firstWithKey[position] as number];
    if (first === position) this.#keyHolders[first] = -1;
    if (this.#keyHolders[first] === -1 && !rule?.isSplit) this.#keyHolders[first] = position;
    const holder = this.#keyHolders[first] as number;
    let guide = rule?.mate;
    if (guide === undefined && !rule?.isSplit)
      guide = holder < position ? holder : this.#nearestAllowed(position, rule);
    let founder = guide === undefined ? position : (this.#founders[guide] as number);
    if (!rule?.isAnchored) return founder;
    if (rule.mate === undefined && this.#decided.has(founder)) founder = position;
    if (!this.#decided.has(founder)) this.#decided.set(founder, position);
    return founder;
  }

  #nearestAllowed(position: number, rule: Rule | undefined): number | undefined {
    const barred = rule?.lost.map((other) => this.#founders[other]);
    return this.#clusters.nearestMate(position, barred && ((other) => !barred.includes(this.#founders[other])));
  }

  /** Takes a signal out of the group that it is the last of. */
  #leave(position: number): Group {
    const group = this.#groupAt[position] as Group;
    group.pop();
    if (group.length === 0) this.groups.delete(group);
    return group;
  }

  #enter(position: number): Group {
    const { subject } = this.line[position] as Member;
    const founder = this.#founders[position] as number;
    const group = founder === position ? [subject] : (this.#groupAt[founder] as Group);
    if (founder === position) this.groups.add(group);
    else group.push(subject);
    this.#groupAt[position] = group;
    return group;
  }
}
