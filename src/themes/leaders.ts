import { firstOf, type Order } from "../backlog/rank.ts";

/** Keeps the first few of many things known while they change, at a cost that depends only on those that changed. */
export class Leaders<Key, Row extends object> {
  readonly #count: number;
  readonly #order: Order<Row>;
  readonly #keys: () => Iterable<Key>;
  readonly #rowOf: (key: Key) => Row | undefined;
  /** The leaders and all that changed since. Undefined when everything has to be looked at. */
  #contenders: Set<Key> | undefined;
  /** A copy of the last leader. Whatever is no contender ranks after it. */
  #bar: Row | undefined;

  /** `rowOf` gives undefined for a key that is not in the running. */
  constructor(count: number, order: Order<Row>, keys: () => Iterable<Key>, rowOf: (key: Key) => Row | undefined) {
    [this.#count, this.#order, this.#keys, this.#rowOf] = [count, order, keys, rowOf];
  }

  changed(key: Key): void {
    this.#contenders?.add(key);
  }

  reset(): void {
    this.#contenders = undefined;
  }

  get(): Row[] {
    let first = this.#contenders && this.#firstOf(this.#contenders);
    const last = first?.[this.#count - 1]?.row;
    if (!first || (this.#bar && (!last || this.#order(last, this.#bar) > 0))) first = this.#firstOf(this.#keys());
    this.#contenders = new Set(first.map(({ key }) => key));
    const bar = first[this.#count - 1]?.row;
    this.#bar = bar && { ...bar };
    return first.map(({ row }) => row);
  }

  #firstOf(keys: Iterable<Key>): { key: Key; row: Row }[] {
    const rows = [];
    for (const key of keys) {
      const row = this.#rowOf(key);
      if (row) rows.push({ key, row });
    }
    return firstOf(rows, this.#count, (a, b) => this.#order(a.row, b.row));
  }
}
