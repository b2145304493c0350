import type { Term } from "../text/terms.ts";
import { Postings } from "./postings.ts";
import { grown, Spread } from "./spread.ts";

/** Stems and pairs of stems are hashed into slots, so that a plain array can be indexed by one. */
const SLOT_BITS = 19;
const SLOTS = 1 << SLOT_BITS;
/** A stored weight shares 32 bits with its slot, and a rougher one, for finding candidates, with its text's number. */
const WEIGHT_BITS = 32 - SLOT_BITS;
const WEIGHT_ONE = (1 << WEIGHT_BITS) - 1;
const ROUGH_BITS = 8;
const ROUGH_ONE = (1 << ROUGH_BITS) - 1;
const MOST_TERMS = 64;
/** A report names its subject first and its remedy last: a word this far in counts half. */
const HALF_WEIGHT_AT = 100;
/** Pairs add little in a small backlog. In a large one no word is rare, and they are what tells problems apart. */
const PAIR_WEIGHT = 0.5;
/** Texts imagined beside the real ones, or in a small backlog whatever two texts share would look common. */
const IMAGINED = { texts: 100, holders: 2 };

const cubed = (weight: number) => weight * weight * weight;
const slotOf = (hash: number) => Math.imul(hash, 0x2c1b3c6d) >>> (32 - SLOT_BITS);

export interface Match {
  /** The number of a stored text. */
  text: number;
  /** The cosine of the two vectors, from 0 to 1. */
  score: number;
}

export interface VectorColumns {
  cells: Int32Array<ArrayBuffer>;
  starts: Int32Array;
}

/**
 * Texts as TF-IDF vectors of length one, numbered in the order stored, with an inverted index. A text is weighed by
 * the texts before it and never again, so storing the same texts in the same order always gives the same vectors.
 * All work is done on one held vector.
 */
export class Vectors {
  readonly #held = new Spread(SLOTS);
  /** Every text's slots and weights, each text's from its start. */
  #cells = new Int32Array(0);
  #starts = [0];
  /** By slot, the texts that have it. */
  readonly #postings = new Postings(SLOTS);
  /** How many texts are in the postings. The rest join when they are needed, which may be never. */
  #posted = 0;
  #dots = new Spread(0);

  get size(): number {
    return this.#starts.length - 1;
  }

  get columns(): VectorColumns {
    return { cells: this.#cells.subarray(0, this.#starts[this.size]), starts: Int32Array.from(this.#starts) };
  }

  restore({ cells, starts }: VectorColumns): void {
    [this.#cells, this.#starts] = [cells, Array.from(starts)];
  }

  hold(terms: readonly Term[]): void {
    while (this.#posted < this.size) this.#post(this.#posted++);
    const held = this.#held;
    held.clear();
    // Cubes are added, so a word has to come eight times to count twice.
    for (let at = 0; at < terms.length && at < MOST_TERMS; at++) {
      const { stem, weight } = terms[at] as Term;
      const fading = 1 / (1 + at / HALF_WEIGHT_AT);
      held.add(slotOf(stem), cubed(weight * fading));
      if (at === 0) continue;
      const before = terms[at - 1] as Term;
      held.add(slotOf(before.stem * 31 + stem), cubed(PAIR_WEIGHT * Math.min(weight, before.weight) * fading));
    }
    const { weights, filled, count } = held;
    for (let at = 0; at < count; at++) {
      const slot = filled[at] as number;
      const holders = (this.#postings.lengths[slot] as number) + IMAGINED.holders;
      weights[slot] = Math.cbrt(weights[slot] as number) * Math.log((this.size + IMAGINED.texts) / holders);
    }
    const length = held.length();
    for (let at = 0; at < count; at++) (weights[filled[at] as number] as number) /= length;
  }

  /** The dot product of the held vector and a stored one. */
  #dot(text: number): number {
    const held = this.#held.weights;
    const cells = this.#cells;
    let sum = 0;
    for (let at = this.#starts[text] as number, end = this.#starts[text + 1] as number; at < end; at++) {
      const cell = cells[at] as number;
      sum += (held[cell >>> WEIGHT_BITS] as number) * (cell & WEIGHT_ONE);
    }
    return sum / WEIGHT_ONE;
  }

  /**
   * Stored texts that are like the held one, in no order: the `most` best by its rare slots, and as many more by all its
   * slots. It meets only the `reach` latest holders of each, so the cost is the same in a backlog of any size. In one
   * round, the latest texts would crowd out the old ones, which only their rare slots can find.
   */
  candidates(most: number, reach: number, isWanted: (text: number) => boolean): Match[] {
    if (this.#dots.weights.length < this.size) this.#dots = new Spread(2 * this.size);
    const dots = this.#dots;
    const matches: Match[] = [];
    for (const areRare of [true, false]) {
      if (!this.#meetHolders(reach, areRare)) continue;
      for (const text of dots.heaviest(most, isWanted)) {
        matches.push({ text, score: this.#dot(text) });
        dots.weights[text] = -Infinity;
      }
    }
    dots.clear();
    return matches;
  }

  /** Adds to the rough dot products what the held vector's rare slots give, or its others. False if it has none. */
  #meetHolders(reach: number, areRare: boolean): boolean {
    const [held, dots] = [this.#held, this.#dots];
    const { items, starts, lengths } = this.#postings;
    let hasMet = false;
    for (let place = 0; place < held.count; place++) {
      const slot = held.filled[place] as number;
      const length = lengths[slot] as number;
      if (length === 0 || length <= reach !== areRare) continue;
      hasMet = true;
      const weight = held.weights[slot] as number;
      const end = (starts[slot] as number) + length;
      for (let at = end - Math.min(reach, length); at < end; at++) {
        const posting = items[at] as number;
        dots.add(posting >>> ROUGH_BITS, weight * (posting & ROUGH_ONE));
      }
    }
    return hasMet;
  }

  /** Stores the held vector. */
  store(): void {
    const { weights, filled, count } = this.#held;
    const start = this.#starts[this.size] as number;
    this.#cells = grown(this.#cells, start + count);
    for (let at = 0; at < count; at++) {
      const slot = filled[at] as number;
      const weight = weights[slot] as number;
      this.#cells[start + at] = (slot << WEIGHT_BITS) | Math.ceil(weight * WEIGHT_ONE);
    }
    this.#starts.push(start + count);
  }

  /** Forgets all but the first `size` texts, as if the others had never been stored. */
  truncate(size: number): void {
    while (this.#posted > size) {
      const text = --this.#posted;
      for (let at = this.#starts[text] as number; at < (this.#starts[text + 1] as number); at++) {
        this.#postings.pop((this.#cells[at] as number) >>> WEIGHT_BITS);
      }
    }
    this.#starts.length = size + 1;
  }

  #post(text: number): void {
    const [cells, postings] = [this.#cells, this.#postings];
    for (let at = this.#starts[text] as number, end = this.#starts[text + 1] as number; at < end; at++) {
      const cell = cells[at] as number;
      const rough = Math.ceil(((cell & WEIGHT_ONE) * ROUGH_ONE) / WEIGHT_ONE);
      postings.push(cell >>> WEIGHT_BITS, (text << ROUGH_BITS) | rough);
    }
  }
}
