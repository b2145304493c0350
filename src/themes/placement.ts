import type { Occurrence, Signal, Subject } from "../backlog/signal.ts";
import { startPace } from "../pace.ts";
import type { DecidedAbout, Merges } from "./merges.ts";
import { Spread } from "./spread.ts";
import { NEIGHBOURS, type TextIndex } from "./text-index.ts";

/** How like a group a signal must be to join it. */
const JOINS_AT = 0.45;
/** The more signals there are, the more are alike by chance. */
const RISE = { from: 500, perDoubling: 0.03 };
/** A group's likeness is summed and divided by this power of its size: a problem with more reports has more wordings. */
const SIZE_POWER = 0.85;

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

/** Where each signal went, by position and in numbers alone, so that choosing for all of them again is quick. */
class Choices {
  /** A group goes by the position of its first signal, its founder. */
  readonly founders: number[] = [];
  /** By founder. */
  readonly sizes: number[] = [];
  /** By the first position with a key, the first with that key that was not split. */
  readonly keyHolders: number[] = [];
  /** The groups that hold a signal of a decided theme, each with the position of the first such signal. */
  readonly decided = new Map<number, number>();
}

/** Which group each signal is in. A signal's place in the line is its number in the index. */
export class Placement {
  readonly groups = new Set<Group>();
  readonly line: Member[] = [];
  readonly positions = new Map<Subject, number>();
  readonly #groupAt: Group[] = [];
  /** The position of the first signal with each key, and that for each position. */
  readonly #byKey = new Map<string | number, number>();
  readonly #firstWithKey: number[] = [];
  #choices = new Choices();
  #sums = new Spread(0);
  readonly #merges: Merges;
  readonly #index: TextIndex;

  constructor(merges: Merges, index: TextIndex) {
    [this.#merges, this.#index] = [merges, index];
  }

  groupOf(subject: Subject): Group | undefined {
    const position = this.positions.get(subject);
    return position === undefined ? undefined : this.#groupAt[position];
  }

  /** Puts the next signal in line in a group. */
  place(member: Member): Group {
    const { subject, key } = member;
    const position = this.line.push(member) - 1;
    this.positions.set(subject, position);
    if (key !== undefined && !this.#byKey.has(key)) this.#byKey.set(key, position);
    this.#firstWithKey.push(key === undefined ? position : (this.#byKey.get(key) as number));
    this.#chooseNext(this.#choices, this.#merges.decidedAbout(subject));
    return this.#enter(position);
  }

  /** Undoes the last `place`. */
  takeBack(): Group {
    const { subject, key } = this.line.pop() as Member;
    const position = this.line.length;
    const { founders, sizes, keyHolders, decided } = this.#choices;
    const [founder, first] = [founders.pop() as number, this.#firstWithKey.pop() as number];
    (sizes[founder] as number)--;
    if (decided.get(founder) === position) decided.delete(founder);
    if (keyHolders[first] === position) keyHolders[first] = -1;
    if (key !== undefined && first === position) this.#byKey.delete(key);
    const group = this.#groupAt.pop() as Group;
    group.pop();
    if (group.length === 0) this.groups.delete(group);
    this.positions.delete(subject);
    return group;
  }

  /** Applies the latest decisions. A group that changes is emptied and replaced; both are returned. */
  async placeAgain(): Promise<Group[]> {
    const pace = startPace();
    const concerned = new Map(this.#merges.concerned().map((subject) => [this.positions.get(subject), subject]));
    const [before, choices] = [this.#choices.founders, new Choices()];
    const changed = new Set<number>();
    for (let position = 0; position < before.length; position++) {
      const subject = concerned.get(position);
      const founder = this.#chooseNext(choices, subject && this.#merges.decidedAbout(subject));
      if (founder !== before[position]) changed.add(founder).add(before[position] as number);
      if (position % 256 === 0 && pace.due()) await pace.rest();
    }
    this.#choices = choices;
    const groups = new Set<Group>();
    for (let position = 0; position < before.length; position++) {
      if (!changed.has(choices.founders[position] as number)) continue;
      const old = this.#groupAt[position] as Group;
      old.length = 0;
      this.groups.delete(old);
      groups.add(old).add(this.#enter(position));
    }
    return [...groups];
  }

  #enter(position: number): Group {
    const { subject } = this.line[position] as Member;
    const founder = this.#choices.founders[position] as number;
    const group = founder === position ? [subject] : (this.#groupAt[founder] as Group);
    if (founder === position) this.groups.add(group);
    else group.push(subject);
    this.#groupAt[position] = group;
    return group;
  }

  /**
   * A signal goes with those that a decision put it with, or else with its key, or else in the group that it is most like,
   * or a new one. A trim changes what is alike, but neither divides a decided theme nor joins two.
   */
  #chooseNext(choices: Choices, about: DecidedAbout | undefined): number {
    const { founders, sizes, keyHolders, decided } = choices;
    const position = founders.length;
    const first = this.#firstWithKey[position] as number;
    const founderOf = (subject: Subject) => founders[this.positions.get(subject) ?? position];
    const mate = about?.mates.find((other) => founderOf(other) !== undefined);
    [sizes[position], keyHolders[position]] = [0, -1];
    let founder = position;
    if (mate) founder = founderOf(mate) as number;
    else if (!about?.isSplit) {
      const [holder, barred] = [keyHolders[first] as number, about?.lost.map(founderOf)];
      founder = holder >= 0 ? (founders[holder] as number) : this.#likeliest(choices, barred);
      if (about?.isAnchored && decided.has(founder)) founder = position;
    }
    if (!about?.isSplit && keyHolders[first] === -1) keyHolders[first] = position;
    if (about?.isAnchored && !decided.has(founder)) decided.set(founder, position);
    (sizes[founder] as number)++;
    founders.push(founder);
    return founder;
  }

  /** The founder of the group that the next signal is most like, or its own position if it is like none. */
  #likeliest({ founders, sizes }: Choices, barred: (number | undefined)[] | undefined): number {
    const position = founders.length;
    if (this.#sums.weights.length <= position) this.#sums = new Spread(2 * position + 2);
    const sums = this.#sums;
    sums.clear();
    this.#index.eachNeighbour(position, (other, likeness) => sums.add(founders[other] as number, likeness));
    let best = position;
    let bar = JOINS_AT + RISE.perDoubling * Math.log2(Math.max(1, position / RISE.from));
    for (let at = 0; at < sums.count; at++) {
      const founder = sums.filled[at] as number;
      const sum = sums.weights[founder] as number;
      const likeness = sum < bar ? 0 : sum / Math.min(sizes[founder] as number, NEIGHBOURS) ** SIZE_POWER;
      if (likeness > bar && !barred?.includes(founder)) [best, bar] = [founder, likeness];
    }
    return best;
  }
}
