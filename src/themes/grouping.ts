import type { Occurrence, Signal, Subject } from "../backlog/signal.ts";
import { compareAge } from "../backlog/tally.ts";
import type { View } from "../backlog/view.ts";
import { startPace } from "../pace.ts";
import { maskedStart } from "../text/secrets.ts";
import { LONGEST_TEXT, termsOf, wordingOf } from "../text/terms.ts";
import { NO_TIME } from "../text/time.ts";
import type { Merges } from "./merges.ts";
import { patternOf } from "./pattern.ts";
import { wholeReport } from "./report.ts";
import { NEIGHBOURS, TextIndex } from "./text-index.ts";

/** How like a group a signal must be to join it. */
const JOINS_AT = 0.45;
/** A group's likeness is summed and divided by this power of its size: a problem with more reports has more wordings. */
const SIZE_POWER = 0.85;
const READ_BATCH = 200;

/** The signals of one theme, oldest first. */
export type Group = Member[];

export interface Member {
  readonly subject: Subject;
  /** Its oldest entry, which gives it its place in line and its text. */
  readonly first: Occurrence;
  /** Its place in line, and in the index. */
  position: number;
  /** Signals with the same key are in one group, whatever the index says. */
  key: string | number | undefined;
  group: Group | undefined;
  /** How many entries of which version of the signal `first` was chosen from. */
  seen: { signal: Signal; entries: number };
}

/** An undated entry was most likely just written. */
const byAge = (a: Occurrence, b: Occurrence) =>
  Number(a.time === NO_TIME) - Number(b.time === NO_TIME) || compareAge(a, b);

const isCaptured = ({ first }: Member) => first.origin.source === "auto";

/** A captured entry's summary is a template, so its words say nothing about which others are like it. */
function fieldsOf({ subject: { kind, summary }, first: { origin } }: Member): string {
  return origin.suggest ? `use ${origin.suggest}` : `${kind} ${origin.tool} ${patternOf(summary) ?? summary}`;
}

/**
 * Takes the signals oldest first, and puts each in the earlier group that it is most like, or in a new one. So a new
 * signal costs one look-up and moves no other, and every process that has the same signals has the same groups. A
 * signal that comes or goes out of turn has those after it placed again.
 */
export class Grouping {
  readonly groups = new Set<Group>();
  readonly #view: View;
  readonly #merges: Merges;
  readonly #index = new TextIndex();
  readonly #line: Member[] = [];
  readonly #members = new Map<Subject, Member>();
  readonly #byKey = new Map<string | number, Member>();
  #mergesVersion = 0;

  constructor(view: View, merges: Merges) {
    [this.#view, this.#merges] = [view, merges];
  }

  groupOf(subject: Subject): Group | undefined {
    return this.#members.get(subject)?.group;
  }

  positionOf(subject: Subject): number | undefined {
    return this.#members.get(subject)?.position;
  }

  get hasDecisionsToApply(): boolean {
    return this.#mergesVersion !== this.#merges.version;
  }

  /** The signals most like a text, best first. Don't call it during an `update`. */
  search(text: string, most: number, isWanted: (subject: Subject) => boolean): { subject: Subject; score: number }[] {
    const subjectAt = (position: number) => (this.#line[position] as Member).subject;
    return this.#index
      .search(termsOf(text), most, (position) => isWanted(subjectAt(position)))
      .map(({ text, score }) => ({ subject: subjectAt(text), score: Math.min(1, score) }));
  }

  /** Takes in these signals and the latest decisions. The groups stay as they were until its very last step. */
  async update(
    touched: Iterable<Subject>,
    onChange: (group: Group) => void,
    onTurn: (left: number) => void,
  ): Promise<void> {
    const pace = startPace();
    const line = this.#line;
    const [arrived, left] = [[] as Member[], new Set<Member>()];
    let from = line.length;
    for (const subject of touched) {
      const [old, member] = [this.#members.get(subject), this.#memberFor(subject)];
      if (member && member !== old) arrived.push(member);
      if (old && member !== old) from = Math.min(from, old.position);
      if (old && member !== old) left.add(old);
      if (pace.due()) await pace.rest();
    }
    const inOrder = (a: Member, b: Member) => byAge(a.first, b.first);
    const [oldest] = arrived.sort(inOrder);
    while (oldest && from > 0 && inOrder(line[from - 1] as Member, oldest) > 0) from--;
    const tail = line
      .slice(from)
      .filter((member) => !left.has(member))
      .concat(arrived)
      .sort(inOrder);

    this.#index.truncate(from);
    for (let start = 0; start < tail.length; start += READ_BATCH) {
      onTurn(tail.length - start);
      const batch = tail.slice(start, start + READ_BATCH);
      const details = await this.#detailsOf(batch);
      for (const member of batch) {
        this.#read(member, details.get(member.subject) ?? "");
        if (pace.due()) await pace.rest();
      }
    }

    // Neighbours depend only on texts, so a decision costs no new look-ups.
    const kept = this.hasDecisionsToApply ? 0 : from;
    const toPlace = line.slice(kept, from).concat(tail);
    this.#mergesVersion = this.#merges.version;
    while (line.length > kept) onChange(this.#takeBack());
    for (const member of toPlace) onChange(this.#place(member));
  }

  /** The member that it is already, a new one if its oldest entry is another, or none if it has gone. */
  #memberFor(subject: Subject): Member | undefined {
    const [signal] = this.#view.of([subject]);
    if (!signal) return undefined;
    const old = this.#members.get(subject);
    const unseen =
      old?.seen.signal === signal ? [old.first, ...signal.entries.slice(old.seen.entries)] : signal.entries;
    const first = unseen.reduce((a, b) => (byAge(a, b) <= 0 ? a : b));
    const seen = { signal, entries: signal.entries.length };
    const isSame = old?.first.key === first.key && old.first.origin.ledger === first.origin.ledger;
    return isSame
      ? Object.assign(old, { seen })
      : { subject, first, position: -1, key: undefined, group: undefined, seen };
  }

  /** A ledger that can't be read is reported by its store, and its signals are grouped by their summaries. */
  async #detailsOf(members: readonly Member[]): Promise<Map<Subject, string>> {
    const details = new Map<Subject, string>();
    const unread: Occurrence[] = [];
    for (const { subject, first } of members) {
      if (subject.latest?.of === first) details.set(subject, subject.latest.detail);
      else unread.push(first);
    }
    for (const { occurrence, entry } of await this.#view.read(unread).catch(() => [])) {
      details.set(occurrence.subject, entry.detail);
    }
    return details;
  }

  #read(member: Member, detail: string): void {
    const terms = termsOf(wholeReport(member.subject.summary, maskedStart(detail, LONGEST_TEXT)));
    member.key = isCaptured(member) ? fieldsOf(member) : wordingOf(terms);
    this.#index.add(terms, !isCaptured(member));
  }

  #place(member: Member): Group {
    const { subject, key } = member;
    member.position = this.#line.length;
    const merged = this.#merges.setOf(subject).find((other) => this.#members.has(other));
    const isSplit = this.#merges.decided.splits.has(subject.id);
    const group = (merged ? this.groupOf(merged) : isSplit ? undefined : this.#likeliestGroup(member)) ?? [];
    if (key !== undefined && !isSplit && !this.#byKey.has(key)) this.#byKey.set(key, member);
    if (group.push(member) === 1) this.groups.add(group);
    member.group = group;
    this.#line.push(member);
    this.#members.set(subject, member);
    return group;
  }

  #takeBack(): Group {
    const member = this.#line.pop() as Member;
    const group = member.group as Group;
    group.pop();
    if (group.length === 0) this.groups.delete(group);
    if (member.key !== undefined && this.#byKey.get(member.key) === member) this.#byKey.delete(member.key);
    this.#members.delete(member.subject);
    return group;
  }

  #likeliestGroup({ subject, key, position }: Member): Group | undefined {
    const same = key === undefined ? undefined : this.#byKey.get(key);
    if (same) return same.group;
    const sums = new Map<Group | undefined, number>();
    this.#index.eachNeighbour(position, (other, likeness) => {
      const { group } = this.#line[other] as Member;
      sums.set(group, (sums.get(group) ?? 0) + likeness);
    });
    for (const id of this.#merges.decided.lost.get(subject.id) ?? []) {
      const split = this.#view.backlog.signals.withFullId(id);
      if (split) sums.delete(this.groupOf(split.subject));
    }
    let best: Group | undefined;
    let bar = JOINS_AT;
    for (const [group, sum] of sums) {
      const likeness = sum < bar ? 0 : sum / Math.min((group as Group).length, NEIGHBOURS) ** SIZE_POWER;
      if (likeness > bar) [best, bar] = [group, likeness];
    }
    return best;
  }
}
