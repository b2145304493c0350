import type { Backlog } from "../backlog/backlog.ts";
import type { Occurrence, Signal, Subject } from "../backlog/signal.ts";
import type { Merges } from "./merges.ts";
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

/** Which group each signal is in. A signal's place in the line is its number in the index. */
export class Placement {
  readonly groups = new Set<Group>();
  readonly line: Member[] = [];
  readonly positions = new Map<Subject, number>();
  readonly #groupAt: Group[] = [];
  /** The position of the first signal with each key. */
  readonly #byKey = new Map<string | number, number>();
  readonly #backlog: Backlog;
  readonly #merges: Merges;
  readonly #index: TextIndex;

  constructor(backlog: Backlog, merges: Merges, index: TextIndex) {
    [this.#backlog, this.#merges, this.#index] = [backlog, merges, index];
  }

  groupOf(subject: Subject): Group | undefined {
    const position = this.positions.get(subject);
    return position === undefined ? undefined : this.#groupAt[position];
  }

  /** Puts the next signal in line with those it is merged with, or else in the group that it is most like, or a new one. */
  place(member: Member): Group {
    const { subject, key } = member;
    const position = this.line.length;
    const merged = this.#merges.setOf(subject).find((other) => this.positions.has(other));
    const isSplit = this.#merges.decided.splits.has(subject.id);
    const found = merged ? this.groupOf(merged) : isSplit ? undefined : this.#likeliestGroup(member, position);
    found?.push(subject);
    const group = found ?? [subject];
    if (key !== undefined && !isSplit && !this.#byKey.has(key)) this.#byKey.set(key, position);
    this.groups.add(group);
    this.#groupAt.push(group);
    this.line.push(member);
    this.positions.set(subject, position);
    return group;
  }

  /** Undoes the last `place`. */
  takeBack(): Group {
    const { subject, key } = this.line.pop() as Member;
    const group = this.#groupAt.pop() as Group;
    group.pop();
    if (group.length === 0) this.groups.delete(group);
    if (key !== undefined && this.#byKey.get(key) === this.line.length) this.#byKey.delete(key);
    this.positions.delete(subject);
    return group;
  }

  #likeliestGroup({ subject, key }: Member, position: number): Group | undefined {
    const same = key === undefined ? undefined : this.#byKey.get(key);
    if (same !== undefined) return this.#groupAt[same];
    const sums = new Map<Group, number>();
    this.#index.eachNeighbour(position, (other, likeness) => {
      const group = this.#groupAt[other] as Group;
      sums.set(group, (sums.get(group) ?? 0) + likeness);
    });
    for (const id of this.#merges.decided.lost.get(subject.id) ?? []) {
      const split = this.#backlog.signals.withFullId(id);
      const barred = split && this.groupOf(split.subject);
      if (barred) sums.delete(barred);
    }
    let best: Group | undefined;
    let bar = JOINS_AT + RISE.perDoubling * Math.log2(Math.max(1, position / RISE.from));
    sums.forEach((sum, group) => {
      const likeness = sum < bar ? 0 : sum / Math.min(group.length, NEIGHBOURS) ** SIZE_POWER;
      if (likeness > bar) [best, bar] = [group, likeness];
    });
    return best;
  }
}
