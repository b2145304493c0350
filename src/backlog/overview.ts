import type { Signal } from "./signal.ts";

/** Open signals, muted or not, and their open entries. */
export interface Overview {
  signals: number;
  occurrences: number;
  major: number;
  muted: number;
}

/** Keeps the overview current as signals change, so that asking for it costs nothing. */
export class LiveOverview {
  readonly #totals: Overview = { signals: 0, occurrences: 0, major: 0, muted: 0 };

  /** Call with -1 before a signal changes, and with 1 after. */
  count(signal: Signal, sign: 1 | -1): void {
    if (!signal.open) return;
    this.#totals.signals += sign;
    this.#totals.occurrences += sign * signal.count;
    if (signal.severity === "major") this.#totals.major += sign;
    if (signal.subject.muted) this.#totals.muted += sign;
  }

  get(): Overview {
    return { ...this.#totals };
  }
}
