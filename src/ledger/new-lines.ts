import { FrictionError } from "../errors.ts";
import { type Entry, type Key, LINE_LIMIT } from "./entry.ts";
import { keysInOrder } from "./identity.ts";
import { parseLine } from "./parse.ts";
import type { NewLine, StoredLine } from "./store.ts";

export class NotAnEntry extends FrictionError {
  override name = "NotAnEntry";
}

/** Checks the lines of an append and gives each its key, leaving out those that repeat an earlier one's. */
export function* identify(lines: Iterable<NewLine>): Generator<StoredLine> {
  const keyOf = keysInOrder();
  const taken = new Set<Key>();
  let number = 0;
  for (const line of lines) {
    number++;
    const text = line.text.trim();
    const entry = checked(text);
    if (typeof entry === "string") throw new NotAnEntry(`Line ${number} is not an entry: ${entry}.`);
    entry.key = keyOf(entry, line.rank);
    if (taken.has(entry.key)) continue;
    taken.add(entry.key);
    yield { entry, text };
  }
}

function checked(text: string): Entry | string {
  if (Buffer.byteLength(text) > LINE_LIMIT) return "it is longer than the limit of 1 MiB";
  return text.includes("\n") ? "it holds a line break" : parseLine(text);
}
