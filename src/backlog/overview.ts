import { firstOf, type Order } from "./rank.ts";
import type { Signal } from "./signal.ts";

const TOP = 10;

export interface Overview {
  /** Open signals, muted or not, and their open entries. */
  signals: number;
  occurrences: number;
  major: number;
  muted: number;
  /** The worst open signals that are not muted. */
  worst: Signal[];
}

/** Keeps the overview current as signals change, so that asking for it costs nothing. */
export class LiveOverview {
  readonly #totals = { signals: 0, occurrences: 0, major: 0, muted: 0 };
  readonly #order: Order<Signal>;
  readonly #all: () => Iterable<Signal>;
  /** Undefined when it has to be found afresh. */
  #worst: Signal[] | undefined;

  constructor(order: Order<Signal>, all: () => Iterable<Signal>) {
    this.#order = order;
    this.#all = all;
  }

  /** Call with -1 before a signal changes, and with 1 after. */
  count(signal: Signal, sign: 1 | -1): void {
    if (!signal.open) return;
    this.#totals.signals += sign;
    this.#totals.occurrences += sign * signal.count;
    if (signal.severity === "major") this.#totals.major += sign;
    if (signal.subject.muted) this.#totals.muted += sign;
  }

  /** The signal gained an entry, so it can only have risen. */
  raise(signal: Signal): void {
    const worst = this.#worst;
    if (!worst || !isListed(signal)) return;
    if (!worst.includes(signal)) {
      if (worst.length === TOP && this.#order(signal, worst[TOP - 1] as Signal) > 0) return;
      worst.push(signal);
    }
    worst.sort(this.#order).splice(TOP);
  }

  /** Something may have fallen. */
  reconsider(): void {
    this.#worst = undefined;
  }

  get(): Overview {
    this.#worst ??= firstOf([...this.#all()].filter(isListed), TOP, this.#order);
    return { ...this.#totals, worst: [...this.#worst] };
  }
}

const isListed = (signal: Signal) => signal.open && !signal.subject.muted;
