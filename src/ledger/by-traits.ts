import { type Entry, OWNERS } from "./entry.ts";

type Level<T> = Map<string, T>;

/** Keeps one value for each combination of the traits that many entries share: who wrote them, with what, how gravely. */
export class ByTraits<T> {
  /** In the order that they were made. */
  readonly all: T[] = [];
  /** A level for each text, since joining them into one key would cost more than all the lookups. */
  readonly #known: Level<Level<Level<Level<Map<number, T>>>>> = new Map();
  readonly #make: (entry: Entry) => T;

  constructor(make: (entry: Entry) => T) {
    this.#make = make;
  }

  /** `variant` is a small whole number, for a caller that tells more entries apart. */
  of(entry: Entry, variant = 0): T {
    const who = `${entry.agent}\0${entry.repo}\0${entry.workspace}\0${entry.sentBy}`;
    const alike = below(below(below(below(this.#known, entry.pushedBy), entry.tool), entry.suggest), who);
    const owner = entry.owner === "" ? OWNERS.length : OWNERS.indexOf(entry.owner);
    const flags = 2 * Number(entry.severity === "major") + Number(entry.source === "auto");
    const code = 4 * (variant * (OWNERS.length + 1) + owner) + flags;
    let value = alike.get(code);
    if (value === undefined) {
      value = this.#make(entry);
      alike.set(code, value);
      this.all.push(value);
    }
    return value;
  }
}

function below<K, V>(level: Level<Map<K, V>>, text: string): Map<K, V> {
  let next = level.get(text);
  if (!next) {
    next = new Map();
    level.set(text, next);
  }
  return next;
}
