import { closeSync, constants, fstatSync, openSync, readSync, writeSync } from "node:fs";
import { readAt, writeAll } from "../../files/bytes.ts";
import { LINE_LIMIT } from "../entry.ts";
import { NEWLINE } from "./line.ts";

// Room is claimed with tabs. Between lines they are white space, and no JSON string holds one, so they can be found
// again if they land inside a line that another program was half-way through writing.
export const TAB = 0x09;

/** Appends room in one write, and returns its offset. */
export function claimRoom(path: string, length: number): number {
  const fd = openSync(path, constants.O_RDWR | constants.O_APPEND);
  try {
    const written = writeSync(fd, Buffer.alloc(length, TAB));
    if (written < length) {
      // A short write means a full disk, and only the next one says so.
      writeSync(fd, "\t");
      throw new Error("the disk took only part of a write");
    }
    // The descriptor now stands just past the room. Node can't say where that is, so count what lies beyond it.
    const scratch = Buffer.allocUnsafe(64 * 1024);
    for (let beyond = 0; ; ) {
      const { size } = fstatSync(fd);
      const read = readSync(fd, scratch, 0, scratch.length, null);
      if (read === 0) return size - beyond - length;
      beyond += read;
    }
  } finally {
    closeSync(fd);
  }
}

/** Moves unused room to the end of the line before it. `from` is before the room, and no later than that line's end. */
export function giveUpRoom(fd: number, from: number): void {
  const bytes = readAt(fd, from);
  const start = bytes.indexOf(TAB);
  const newline = start < 0 ? -1 : bytes.lastIndexOf(NEWLINE, start);
  if (newline < 0 || start - newline > LINE_LIMIT) return;
  let end = start;
  while (bytes[end] === TAB) end++;
  writeAll(fd, Buffer.concat([Buffer.alloc(end - start, " "), bytes.subarray(newline, start)]), from + newline);
}

/**
 * An attempt that a trim interrupted leaves its room as a blank line, or at the very end. This puts it at the end of
 * the line before, in the bytes that we are about to write back.
 */
export function joinBlankRoom(bytes: Buffer, isAtEnd: boolean): Buffer {
  for (let at = bytes.indexOf("\n\t"); at >= 0; at = bytes.indexOf("\n\t", at + 1)) {
    let end = at + 1;
    while (bytes[end] === TAB) end++;
    if (bytes[end] === NEWLINE) bytes.fill(" ", at, end);
    else if (end === bytes.length && isAtEnd) bytes.fill(" ", at).fill(NEWLINE, end - 1);
  }
  return bytes;
}
