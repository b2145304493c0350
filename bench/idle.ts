import { setTimeout as sleep } from "node:timers/promises";

const SPAN_MS = 400;

/** Waits until a process has done what it does in the background, such as grouping. */
export async function untilIdle(cpuMs: () => number | Promise<number>): Promise<void> {
  for (let used = Infinity; used > SPAN_MS / 20; ) {
    const before = await cpuMs();
    await sleep(SPAN_MS);
    used = (await cpuMs()) - before;
  }
}
