import { setImmediate } from "node:timers/promises";

const SLICE_MS = 3;

export interface Pace {
  /** Whether the time slice is used up. It reads the clock, so ask once per item of work, not once per byte. */
  due(): boolean;
  /** Lets the event loop turn, then starts a new slice. */
  rest(): Promise<void>;
}

/** Keeps a long loop from holding up everything else: `if (pace.due()) await pace.rest();` */
export function startPace(sliceMs = SLICE_MS): Pace {
  let end = performance.now() + sliceMs;
  return {
    due: () => performance.now() >= end,
    async rest() {
      await setImmediate();
      end = performance.now() + sliceMs;
    },
  };
}

/** A store reads this many lines in a few milliseconds. */
const BATCH = 200;

/** The items a batch at a time, letting the event loop turn in between. */
export async function* pacedBatches<T>(items: readonly T[]): AsyncGenerator<T[]> {
  const pace = startPace();
  for (let start = 0; start < items.length; start += BATCH) {
    yield items.slice(start, start + BATCH);
    if (pace.due()) await pace.rest();
  }
}

/** `Array.map` that lets the event loop turn. A short array is done at one go. */
export async function mapPaced<T, U>(items: readonly T[], convert: (item: T, index: number) => U): Promise<U[]> {
  const pace = startPace();
  const converted: U[] = [];
  for (const [index, item] of items.entries()) {
    if (index % 32 === 31 && pace.due()) await pace.rest();
    converted.push(convert(item, index));
  }
  return converted;
}
