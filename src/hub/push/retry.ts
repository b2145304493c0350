import { setTimeout as sleep } from "node:timers/promises";
import { backoffMs } from "../../backoff.ts";
import { SECOND } from "../../text/time.ts";
import { HubAway } from "./remote.ts";

const RETRY_WAIT = { first: SECOND / 4, longest: 15 * SECOND };

export interface Patience {
  /** Told of each failure with the number of those before it. False gives up. */
  goOn(error: HubAway, failures: number): boolean;
  stopped: AbortSignal;
}

/** Tries again while the hub is away, ever more slowly, and at random so that machines don't all return at once. */
export async function retrying<T>(work: () => Promise<T>, { goOn, stopped }: Patience): Promise<T> {
  for (let failures = 0; ; failures++) {
    try {
      return await work();
    } catch (error) {
      if (stopped.aborted || !(error instanceof HubAway) || !goOn(error, failures)) throw error;
    }
    await sleep(backoffMs(failures, RETRY_WAIT), undefined, { signal: stopped });
  }
}
