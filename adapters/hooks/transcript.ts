import { closeSync, openSync, statSync } from "node:fs";
import { memo, recall, revise } from "../../src/capture/memo.ts";
import { readAt } from "../../src/files/bytes.ts";
import type { State } from "../../src/state/state.ts";
import { fieldsIn, type PastCall, type TranscriptReader } from "./harness.ts";

const CHUNK_BYTES = 1024 * 1024;
/** A longer record is an image or the like, and is skipped. */
const LONGEST_RECORD = 32 * 1024 * 1024;
const NEWLINE = 10;

/** The calls in a transcript from `start` on, a chunk at a time, each with the offset that has been read up to. */
export function* readCalls(path: string, read: TranscriptReader, start = 0): Generator<[PastCall[], number]> {
  const fd = openSync(path, "r");
  try {
    for (let offset = start, length = CHUNK_BYTES; ; ) {
      const chunk = readAt(fd, offset, length);
      const isLast = chunk.length < length;
      const whole = chunk.lastIndexOf(NEWLINE) + 1;
      if (whole === 0 && !isLast && length < LONGEST_RECORD) {
        length *= 2;
        continue;
      }
      const calls: PastCall[] = [];
      for (let at = 0; at < (isLast ? chunk.length : whole); ) {
        const end = chunk.indexOf(NEWLINE, at) + 1 || chunk.length;
        calls.push(...read(fieldsIn(chunk.toString("utf8", at, end))));
        at = end;
      }
      // A last line with no end may be half-written, so the next reading starts before it.
      offset += isLast ? whole : whole || length;
      length = CHUNK_BYTES;
      yield [calls, offset];
      if (isLast) return;
    }
  } finally {
    closeSync(fd);
  }
}

const READ_UP_TO = memo<number>("transcripts-read");

/** The calls written since a hook last looked. What a transcript held before its first turn with us is left to `scan`. */
export async function newCalls(path: string, read: TranscriptReader, state: State, isTurn: boolean) {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const known = await recall(state, READ_UP_TO, path);
  const start = Math.min(size, known ?? (isTurn ? size : 0));
  const chunks = start < size ? [...readCalls(path, read, start)] : [];
  const end = chunks.at(-1)?.[1] ?? start;
  if (end !== known) await revise(state, READ_UP_TO, path, () => end);
  return chunks.flatMap(([calls]) => calls);
}
