import type { Key } from "./entry.ts";

/** A `Map` from keys, which are hashes already. At a million entries a real one takes twice the memory and time. */
export class KeyMap<Value> {
  size = 0;
  // Open addressing: a key stands in the first free slot at or after the one that its low bits name.
  #keys: Float64Array;
  #values: (Value | undefined)[];

  /** It grows as it must, but starts with room for this many. */
  constructor(expected = 0) {
    const slots = 2 ** Math.ceil(Math.log2(16 + 1.5 * expected));
    [this.#keys, this.#values] = [new Float64Array(slots), new Array(slots).fill(undefined)];
  }

  get(key: Key): Value | undefined {
    return this.#values[this.#slotOf(key)];
  }

  /** The values whose keys have these low 32 bits. */
  endingIn(bits: number): Value[] {
    const [found, wrap] = [[] as Value[], this.#keys.length - 1];
    for (let slot = bits & wrap; this.#values[slot] !== undefined; slot = (slot + 1) & wrap) {
      if ((this.#keys[slot] as Key) >>> 0 === bits) found.push(this.#values[slot] as Value);
    }
    return found;
  }

  set(key: Key, value: Value): void {
    const slot = this.#slotOf(key);
    if (this.#values[slot] === undefined) this.size++;
    this.#keys[slot] = key;
    this.#values[slot] = value;
    if (this.size > 0.7 * this.#keys.length) this.#grow();
  }

  delete(key: Key): void {
    const [keys, values, wrap] = [this.#keys, this.#values, this.#keys.length - 1];
    let hole = this.#slotOf(key);
    if (values[hole] === undefined) return;
    this.size--;
    // Later members of the run move up, or a search would stop short at the hole.
    for (let slot = (hole + 1) & wrap; values[slot] !== undefined; slot = (slot + 1) & wrap) {
      if (((slot - (keys[slot] as Key)) & wrap) < ((slot - hole) & wrap)) continue;
      keys[hole] = keys[slot] as Key;
      values[hole] = values[slot];
      hole = slot;
    }
    values[hole] = undefined;
  }

  has(key: Key): boolean {
    return this.get(key) !== undefined;
  }

  /** In no order. */
  forEach(visit: (value: Value, key: Key) => void): void {
    const [keys, values] = [this.#keys, this.#values];
    for (let slot = 0; slot < values.length; slot++) {
      const value = values[slot];
      if (value !== undefined) visit(value, keys[slot] as Key);
    }
  }

  #slotOf(key: Key): number {
    const wrap = this.#keys.length - 1;
    let slot = key & wrap;
    while (this.#values[slot] !== undefined && this.#keys[slot] !== key) slot = (slot + 1) & wrap;
    return slot;
  }

  #grow(): void {
    const [keys, values] = [this.#keys, this.#values];
    this.#keys = new Float64Array(2 * keys.length);
    this.#values = new Array(2 * keys.length).fill(undefined);
    this.size = 0;
    for (let slot = 0; slot < values.length; slot++) {
      const value = values[slot];
      if (value !== undefined) this.set(keys[slot] as Key, value);
    }
  }
}
