import type { Occurrence, Subject } from "../backlog/signal.ts";
import { compareAge } from "../backlog/tally.ts";
import type { View } from "../backlog/view.ts";
import { hashText } from "../ledger/hash.ts";
import { pacedBatches, startPace } from "../pace.ts";
import type { Cache } from "../state/cache.ts";
import { maskedStart } from "../text/secrets.ts";
import { allTermsOf, LONGEST_TEXT, wordingOf } from "../text/terms.ts";
import { NO_TIME } from "../text/time.ts";
import type { Merges } from "./merges.ts";
import { patternOf } from "./pattern.ts";
import { type Group, type Member, Placement } from "./placement.ts";
import { wholeReport } from "./report.ts";
import { FEWEST_SAVED, loadIndex, saveIndex } from "./saved-index.ts";
import { TextIndex } from "./text-index.ts";

const READ_BATCH = 200;
/** Up to this many signals are placed again at one go. */
const AT_ONE_GO = 1000;

/** An undated entry was most likely just written. */
const byAge = (a: Occurrence, b: Occurrence) =>
  Number(a.time === NO_TIME) - Number(b.time === NO_TIME) || compareAge(a, b);

const isCaptured = ({ first }: Member) => first.origin.source === "auto";

/** A captured entry's summary is a template, so its words say nothing about which others are like it. */
function fieldsOf({ subject: { kind, summary }, first: { origin } }: Member): string {
  return origin.suggest ? `use ${origin.suggest}` : `${kind} ${origin.tool} ${patternOf(summary) ?? summary}`;
}

/**
 * Takes the signals oldest first. Each costs one look-up and can rearrange only the small groups nearest to it, and
 * every process that has the same signals has the same groups. A signal that comes or goes out of turn has those after
 * it placed again.
 */
export class Grouping {
  placement: Placement;
  /** How many signals an update that is under way has yet to look up or place. */
  left = 0;
  readonly #view: View;
  readonly #merges: Merges;
  readonly #index = new TextIndex();
  readonly #cache: Cache | undefined;
  #mergesVersion = 0;

  constructor(view: View, merges: Merges, cache?: Cache) {
    [this.#view, this.#merges, this.#cache] = [view, merges, cache];
    this.placement = new Placement(merges, this.#index.clusters);
  }

  get hasDecisionsToApply(): boolean {
    return this.#mergesVersion !== this.#merges.version;
  }

  /** The signals most like a text, best first. Don't call it during an `update`. */
  search(text: string, most: number, isWanted: (subject: Subject) => boolean): { subject: Subject; score: number }[] {
    const subjectAt = (position: number) => (this.placement.line[position] as Member).subject;
    return this.#index
      .search(allTermsOf(text), most, (position) => isWanted(subjectAt(position)))
      .map(({ text, score }) => ({ subject: subjectAt(text), score: Math.min(1, score) }));
  }

  /**
   * Takes in these signals and the latest decisions. The groups stay as they were until its very last step. Returns
   * those that changed, or undefined if they are all new.
   */
  async update(touched: ReadonlySet<Subject>): Promise<Group[] | undefined> {
    this.left = touched.size;
    const pace = startPace();
    const { line, positions } = this.placement;
    const [arrived, gone] = [[] as Member[], new Set<Member>()];
    let from = line.length;
    for (const subject of touched) {
      const position = positions.get(subject) ?? line.length;
      const [old, member] = [line[position], this.#memberFor(subject, line[position])];
      if (pace.due()) await pace.rest();
      if (member === old) continue;
      if (member) arrived.push(member);
      if (old) gone.add(old);
      from = Math.min(from, position);
    }
    const inOrder = (a: Member, b: Member) => byAge(a.first, b.first);
    const [oldest] = arrived.sort(inOrder);
    while (oldest && from > 0 && inOrder(line[from - 1] as Member, oldest) > 0) from--;
    const tail = line
      .slice(from)
      .filter((member) => !gone.has(member))
      .concat(arrived)
      .sort(inOrder);

    this.#index.truncate(from);
    const cache = line.length === 0 && tail.length >= FEWEST_SAVED ? this.#cache : undefined;
    if (cache) await this.#readWith(cache, tail);
    else await this.#eachDetail(tail, (member, detail) => this.#read(member, detail));

    const { hasDecisionsToApply } = this;
    this.#mergesVersion = this.#merges.version;
    const firstMoved = this.#index.clusters.takeFirstMoved();
    if (line.length - from + tail.length <= AT_ONE_GO) {
      if (hasDecisionsToApply) this.placement.readDecisions();
      return this.placement.replace(from, tail, hasDecisionsToApply ? 0 : firstMoved);
    }
    const placement = new Placement(this.#merges, this.#index.clusters);
    this.left = from + tail.length;
    for await (const batch of pacedBatches(line.slice(0, from).concat(tail)))
      placement.replace(placement.line.length, batch);
    this.placement = placement;
    return undefined;
  }

  /** The member that it is already, a new one if its oldest entry is another, or none if it has gone. */
  #memberFor(subject: Subject, old: Member | undefined): Member | undefined {
    const signal = this.#view.backlog.signals.all.get(subject);
    if (!signal) return undefined;
    const { entries } = signal;
    const unseen = old?.signal === signal ? [old.first, ...entries.slice(old.entries)] : entries;
    const first = unseen.reduce((a, b) => (byAge(a, b) <= 0 ? a : b));
    const isSame = old?.first.key === first.key && old.first.origin.ledger === first.origin.ledger;
    if (isSame) return Object.assign(old, { signal, entries: entries.length });
    return { subject, first, key: undefined, signal, entries: entries.length };
  }

  /** Fills the empty index, taking from the cache as many texts as it has in the same order, and saves any others. */
  async #readWith(cache: Cache, members: readonly Member[]): Promise<void> {
    const name = this.#view.backlog.ledgers.map(({ location }) => location).join("\n");
    const saved = await loadIndex(cache, name);
    const fingerprints = new Float64Array(members.length);
    let [at, known] = [0, 0];
    await this.#eachDetail(members, (member, detail) => {
      const { summary } = member.subject;
      fingerprints[at] = hashText(`${isCaptured(member)} ${summary.length} ${summary}${detail}`);
      if (known === at && saved && saved.fingerprints[at] === fingerprints[at]) {
        const wording = saved.wordings[known++];
        member.key = isCaptured(member) ? fieldsOf(member) : Number.isNaN(wording) ? undefined : wording;
      } else {
        if (known === at && saved) this.#index.restore(saved.columns, known);
        this.#read(member, detail);
      }
      at++;
    });
    if (saved && known === at) return this.#index.restore(saved.columns, known);
    const wordings = Float64Array.from(members, ({ key }) => (typeof key === "number" ? key : Number.NaN));
    await saveIndex(cache, name, { fingerprints, wordings, columns: this.#index.columns });
  }

  async #eachDetail(members: readonly Member[], visit: (member: Member, detail: string) => void): Promise<void> {
    const pace = startPace();
    for (let start = 0; start < members.length; start += READ_BATCH) {
      this.left = members.length - start;
      const batch = members.slice(start, start + READ_BATCH);
      // A ledger that can't be read is reported by its store, and its signals are grouped by their summaries.
      const details = await this.#view.details(batch.map(({ first }) => first)).catch(() => []);
      for (const [at, member] of batch.entries()) {
        visit(member, details[at] ?? "");
        if (pace.due()) await pace.rest();
      }
    }
  }

  #read(member: Member, detail: string): void {
    const terms = allTermsOf(wholeReport(member.subject.summary, maskedStart(detail, LONGEST_TEXT)));
    member.key = isCaptured(member) ? fieldsOf(member) : wordingOf(terms);
    this.#index.add(terms, !isCaptured(member));
  }
}
