import { firstOf, type Order } from "../backlog/rank.ts";

/** Those next in line are kept too, so that everything is seldom looked at again when a leader drops out. */
const SPARE = 40;
/** Where nobody asks, the keys that changed would pile up, and keep alive what has gone. */
const MOST_CHANGED = 50_000;

/** Keeps the first few of many things known while they change, at a cost that depends only on those that changed. */
export class Leaders<Key, Row extends object> {
  readonly #count: number;
  readonly #order: Order<Row>;
  readonly #keys: () => Iterable<Key>;
  readonly #rowOf: (key: Key) => Row | undefined;
  /** In order. Undefined when everything has to be looked at. */
  #kept: { key: Key; row: Row }[] | undefined;
  readonly #changed = new Set<Key>();
  /** Whatever is not kept, and has not changed, ranks after this copy of a row. */
  #bar: Row | undefined;

  /** `rowOf` gives undefined for a key that is not in the running. */
  constructor(count: number, order: Order<Row>, keys: () => Iterable<Key>, rowOf: (key: Key) => Row | undefined) {
    [this.#count, this.#order, this.#keys, this.#rowOf] = [count, order, keys, rowOf];
  }

  changed(key: Key): void {
    if (this.#kept && this.#changed.add(key).size > MOST_CHANGED) this.reset();
  }

  reset(): void {
    this.#kept = this.#bar = undefined;
    this.#changed.clear();
  }

  get(): Row[] {
    const same = this.#kept?.filter(({ key }) => !this.#changed.has(key));
    let rows = same?.concat(this.#rowsOf(this.#changed));
    if (!rows || (this.#bar && rows.length < this.#count)) {
      this.reset();
      rows = this.#rowsOf(this.#keys());
    }
    this.#changed.clear();
    this.#kept = firstOf(rows, this.#count + SPARE, (a, b) => this.#order(a.row, b.row));
    const last = this.#kept[this.#count + SPARE - 1];
    if (last) this.#bar = { ...last.row };
    return this.#kept.slice(0, this.#count).map(({ row }) => row);
  }

  #rowsOf(keys: Iterable<Key>): { key: Key; row: Row }[] {
    const rows = [];
    for (const key of keys) {
      const row = this.#rowOf(key);
      if (row && !(this.#bar && this.#order(row, this.#bar) > 0)) rows.push({ key, row });
    }
    return rows;
  }
}
