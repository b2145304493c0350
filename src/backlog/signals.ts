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

  withHash(hash: number): Signal | undefined {
    return this.#byHash.get(hash);
  }

  /** Takes the summary as `shownSummary` gives it. */
  named(kind: Kind, summary: string): Signal | undefined {
    return this.withHash(signalHash(kind, summary));
  }

  set(signal: Signal, hash = hashOf(signal.subject)): void {
    this.all.set(signal.subject, signal);
    this.#byHash.set(hash, signal);
  }

  delete(subject: Subject): void {
    this.all.delete(subject);
    this.#byHash.delete(hashOf(subject));
  }

  withFullId(id: string): Signal | undefined {
    return this.#sharingShortId(id).find(({ subject }) => subject.id === id);
  }

  /** Every signal whose id starts like this. */
  withId(prefix: string): Signal[] {
    const start = prefix.toLowerCase();
    const candidates = start.length >= SHORT_ID ? this.#sharingShortId(start) : [...this.all.values()];
    return candidates.filter(({ subject }) => subject.id.startsWith(start));
  }

  /** Eight digits, or as many more as tell it from the others. */
  shortId(id: string): string {
    const others = this.#sharingShortId(id).filter(({ subject }) => subject.id !== id);
    let length = SHORT_ID;
    while (others.some(({ subject }) => subject.id.startsWith(id.slice(0, length)))) length++;
    return id.slice(0, length);
  }

  /** An id starts with the low 32 bits of its hash. */
  #sharingShortId(id: string): Signal[] {
    return this.#byHash.endingIn(Number.parseInt(id.slice(0, SHORT_ID), 16));
  }
}

const hashOf = ({ kind, summary }: Subject) => signalHash(kind, summary);
