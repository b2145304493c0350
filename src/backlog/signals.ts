import type { Kind } from "../ledger/entry.ts";
import { signalHash } from "../ledger/identity.ts";
import { KeyIndex, NO_ROW } from "../ledger/key-index.ts";
import { type Signal, type Subject, signalId } from "./signal.ts";

const SHORT_ID = 8;

/** The signals there are, by summary and by id. */
export class Signals {
  readonly all = new Map<Subject, Signal>();
  /** By the hash that each entry brings; a `Map` by summary would hash and compare all of its text again. */
  readonly #hashes: number[] = [];
  readonly #index = new KeyIndex(this.#hashes);
  readonly #slots: (Signal | undefined)[] = [];
  readonly #free: number[] = [];
  readonly #byId = new Map<string, Signal>();
  readonly #byShortId = new Map<string, Subject[]>();

  withHash(hash: number): Signal | undefined {
    const slot = this.#index.rowOf(hash);
    return slot === NO_ROW ? undefined : this.#slots[slot];
  }

  /** Takes the summary as shown, with its secrets masked. */
  named(kind: Kind, summary: string): Signal | undefined {
    return this.withHash(signalHash(kind, summary));
  }

  newSubject(kind: Kind, summary: string): Subject {
    const id = signalId(kind, summary);
    const latest = { row: NO_ROW, detail: "", searchText: undefined };
    const subject = { id, kind, summary, muted: false, matchText: undefined, latest };
    this.#byShortId.set(id.slice(0, SHORT_ID), this.#sharingShortId(id).concat(subject));
    return subject;
  }

  set(signal: Signal): void {
    this.all.set(signal.subject, signal);
    this.#byId.set(signal.subject.id, signal);
    const hash = signalHash(signal.subject.kind, signal.subject.summary);
    let slot = this.#index.rowOf(hash);
    if (slot === NO_ROW) {
      slot = this.#free.pop() ?? this.#hashes.length;
      this.#hashes[slot] = hash;
      this.#index.add(slot);
    }
    this.#slots[slot] = signal;
  }

  delete(subject: Subject): void {
    this.all.delete(subject);
    this.#byId.delete(subject.id);
    const hash = signalHash(subject.kind, subject.summary);
    const slot = this.#index.rowOf(hash);
    this.#index.delete(hash);
    this.#slots[slot] = undefined;
    this.#free.push(slot);
    const others = this.#sharingShortId(subject.id).filter((other) => other !== subject);
    if (others.length > 0) this.#byShortId.set(subject.id.slice(0, SHORT_ID), others);
    else this.#byShortId.delete(subject.id.slice(0, SHORT_ID));
  }

  withFullId(id: string): Signal | undefined {
    return this.#byId.get(id);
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
