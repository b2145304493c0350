import type { CommandAction } from "../../src/reply.ts";
import { number } from "../../src/text/words.ts";
import { type Passage, type Written, write } from "./passages.ts";

/** A passage cut shorter than this says too little to keep. */
const SHORTEST_TEXT = 20;
const ROOM_FOR_COUNT = 40;

export interface Fitted extends Written {
  /** Those of the rows that are shown. */
  buttons: CommandAction[];
}

/**
 * Shares `room` between blocks. Short ones stay whole and long ones split the rest evenly, so that a long list
 * can't push out the warning beneath it.
 */
export function fitBlocks(blocks: Passage[][], room: number): Fitted[] {
  const fitted = blocks.map((passages) => fitBlock(passages, room));
  if (fitted.reduce((sum, { size }) => sum + size, 0) <= room) return fitted;
  const shortestFirst = fitted.map(({ size }, index) => ({ size, index })).sort((a, b) => a.size - b.size);
  let left = room;
  shortestFirst.forEach(({ index }, rank) => {
    const block = fitBlock(blocks[index] ?? [], Math.floor(left / (blocks.length - rank)));
    fitted[index] = block;
    left -= block.size;
  });
  return fitted;
}

function fitBlock(passages: Passage[], room: number): Fitted {
  const whole = fill(passages, room);
  if (whole.shown === passages.length) return whole;
  const part = fill(passages, room - ROOM_FOR_COUNT);
  const count = `-# … and ${number(passages.length - part.shown)} more that did not fit`;
  if (part.shown === 0 || part.size + count.length >= room) return part;
  return { ...part, pieces: [...part.pieces, count], size: part.size + count.length + 1 };
}

function fill(passages: Passage[], room: number): Fitted & { shown: number } {
  const filled = { pieces: [] as string[], buttons: [] as CommandAction[], size: 0, cut: false, shown: 0 };
  for (const passage of passages) {
    const written = longestWithin(passage, room - filled.size);
    if (!written) return { ...filled, cut: true };
    filled.pieces.push(...written.pieces);
    filled.buttons.push(...(passage.buttons ?? []));
    filled.size += written.size;
    filled.cut ||= written.cut;
    filled.shown++;
  }
  return filled;
}

/** Text is cut before it is escaped, so that no cut leaves half a mark; the length that fits is found by bisection. */
function longestWithin(passage: Passage, room: number): Written | undefined {
  if (room <= 0) return undefined;
  const whole = write(passage, room + 1);
  if (whole.size <= room) return whole;
  let best: Written | undefined;
  for (let low = SHORTEST_TEXT, high = room; low <= high; ) {
    const middle = (low + high) >> 1;
    const written = write(passage, middle);
    if (written.size > room) high = middle - 1;
    else [best, low] = [written, middle + 1];
  }
  return best;
}
