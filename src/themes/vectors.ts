import type { Term } from "../text/terms.ts";
import { grown, Spread } from "./spread.ts";

/** Stems and pairs of stems are hashed into slots, so that a plain array can be indexed by one. */
const SLOT_BITS = 19;
const SLOTS = 1 << SLOT_BITS;
const MOST_TERMS = 64;
/** A report names its subject first and its remedy last: a word this far in counts half. */
const HALF_WEIGHT_AT = 100;
const PAIR_WEIGHT = 0.5;
/** Unrelated texts imagined beside the real ones, or in a small backlog whatever two texts share would look common. */
const IMAGINED_TEXTS = 20;

const slotOf = (hash: number) => Math.imul(hash, 0x2c1b3c6d) >>> (32 - SLOT_BITS);

export interface Match {
  /** The number of a stored text. */
  text: number;
  /** The cosine of the two vectors, from 0 to 1. */
  score: number;
}

/**
 * Texts as TF-IDF vectors of length one, numbered in the order stored, with an inverted index. A text is weighed by
 * the texts before it and never again, so storing the same texts in the same order always gives the same vectors.
 * All work is done on one `held` vector.
 */
export class Vectors {
  readonly held = new Spread(SLOTS);
  /** Where each text's postings start. Posting 0 is not used, so that 0 can end a chain. */
  readonly #starts = [1];
  /** A posting is one weight of one text. `previous` chains those of one slot, from its `latest`. */
  #slots = new Int32Array(0);
  #weights = new Float32Array(0);
  #texts = new Int32Array(0);
  #previous = new Int32Array(0);
  readonly #latest = new Int32Array(SLOTS);
  /** By slot, how many texts have it, not counting those that took it from a text that they repeat. */
  readonly #holders = new Int32Array(SLOTS);
  /** By text, the earlier text that it repeats, or -1. */
  readonly #repeats: number[] = [];
  #dots = new Spread(0);

  get size(): number {
    return this.#repeats.length;
  }

  hold(terms: readonly Term[]): void {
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
      const rarity = Math.log((this.size + IMAGINED_TEXTS) / ((this.#holders[slot] as number) + 1));
      weights[slot] = Math.sqrt(weights[slot] as number) * rarity;
    }
    const length = held.length();
    for (let at = 0; at < count; at++) (weights[filled[at] as number] as number) /= length;
  }

  /** The dot product of the held vector and a stored one. */
  dot(text: number): number {
    const held = this.held.weights;
    const slots = this.#slots;
    const weights = this.#weights;
    let sum = 0;
    for (let at = this.#starts[text] as number, end = this.#starts[text + 1] as number; at < end; at++) {
      sum += (held[slots[at] as number] as number) * (weights[at] as number);
    }
    return sum;
  }

  /** Adds a share of a stored vector to the held one. */
  mixIn(text: number, share: number): void {
    for (let at = this.#starts[text] as number, end = this.#starts[text + 1] as number; at < end; at++) {
      this.held.add(this.#slots[at] as number, share * (this.#weights[at] as number));
    }
  }

  /**
   * The stored texts most like the held one, best first. It meets only the `reach` latest holders of each slot, so the
   * cost is the same in a backlog of any size, and old texts are found by their rarer words.
   */
  nearest(most: number, reach: number, isWanted: (text: number) => boolean): Match[] {
    if (this.#dots.weights.length < this.size) this.#dots = new Spread(2 * this.size);
    const dots = this.#dots;
    const texts = this.#texts;
    const weights = this.#weights;
    const previous = this.#previous;
    for (let at = 0; at < this.held.count; at++) {
      const slot = this.held.filled[at] as number;
      const weight = this.held.weights[slot] as number;
      for (let posting = this.#latest[slot] as number, left = reach; posting > 0 && left > 0; left--) {
        dots.add(texts[posting] as number, weight * (weights[posting] as number));
        posting = previous[posting] as number;
      }
    }
    const best = dots.heaviest(most, isWanted);
    dots.clear();
    return best.map((text) => ({ text, score: this.dot(text) })).sort((a, b) => b.score - a.score);
  }

  /** Stores the held vector. What it shares with a text that it repeats stays rare, however often a problem recurs. */
  store(repeats = -1): void {
    const { weights, filled, count } = this.held;
    const text = this.size;
    const start = this.#starts[text] as number;
    this.#slots = grown(this.#slots, start + count);
    this.#weights = grown(this.#weights, start + count);
    this.#texts = grown(this.#texts, start + count);
    this.#previous = grown(this.#previous, start + count);
    for (let at = 0; at < count; at++) {
      const slot = filled[at] as number;
      this.#slots[start + at] = slot;
      this.#weights[start + at] = weights[slot] as number;
      this.#texts[start + at] = text;
      this.#previous[start + at] = this.#latest[slot] as number;
      this.#latest[slot] = start + at;
    }
    this.#starts.push(start + count);
    this.#repeats.push(repeats);
    this.#countLast(1);
  }

  /** Forgets all but the first `size` texts, as if the others had never been stored. */
  truncate(size: number): void {
    while (this.size > size) {
      this.#countLast(-1);
      this.#repeats.pop();
      for (let at = (this.#starts.pop() as number) - 1; at >= (this.#starts.at(-1) as number); at--) {
        this.#latest[this.#slots[at] as number] = this.#previous[at] as number;
      }
    }
  }

  #countLast(sign: 1 | -1): void {
    const last = this.size - 1;
    const start = this.#starts[last] as number;
    for (let at = start; at < (this.#starts[last + 1] as number); at++) {
      (this.#holders[this.#slots[at] as number] as number) += sign;
    }
    const repeated = this.#repeats[last] as number;
    if (repeated < 0) return;
    for (let at = this.#starts[repeated] as number; at < (this.#starts[repeated + 1] as number); at++) {
      const slot = this.#slots[at] as number;
      if ((this.#latest[slot] as number) >= start) (this.#holders[slot] as number) -= sign;
    }
  }
}
