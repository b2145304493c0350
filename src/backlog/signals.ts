import type { Kind } from "../ledger/entry.ts";
import { signalHash } from "../ledger/identity.ts";
import { KeyMap } from "../ledger/key-map.ts";
import type { Signal, Subject } from "./signal.ts";

const SHORT_ID = 8;

/** The signals there are, by summary and by id. */
export class Signals {
  readonly all = new Map<Subject, Signal>();
  /** Each entry brings this hash, while a `Map` by summary would hash all of its text again. */
  readonly #byHash = new KeyMap<Signal>();
  readonly #byShortId = new Map<string, Subject[]>();

  withHash(hash: number): Signal | undefined {
    return this.#byHash.get(hash);
  }

  /** Takes the summary as `shownSummary` gives it. */
  named(kind: Kind, summary: string): Signal | undefined {
    return this.withHash(signalHash(kind, summary));
  }

  set(signal: Signal): void {
    const { subject } = signal;
    if (!this.all.has(subject)) {
      this.#byShortId.set(subject.id.slice(0, SHORT_ID), this.#sharingShortId(subject.id).concat(subject));
    }
    this.all.set(subject, signal);
    this.#byHash.set(signalHash(subject.kind, subject.summary), signal);
  }

  delete(subject: Subject): void {
    this.all.delete(subject);
    this.#byHash.delete(signalHash(subject.kind, subject.summary));
    const others = this.#sharingShortId(subject.id).filter((other) => other !== subject);
    if (others.length > 0) this.#byShortId.set(subject.id.slice(0, SHORT_ID), others);
    else this.#byShortId.delete(subject.id.slice(0, SHORT_ID));
  }

  withFullId(id: string): Signal | undefined {
    const subject = this.#sharingShortId(id).find((other) => other.id === id);
    return subject && this.all.get(subject);
  }

  /** Every signal whose id starts like this. */
  withId(prefix: string): Signal[] {
    const start = prefix.toLowerCase();
    const candidates = start.length >= SHORT_ID ? this.#sharingShortId(start) : [...this.all.keys()];
    return candidates.filter(({ id }) => id.startsWith(start)).map((subject) => this.all.get(subject) as Signal);
  }

  /** Eight digits, or as many more as tell it from the others. */
  shortId(id: string): string {
    const others = this.#sharingShortId(id).filter((other) => other.id !== id);
    let length = SHORT_ID;
    while (others.some((other) => other.id.startsWith(id.slice(0, length)))) length++;
    return id.slice(0, length);
  }

  #sharingShortId(id: string): Subject[] {
    return this.#byShortId.get(id.slice(0, SHORT_ID)) ?? [];
  }
}
