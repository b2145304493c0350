import type { FileHandle } from "node:fs/promises";
import { hashBytes, viewOf } from "../hash.ts";
import type { Layout } from "./layout.ts";

const CHUNK_BYTES = 2 * 1024 * 1024;

export interface Splice {
  row: number;
  /** Bytes after the entry that go with it. */
  trailing?: number;
  /** What to put in the entry's place, or `undefined` to leave it. */
  edit(line: Buffer): Buffer | undefined;
}

/**
 * Copies the bytes that a layout covers, decoding none but those of the spliced rows, which must be in order.
 * False if the source is not what the layout says.
 */
export async function copyWithSplices(
  source: FileHandle,
  draft: FileHandle,
  layout: Layout,
  splices: readonly Splice[],
): Promise<boolean> {
  // Two buffers, so that one is read while the other is written.
  const buffers = [0, 1].map(() => Buffer.allocUnsafe(Math.min(CHUNK_BYTES, layout.end)));
  let writing = Promise.resolve();
  let next = 0;
  try {
    for (let base = 0, turn = 0; base < layout.end; turn ^= 1) {
      const chunk = buffers[turn] as Buffer;
      let length = Math.min(chunk.length, layout.end - base);
      if ((await source.read(chunk, 0, length, base)).bytesRead < length) return false;

      const view = viewOf(chunk);
      const parts: Buffer[] = [];
      let copied = 0;
      for (; next < splices.length; next++) {
        const { row, trailing = 0, edit } = splices[next] as Splice;
        const start = (layout.offsets[row] as number) - base;
        const end = start + (layout.lengths[row] as number);
        if (end + trailing > length) {
          length = Math.min(length, start);
          break;
        }
        if ((hashBytes(view, start, end) | 0) !== layout.sums[row]) return false;
        const edited = edit(chunk.subarray(start, end));
        if (!edited) continue;
        parts.push(chunk.subarray(copied, start), edited);
        copied = end + trailing;
      }
      parts.push(chunk.subarray(copied, length));
      base += length;

      await writing;
      writing = writeParts(draft, parts);
      // It is awaited on the next turn; until then a failure must not count as unhandled.
      writing.catch(() => {});
    }
    return true;
  } finally {
    await writing;
  }
}

async function writeParts(draft: FileHandle, parts: Buffer[]): Promise<void> {
  const { bytesWritten } = await draft.writev(parts);
  // A short write means a full disk; writing the rest brings out the error.
  if (bytesWritten < parts.reduce((sum, part) => sum + part.length, 0)) {
    await draft.writeFile(Buffer.concat(parts).subarray(bytesWritten));
  }
}
