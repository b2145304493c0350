import type { Key } from "./entry.ts";

export const NO_ROW = -1;

/**
 * Finds a row by the key that a column holds for it. A `Map` would box every key, and take five times the
 * memory and time at a million entries.
 */
export class KeyIndex {
  size = 0;
  /** Open addressing; a slot holds its row plus one, so that zero is empty. */
  #slots = new Int32Array(64);
  readonly #keys: readonly Key[];

  constructor(keys: readonly Key[]) {
    this.#keys = keys;
  }

  rowOf(key: Key): number {
    return (this.#slots[this.#slotOf(key)] as number) - 1;
  }

  /** The row's key must already stand in the column, and not yet in the index. */
  add(row: number): void {
    if (++this.size * 2 > this.#slots.length) this.#grow();
    this.#place(row);
  }

  delete(key: Key): void {
    const slots = this.#slots;
    const wrap = slots.length - 1;
    let hole = this.#slotOf(key);
    if (slots[hole] === 0) return;
    this.size--;
    // Later members of the run move up, or a search would stop short at the hole.
    for (let slot = (hole + 1) & wrap; slots[slot] !== 0; slot = (slot + 1) & wrap) {
      const home = (this.#keys[(slots[slot] as number) - 1] as Key) & wrap;
      if (((slot - home) & wrap) >= ((slot - hole) & wrap)) {
        slots[hole] = slots[slot] as number;
        hole = slot;
      }
    }
    slots[hole] = 0;
  }

  rows(): number[] {
    const rows: number[] = [];
    for (const held of this.#slots) if (held !== 0) rows.push(held - 1);
    return rows;
  }

  #slotOf(key: Key): number {
    const slots = this.#slots;
    const wrap = slots.length - 1;
    let slot = key & wrap;
    while (slots[slot] !== 0 && this.#keys[(slots[slot] as number) - 1] !== key) slot = (slot + 1) & wrap;
    return slot;
  }

  #place(row: number): void {
    const slots = this.#slots;
    const wrap = slots.length - 1;
    let slot = (this.#keys[row] as Key) & wrap;
    while (slots[slot] !== 0) slot = (slot + 1) & wrap;
    slots[slot] = row + 1;
  }

  #grow(): void {
    const old = this.#slots;
    // Filled, since fresh memory that is read before it is written costs two page faults.
    this.#slots = new Int32Array(old.length * (old.length < 2 ** 20 ? 4 : 2)).fill(0);
    // Runs too seldom to be optimised in advance, and an iterator is slow until it is.
    for (let slot = 0; slot < old.length; slot++) if (old[slot] !== 0) this.#place((old[slot] as number) - 1);
  }
}
