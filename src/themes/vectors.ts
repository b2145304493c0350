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
const PAIR_WEIGHT = 0.5;
/** Unrelated texts imagined beside the real ones, or in a small backlog whatever two texts share would look common. */
const IMAGINED_TEXTS = 20;
/** Repeats beyond this many do make a word common, or a stock phrase would stay rare for ever and join all that use it. */
const MOST_FREE_REPEATS = 24;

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
  repeats: Int32Array;
}

/**
 * Texts as TF-IDF vectors of length one, numbered in the order stored, with an inverted index. A text is weighed by
 * the texts before it and never again, so storing the same texts in the same order always gives the same vectors.
 * All work is done on one `held` vector.
 */
export class Vectors {
  readonly held = new Spread(SLOTS);
  /** Every text's slots and weights, each text's from its start. */
  #cells = new Int32Array(0);
  #starts = [0];
  /** By slot, the texts that have it. */
  readonly #postings = new Postings(SLOTS);
  /** By slot, how many texts have it, not counting those that took it from a text that they repeat. */
  readonly #holders = new Int32Array(SLOTS);
  /** By text, the earlier text that it repeats, or -1. */
  #repeats: number[] = [];
  /** How many texts are in the postings and the holders. The rest join when they are needed, which may be never. */
  #posted = 0;
  #dots = new Spread(0);

  get size(): number {
    return this.#repeats.length;
  }

  get columns(): VectorColumns {
    const cells = this.#cells.subarray(0, this.#starts[this.size]);
    return { cells, starts: Int32Array.from(this.#starts), repeats: Int32Array.from(this.#repeats) };
  }

  /** Starts from the first `size` texts of another's `columns`. */
  restore({ cells, starts, repeats }: VectorColumns, size: number): void {
    this.#cells = cells;
    this.#starts = Array.from(starts.subarray(0, size + 1));
    this.#repeats = Array.from(repeats.subarray(0, size));
  }

  hold(terms: readonly Term[]): void {
    while (this.#posted < this.size) this.#post(this.#posted++);
    const { held } = this;
    held.clear();
    // Squares are added, so a word that comes four times counts twice.
    for (let at = 0; at < terms.length && at < MOST_TERMS; at++) {
      const { stem, weight } = terms[at] as Term;
      const fading = 1 / (1 + at / HALF_WEIGHT_AT);
      held.add(slotOf(stem), (weight * fading) ** 2);
      if (at === 0) continue;
      const before = terms[at - 1] as Term;
      held.add(slotOf(before.stem * 31 + stem), (PAIR_WEIGHT * Math.min(weight, before.weight) * fading) ** 2);
    }
    const { weights, filled, count } = held;
    for (let at = 0; at < count; at++) {
      const slot = filled[at] as number;
      const holders = Math.max(
        this.#holders[slot] as number,
        (this.#postings.lengths[slot] as number) - MOST_FREE_REPEATS,
      );
      const rarity = Math.log((this.size + IMAGINED_TEXTS) / (holders + 1));
      weights[slot] = Math.sqrt(weights[slot] as number) * rarity;
    }
    const length = held.length();
    for (let at = 0; at < count; at++) (weights[filled[at] as number] as number) /= length;
  }

  /** The dot product of the held vector and a stored one. */
  dot(text: number): number {
    const held = this.held.weights;
    const cells = this.#cells;
    let sum = 0;
    for (let at = this.#starts[text] as number, end = this.#starts[text + 1] as number; at < end; at++) {
      const cell = cells[at] as number;
      sum += (held[cell >>> WEIGHT_BITS] as number) * (cell & WEIGHT_ONE);
    }
    return sum / WEIGHT_ONE;
  }

  /** Adds a share of a stored vector to the held one. */
  mixIn(text: number, share: number): void {
    for (let at = this.#starts[text] as number, end = this.#starts[text + 1] as number; at < end; at++) {
      const cell = this.#cells[at] as number;
      this.held.add(cell >>> WEIGHT_BITS, (share * (cell & WEIGHT_ONE)) / WEIGHT_ONE);
    }
  }

  /**
   * The stored texts most like the held one, best first. It meets only the `reach` latest holders of each slot, so the
   * cost is the same in a backlog of any size, and old texts are found by their rarer words.
   */
  nearest(most: number, reach: number, isWanted: (text: number) => boolean): Match[] {
    if (this.#dots.weights.length < this.size) this.#dots = new Spread(2 * this.size);
    const dots = this.#dots;
    const { items, starts, lengths } = this.#postings;
    for (let place = 0; place < this.held.count; place++) {
      const slot = this.held.filled[place] as number;
      const weight = this.held.weights[slot] as number;
      const end = (starts[slot] as number) + (lengths[slot] as number);
      for (let at = end - Math.min(reach, lengths[slot] as number); at < end; at++) {
        const posting = items[at] as number;
        dots.add(posting >>> ROUGH_BITS, weight * (posting & ROUGH_ONE));
      }
    }
    const best = dots.heaviest(most, isWanted);
    dots.clear();
    return best.map((text) => ({ text, score: this.dot(text) })).sort((a, b) => b.score - a.score);
  }

  /** Stores the held vector. What it shares with a text that it repeats stays rare, however often a problem recurs. */
  store(repeats = -1): void {
    const { weights, filled, count } = this.held;
    const start = this.#starts[this.size] as number;
    this.#cells = grown(this.#cells, start + count);
    for (let at = 0; at < count; at++) {
      const slot = filled[at] as number;
      const weight = weights[slot] as number;
      this.#cells[start + at] = (slot << WEIGHT_BITS) | Math.ceil(weight * WEIGHT_ONE);
    }
    this.#starts.push(start + count);
    this.#repeats.push(repeats);
  }

  /** Forgets all but the first `size` texts, as if the others had never been stored. */
  truncate(size: number): void {
    while (this.#posted > size) {
      const text = --this.#posted;
      this.#count(text, -1);
      for (let at = this.#starts[text] as number; at < (this.#starts[text + 1] as number); at++) {
        this.#postings.pop((this.#cells[at] as number) >>> WEIGHT_BITS);
      }
    }
    this.#repeats.length = size;
    this.#starts.length = size + 1;
  }

  #post(text: number): void {
    const [cells, postings] = [this.#cells, this.#postings];
    for (let at = this.#starts[text] as number, end = this.#starts[text + 1] as number; at < end; at++) {
      const cell = cells[at] as number;
      const rough = Math.ceil(((cell & WEIGHT_ONE) * ROUGH_ONE) / WEIGHT_ONE);
      postings.push(cell >>> WEIGHT_BITS, (text << ROUGH_BITS) | rough);
    }
    this.#count(text, 1);
  }

  /** Counts the last text of the postings in, or out. */
  #count(last: number, sign: 1 | -1): void {
    for (let at = this.#starts[last] as number; at < (this.#starts[last + 1] as number); at++) {
      (this.#holders[(this.#cells[at] as number) >>> WEIGHT_BITS] as number) += sign;
    }
    const repeated = this.#repeats[last] as number;
    if (repeated < 0) return;
    for (let at = this.#starts[repeated] as number; at < (this.#starts[repeated + 1] as number); at++) {
      const slot = (this.#cells[at] as number) >>> WEIGHT_BITS;
      if (this.#postings.last(slot) >>> ROUGH_BITS === last) (this.#holders[slot] as number) -= sign;
    }
  }
}
