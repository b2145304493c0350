import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { SECOND } from "../../src/text/time.ts";

const ROOM_BYTES = 60e6;
const LEAST_PERCENT = 15;

/**
 * Left to itself, V8 lets the heap grow to several times what is in use before it collects. It takes a limit only as a
 * share, and a small share of a small heap would have it collect all the time, so the share follows the heap's size.
 */
export function limitHeapGrowth(): void {
  const adjust = () => {
    const percent = Math.round((100 * ROOM_BYTES) / getHeapStatistics().used_heap_size);
    setFlagsFromString(`--heap-growing-percent=${Math.max(LEAST_PERCENT, percent)}`);
  };
  setInterval(adjust, SECOND).unref();
}
