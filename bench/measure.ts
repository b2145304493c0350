/** One figure beside its baseline from the same run. */
export interface Result {
  what: string;
  ours: number;
  baseline: number;
  against: string;
  unit?: "MB" | "files" | "ms of CPU";
  target: Target;
}

/** So many times faster, at most so many times as much, or at most so many milliseconds more. */
export type Target = { faster: number } | { within: number } | { behindMs: number };

/** How long each verb took through one interface. These have no target, and are shown in a table of their own. */
export interface VerbTimes {
  through: string;
  times: Map<string, number>;
}

export type Group = () => AsyncGenerator<Result | VerbTimes>;

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] as number;
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of `runs` values, taken one after another. */
export async function medianOf(runs: number, sample: (run: number) => Promise<number> | number): Promise<number> {
  const values: number[] = [];
  for (let run = 0; run < runs; run++) values.push(await sample(run));
  return median(values);
}

/** Medians of two things timed in turn, so that a noisy moment falls on both. */
export async function inTurns(runs: number, ours: () => unknown, baseline: () => unknown) {
  const pairs: [number, number][] = [];
  for (let run = 0; run < runs; run++) pairs.push([await timed(ours), await timed(baseline)]);
  return { ours: median(pairs.map(([time]) => time)), baseline: median(pairs.map(([, time]) => time)) };
}

export function collectGarbage(): void {
  globalThis.gc?.();
  globalThis.gc?.();
}

export function judge({ ours, baseline, target }: Result): { ratio: string; target: string; isMet: boolean } {
  if ("faster" in target) {
    const ratio = `${figure(baseline / ours)}× faster`;
    return { ratio, target: `${figure(target.faster)}× faster`, isMet: baseline / ours >= target.faster };
  }
  if ("within" in target) {
    return {
      ratio: `${figure(ours / baseline)}×`,
      target: `≤ ${target.within}×`,
      isMet: ours / baseline <= target.within,
    };
  }
  const behind = ours - baseline;
  return { ratio: `${figure(behind)} ms behind`, target: `≤ ${target.behindMs} ms`, isMet: behind <= target.behindMs };
}

export const figure = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 3 });
