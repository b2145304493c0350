import type { Key } from "../entry.ts";
import { KeyMap } from "../key-map.ts";

const COLUMNS = ["keys", "offsets", "lengths", "sums", "positions"] as const;

/** A row for each entry's line, in the order of the file. The columns are typed, since there may be a million rows. */
export class Rows {
  count = 0;
  keys = new Float64Array(0);
  offsets = new Float64Array(0);
  lengths = new Int32Array(0);
  sums = new Int32Array(0);
  positions = new Int32Array(0);
  readonly byKey: KeyMap<number>;
  /** The later lines that repeat an `entry_id`. The first line is the entry, but a stamp goes on them all. */
  readonly repeats = new Map<Key, number[]>();

  /** Starts from what `numbersOf` gave. */
  constructor(numbers: Float64Array = new Float64Array(0)) {
    const count = numbers.length / COLUMNS.length;
    this.byKey = new KeyMap(count);
    if (count === 0) return;
    this.#makeRoom(count + 256);
    for (const [at, name] of COLUMNS.entries()) this[name].set(numbers.subarray(at * count, (at + 1) * count));
    while (this.count < count) this.#index(this.count++);
  }

  get lastKey(): Key | undefined {
    return this.keys[this.count - 1];
  }

  /** A line that repeats an `entry_id` has no position. */
  get lastPosition(): number {
    return this.positions.subarray(0, this.count).findLast(Boolean) ?? 0;
  }

  add(key: Key, offset: number, length: number, sum: number, position: number): void {
    const row = this.count++;
    if (row === this.keys.length) this.#makeRoom(2 * row + 128);
    this.keys[row] = key;
    this.offsets[row] = offset;
    this.lengths[row] = length;
    this.sums[row] = sum;
    this.positions[row] = position;
    this.#index(row);
  }

  /** The rows of all the lines that hold these entries, in order. */
  of(keys: Iterable<Key>): number[] {
    const rows: number[] = [];
    for (const key of keys) {
      const row = this.byKey.get(key);
      if (row !== undefined) rows.push(row);
      for (const repeat of this.repeats.get(key) ?? []) rows.push(repeat);
    }
    return rows.sort((a, b) => a - b);
  }

  numbersOf(rows: readonly number[]): number[] {
    return ([] as number[]).concat(...COLUMNS.map((name) => rows.map((row) => this[name][row] as number)));
  }

  #index(row: number): void {
    const key = this.keys[row] as Key;
    if (!this.byKey.has(key)) this.byKey.set(key, row);
    else if (!this.repeats.get(key)?.push(row)) this.repeats.set(key, [row]);
  }

  #makeRoom(rows: number): void {
    for (const name of COLUMNS) {
      const longer = new (this[name].constructor as new (length: number) => never)(rows);
      (longer as Int32Array).set(this[name]);
      this[name] = longer;
    }
  }
}
