import { NO_TIME } from "../../text/time.ts";
import { hasId, unrankedKey } from "../identity.ts";
import { NEWLINE, readLine, splitLines } from "./line.ts";
import type { Splice } from "./redo.ts";

// protoAgent's trim reads the whole ledger and writes most of it back, with no lock. If it does either in the middle of
// our write, the file gets a seam: a broken line, with whole lines missing or doubled beside it.

interface Line {
  bytes: Buffer;
  /** Its entries' keys, which a stamp does not change, or else its text. */
  name: string;
  /** Whether it has a time or an id, so that no later line can pass for it. */
  isUnique: boolean;
  isBroken: boolean;
  entries: Buffer[];
}

function linesOf(content: Buffer): Line[] {
  return splitLines(content.subarray(0, content.lastIndexOf(NEWLINE) + 1)).map((bytes) => {
    const [keys, entries]: [number[], Buffer[]] = [[], []];
    let isUnique = false;
    const cause = readLine(bytes, 0, bytes.length, (entry, start, end) => {
      keys.push(unrankedKey(entry));
      entries.push(bytes.subarray(start, end));
      isUnique ||= hasId(entry) || entry.time !== NO_TIME;
    });
    const isBroken = cause !== undefined || entries.length === 0 || bytes.includes(0);
    return { bytes, name: keys.join() || bytes.toString("latin1").trim(), isUnique, isBroken, entries };
  });
}

/**
 * The splice that restores, in a ledger's content, the lines that we `wrote`, from the first one that the trim kept.
 * Lines that are merely missing may have been deleted on purpose, so they count as damage only if `isSuspect`.
 */
export function mending(content: Buffer, wrote: Buffer, isSuspect: boolean): Splice | undefined {
  const [lines, ours] = [linesOf(content), linesOf(wrote)];
  const places = new Map(ours.map(({ name }, place) => [name, place] as const).reverse());
  const placeOf = (line: Line | undefined) => (line && places.get(line.name)) ?? -1;
  const isAnchor = (line: Line) => line.isUnique && placeOf(line) >= 0;
  let [start, end] = [lines.findIndex(isAnchor), lines.findLastIndex(isAnchor) + 1];
  if (start < 0) return undefined;
  const expected = ours.slice(placeOf(lines[start]));
  if (lines[start - 1]?.isBroken && placeOf(lines[start - 1]) < 0) start--;
  while (lines[end]?.isBroken || placeOf(lines[end]) >= 0) end++;
  const found = lines.slice(start, end);

  const isStranger = (line: Line) => placeOf(line) < 0;
  // Two halves of lines that are alike can make valid JSON. Unlike a real entry, it stands where our lines jump.
  const isJoin = (line: Line, at: number) => {
    const next = found[at + 1] as Line;
    return (
      isStranger(line) &&
      !line.isBroken &&
      !isStranger(next) &&
      !next.isBroken &&
      placeOf(next) !== placeOf(found[at - 1]) + 1
    );
  };
  const isDamaged = (line: Line, at: number) =>
    line.bytes.includes(0) || (isStranger(line) && line.isBroken) || isJoin(line, at);
  const held = found.filter((line) => !isStranger(line)).length;
  const isDoubled =
    new Set(found.filter(isAnchor).map(({ name }) => name)).size < found.filter(isAnchor).length &&
    held !== expected.length;
  if (!found.some(isDamaged) && !isDoubled && !(isSuspect && held < expected.length)) return undefined;

  const others = found.flatMap((line, at) => (isStranger(line) && !isJoin(line, at) ? line.entries : []));
  const bytes = Buffer.concat([
    ...expected.map((line) => line.bytes),
    ...others.flatMap((entry) => [entry, Buffer.of(NEWLINE)]),
  ]);
  const lengthOf = (some: Line[]) => some.reduce((sum, line) => sum + line.bytes.length, 0);
  // The last newline stays where it is, so that any spaces come before it.
  return { offset: lengthOf(lines.slice(0, start)), length: lengthOf(found) - 1, bytes: bytes.subarray(0, -1) };
}
