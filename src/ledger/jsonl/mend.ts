import { NO_TIME } from "../../text/time.ts";
import { hasId, unrankedKey } from "../identity.ts";
import { NEWLINE, readLine, splitLines } from "./line.ts";
import type { Splice } from "./redo.ts";
import { TAB } from "./room.ts";

// protoAgent's trim reads the whole ledger and writes most of it back, with no lock. If it does either in the middle of
// our write, the file gets a seam: a broken line, with whole lines missing or doubled beside it.

interface Line {
  bytes: Buffer;
  /** Its entry's key, which a stamp does not change, or else its text. */
  name: string;
  /** Whether it has a time or an id, so that no later line can pass for it. */
  isUnique: boolean;
  isBroken: boolean;
  entries: { name: string; bytes: Buffer }[];
}

function linesOf(content: Buffer): Line[] {
  return splitLines(content.subarray(0, content.lastIndexOf(NEWLINE) + 1)).map((bytes) => {
    const entries: Line["entries"] = [];
    let isUnique = false;
    const cause = readLine(bytes, 0, bytes.length, (entry, start, end) => {
      entries.push({ name: String(unrankedKey(entry)), bytes: bytes.subarray(start, end) });
      isUnique ||= hasId(entry) || entry.time !== NO_TIME;
    });
    const isBroken = cause !== undefined || entries.length !== 1 || bytes.includes(0);
    return { bytes, name: entries.at(-1)?.name ?? bytes.toString("latin1").trim(), isUnique, isBroken, entries };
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
  // Lines with no time or id that follow ours may be new ones that only look the same.
  const last = end + ours.length - 1 - placeOf(lines[end - 1]);
  while (lines[end]?.isBroken || (end < last && placeOf(lines[end]) >= 0)) end++;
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
  const isDamaged = (line: Line, at: number) => (line.isBroken && !ours[placeOf(line)]?.isBroken) || isJoin(line, at);
  const held = found.filter((line) => !isStranger(line)).length;
  // Room that is still unused shows that the trim read the file before our write had reached its end.
  const hasLost = held < expected.length && (isSuspect || lines[end]?.bytes[0] === TAB);
  if (!found.some(isDamaged) && held <= expected.length && !hasLost) return undefined;

  const others = found
    .flatMap((line, at) => (isJoin(line, at) ? [] : line.entries))
    .filter(({ name }) => !places.has(name))
    .flatMap(({ bytes }) => [bytes, Buffer.of(NEWLINE)]);
  const bytes = Buffer.concat([...expected.map((line) => line.bytes), ...others]);
  const lengthOf = (some: Line[]) => some.reduce((sum, line) => sum + line.bytes.length, 0);
  // The last newline stays where it is, so that any spaces come before it.
  return { offset: lengthOf(lines.slice(0, start)), length: lengthOf(found) - 1, bytes: bytes.subarray(0, -1) };
}
