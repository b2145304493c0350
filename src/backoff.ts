export interface Backoff {
  first: number;
  longest: number;
  /** The largest share of a wait that is cut at random, so that clients don't all return at once. */
  jitter?: number;
}

/** How many milliseconds to wait before another try. The wait doubles with each earlier failure. */
export function backoffMs(earlierFailures: number, { first, longest, jitter = 0.25 }: Backoff): number {
  return Math.min(first * 2 ** earlierFailures, longest) * (1 - jitter * Math.random());
}
