import { grown } from "./spread.ts";

/**
 * A list of numbers for each slot, each lying in one piece of a single array. A million small arrays would take several
 * times the memory, and linked lists several times as long to read. A full list moves to a piece twice its size.
 */
export class Postings {
  items = new Int32Array(0);
  readonly starts: Int32Array;
  readonly lengths: Int32Array;
  #used = 0;
  /** By size, the starts of the pieces that lists have left. */
  readonly #vacant = new Map<number, number[]>();

  constructor(slots: number) {
    this.starts = new Int32Array(slots);
    this.lengths = new Int32Array(slots);
  }

  push(slot: number, item: number): void {
    const length = (this.lengths[slot] as number)++;
    const isFull = (length & (length - 1)) === 0;
    if (isFull) this.#move(slot, length);
    this.items[(this.starts[slot] as number) + length] = item;
  }

  pop(slot: number): void {
    (this.lengths[slot] as number)--;
  }

  last(slot: number): number {
    return this.items[(this.starts[slot] as number) + (this.lengths[slot] as number) - 1] as number;
  }

  #move(slot: number, length: number): void {
    const size = Math.max(1, 2 * length);
    let start = this.#vacant.get(size)?.pop();
    if (start === undefined) {
      start = this.#used;
      this.#used += size;
      this.items = grown(this.items, this.#used);
    }
    const old = this.starts[slot] as number;
    for (let at = 0; at < length; at++) this.items[start + at] = this.items[old + at] as number;
    if (length > 0 && !this.#vacant.get(length)?.push(old)) this.#vacant.set(length, [old]);
    this.starts[slot] = start;
  }
}
