import { closeSync, fdatasyncSync, fstatSync, ftruncateSync, mkdirSync, openSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { fileError } from "../../errors.ts";
import { readAt } from "../../files/bytes.ts";

/** Appends whole lines in one write, so that they can't interleave with another writer's. It needs no lock. */
export function appendLines(path: string, lines: string | Buffer, { flush = false } = {}): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const fd = openSync(path, "a+", 0o600);
    try {
      writeOrTakeBack(fd, Buffer.concat([Buffer.from(endsMidLine(fd) ? "\n" : ""), Buffer.from(lines)]));
      if (flush) fdatasyncSync(fd);
    } finally {
      closeSync(fd);
    }
  } catch (error) {
    throw fileError("write", path, error);
  }
}

/** White space after the last line is room that a resolve has claimed. */
function endsMidLine(fd: number): boolean {
  const { size } = fstatSync(fd);
  const last = readAt(fd, Math.max(0, size - 1024), Math.min(size, 1024)).findLast((byte) => byte !== 9 && byte !== 32);
  if (last === undefined || last === 10) return false;
  // A file that has grown meanwhile may have been caught in the middle of a write.
  return fstatSync(fd).size === size || endsMidLine(fd);
}

function writeOrTakeBack(fd: number, bytes: Buffer): void {
  const sizeBefore = fstatSync(fd).size;
  let written = 0;
  try {
    while (written < bytes.length) written += writeSync(fd, bytes, written);
  } catch (error) {
    if (written > 0 && fstatSync(fd).size === sizeBefore + written) ftruncateSync(fd, sizeBefore);
    throw error;
  }
}
