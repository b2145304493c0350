import { grown } from "./spread.ts";

const fillsItsPiece = (length: number) => (length & (length - 1)) === 0;
const nextSize = (size: number) => Math.max(1, 2 * size);

/**
 * A list of numbers for each slot, each lying in one piece of a single array. A million small arrays would take several
 * times the memory, and linked lists several times as long to read. A list always has the smallest piece that
 * fits it, of 0, 1, 2, 4… places, so it moves as it grows and shrinks, and no room is ever lost.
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
    if (fillsItsPiece(length)) this.#move(slot, length, length, nextSize(length));
    this.items[(this.starts[slot] as number) + length] = item;
  }

  pop(slot: number): void {
    const length = --(this.lengths[slot] as number);
    if (fillsItsPiece(length)) this.#move(slot, length, nextSize(length), length);
  }

  #move(slot: number, length: number, oldSize: number, size: number): void {
    let start = this.#vacant.get(size)?.pop();
    if (start === undefined) {
      start = this.#used;
      this.#used += size;
      this.items = grown(this.items, this.#used);
    }
    const old = this.starts[slot] as number;
    for (let at = 0; at < length; at++) this.items[start + at] = this.items[old + at] as number;
    if (oldSize > 0 && !this.#vacant.get(oldSize)?.push(old)) this.#vacant.set(oldSize, [old]);
    this.starts[slot] = start;
  }
}
