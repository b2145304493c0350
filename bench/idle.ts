import { setTimeout as sleep } from "node:timers/promises";

const SPAN_MS = 400;
/** Background work takes a whole core, and answering a question now and then takes far less than this. */
const IDLE_SHARE = 0.25;

/** Waits until a process has done what it does in the background, such as grouping. */
export async function untilIdle(cpuMs: () => number | Promise<number>): Promise<void> {
  for (let quietSpans = 0; quietSpans < 3; ) {
    const before = await cpuMs();
    await sleep(SPAN_MS);
    quietSpans = (await cpuMs()) - before < IDLE_SHARE * SPAN_MS ? quietSpans + 1 : 0;
  }
}
