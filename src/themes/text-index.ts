import type { Term } from "../text/terms.ts";
import { grown, Spread } from "./spread.ts";
import { type Match, type VectorColumns, Vectors } from "./vectors.ts";

/** How many earlier texts a new one is compared with. */
export const NEIGHBOURS = 24;
const REACH = { adding: 32, searching: 2000 };
/** The cosine above which a text is taken to repeat its nearest neighbour. */
const REPEATS = 0.2;
/** A text borrows from this many neighbours, each by as much as their cosine is above chance. */
const LENDERS = 10;
const CHANCE = 0.1;
/** One word is half of "slow build" and yet says little, so a text is measured as if it had at least this many. */
const FEWEST_WORDS = 3.5;

/** All that an index holds. */
export interface IndexColumns {
  vectors: VectorColumns;
  isCompared: boolean[];
  neighbours: Int32Array<ArrayBuffer>;
  likeness: Float32Array<ArrayBuffer>;
  shares: Float32Array<ArrayBuffer>;
  lengths: number[];
}

/**
 * Finds the earlier texts that each new one is like. Two reports of one problem may share few words and yet both be like
 * a third, so each text borrows the words of its nearest neighbours before it is compared.
 */
export class TextIndex {
  readonly #vectors = new Vectors();
  #isCompared: boolean[] = [];
  /** `NEIGHBOURS` places for each text, nearest first. A neighbour of -1 ends the list, and a share of 0 the lenders. */
  #neighbours = new Int32Array(0);
  #likeness = new Float32Array(0);
  #shares = new Float32Array(0);
  /** The length of each text's vector with all that it borrowed. */
  #lengths: number[] = [];
  /** Neighbours mostly have the same lenders, so each dot product is remembered while a text is added. */
  #dots = new Spread(0);

  get columns(): IndexColumns {
    const { size } = this.#vectors;
    return {
      vectors: this.#vectors.columns,
      isCompared: this.#isCompared,
      neighbours: this.#neighbours.subarray(0, size * NEIGHBOURS),
      likeness: this.#likeness.subarray(0, size * NEIGHBOURS),
      shares: this.#shares.subarray(0, size * LENDERS),
      lengths: this.#lengths,
    };
  }

  /** Makes an empty index what it would be had the first `size` texts of another's `columns` been added. */
  restore({ vectors, isCompared, neighbours, likeness, shares, lengths }: IndexColumns, size: number): void {
    this.#vectors.restore(vectors, size);
    [this.#isCompared, this.#lengths] = [isCompared, lengths];
    [this.#neighbours, this.#likeness, this.#shares] = [neighbours, likeness, shares];
  }

  /** A text that is not to be compared can be searched for, but has no neighbours and is no one's. */
  add(terms: readonly Term[], isCompared: boolean): void {
    const vectors = this.#vectors;
    const text = vectors.size;
    vectors.hold(terms);
    const nearest = isCompared ? vectors.nearest(NEIGHBOURS, REACH.adding, this.#isNeighbourly) : [];
    vectors.store(nearest[0] && nearest[0].score > REPEATS ? nearest[0].text : undefined);
    this.#isCompared[text] = isCompared;

    // Where even the last neighbour is close, the likeness is a common phrase.
    const chance = Math.max(CHANCE, nearest[NEIGHBOURS - 1]?.score ?? 0);
    this.#shares = grown(this.#shares, (text + 1) * LENDERS);
    for (let at = 0; at < LENDERS; at++) {
      const share = Math.max(0, (nearest[at]?.score ?? 0) - chance);
      this.#shares[text * LENDERS + at] = share;
      if (share > 0) vectors.mixIn((nearest[at] as Match).text, share);
    }
    if (this.#dots.weights.length <= text) this.#dots = new Spread(2 * text + 2);
    this.#dots.clear();
    const words = terms.reduce((sum, { weight }) => sum + weight, 0);
    const length = vectors.held.length() * Math.sqrt(Math.max(1, FEWEST_WORDS / (words || 1)));
    this.#lengths[text] = length;

    this.#neighbours = grown(this.#neighbours, (text + 1) * NEIGHBOURS).fill(
      -1,
      text * NEIGHBOURS,
      (text + 1) * NEIGHBOURS,
    );
    this.#likeness = grown(this.#likeness, (text + 1) * NEIGHBOURS);
    for (let at = 0; at < nearest.length; at++) {
      const other = (nearest[at] as Match).text;
      this.#neighbours[text * NEIGHBOURS + at] = other;
      this.#likeness[text * NEIGHBOURS + at] = this.#dotWithLoans(other) / length / (this.#lengths[other] as number);
    }
  }

  truncate(size: number): void {
    this.#vectors.truncate(size);
  }

  /** Visits the earlier texts that a text is most like, each with a likeness from 0 to 1. */
  eachNeighbour(text: number, visit: (other: number, likeness: number) => void): void {
    for (let at = text * NEIGHBOURS; at < (text + 1) * NEIGHBOURS && this.#neighbours[at] !== -1; at++) {
      visit(this.#neighbours[at] as number, this.#likeness[at] as number);
    }
  }

  search(terms: readonly Term[], most: number, isWanted: (text: number) => boolean): Match[] {
    this.#vectors.hold(terms);
    return this.#vectors.nearest(most, REACH.searching, isWanted);
  }

  readonly #isNeighbourly = (text: number) => this.#isCompared[text] as boolean;

  #dot(text: number): number {
    if (this.#dots.weights[text] === 0) this.#dots.add(text, this.#vectors.dot(text) || Number.EPSILON);
    return this.#dots.weights[text] as number;
  }

  #dotWithLoans(text: number): number {
    let sum = this.#dot(text);
    for (let at = 0; at < LENDERS; at++) {
      const share = this.#shares[text * LENDERS + at] as number;
      if (share === 0) break;
      sum += share * this.#dot(this.#neighbours[text * NEIGHBOURS + at] as number);
    }
    return sum;
  }
}
