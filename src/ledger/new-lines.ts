import { FrictionError } from "../errors.ts";
import { type Entry, LINE_LIMIT } from "./entry.ts";
import { keysInOrder } from "./identity.ts";
import { parseLine } from "./parse.ts";
import type { NewLine, StoredLine } from "./store.ts";

export class NotAnEntry extends FrictionError {
  override name = "NotAnEntry";
}

/** Checks the lines of an append and gives each its key, leaving out those that repeat an earlier one's. */
export function identify(lines: readonly NewLine[]): StoredLine[] {
  const keyOf = keysInOrder();
  const taken = new Set<number>();
  const identified: StoredLine[] = [];
  lines.forEach((line, index) => {
    const text = line.text.trim();
    const entry = checked(text);
    if (typeof entry === "string") throw new NotAnEntry(`Line ${index + 1} is not an entry: ${entry}.`);
    entry.key = keyOf(entry, line.rank);
    if (taken.add(entry.key).size > identified.length) identified.push({ entry, text });
  });
  return identified;
}

function checked(text: string): Entry | string {
  // Counting the bytes costs a pass over the text, and no character takes more than three.
  if (3 * text.length > LINE_LIMIT && Buffer.byteLength(text) > LINE_LIMIT)
    return "it is longer than the limit of 1 MiB";
  return text.includes("\n") ? "it holds a line break" : parseLine(text);
}
