import { on } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { Stamp } from "../../entry.ts";
import type { SkippedLine } from "../../store.ts";
import { type Batch, FIELDS, type Traits } from "./batch.ts";
import { SkimmedEntry } from "./skimmed-entry.ts";

/** Below this, the thread would save less than it takes to start. */
const SMALLEST_BYTES = 24 * 1024 * 1024;
/** How many batches the thread may be ahead while this one is busy, which bounds their memory at 64 MB. */
const AHEAD = 256;

export interface Skimmed {
  bytes: Buffer;
  entries: SkimmedEntry[];
  lines: number;
  skipped: SkippedLine[];
}

export const isWorthSkimming = (size: number): boolean => size >= SMALLEST_BYTES && availableParallelism() > 1;

/** A file's lines from the start, as far as a second thread gets. `program` is the built `bin/skimmer.ts`. */
export async function* skimmed(program: URL, fd: number, size: number): AsyncGenerator<Skimmed> {
  const worker = new Worker(program, { workerData: { fd, size }, execArgv: [] });
  try {
    for (let asked = 0; asked < AHEAD; asked++) worker.postMessage("next");
    yield* receive(worker);
  } finally {
    // Before the caller closes the file, whose number could then be another's.
    await worker.terminate();
  }
}

async function* receive(worker: Worker): AsyncGenerator<Skimmed> {
  const traits: Traits[] = [];
  const stamps: Stamp[] = [];
  for await (const [batch] of on(worker, "message") as AsyncIterable<[Batch | undefined]>) {
    if (!batch) return;
    worker.postMessage("next");
    const { numbers, summaries, lines, skipped } = batch;
    const bytes = Buffer.from(batch.bytes.buffer, batch.bytes.byteOffset, batch.bytes.length);
    // Strings from another thread are compared letter by letter, and short ones from `JSON.parse` by address.
    traits.push(...JSON.parse(JSON.stringify(batch.newTraits)));
    stamps.push(...batch.newStamps);
    const tables = { bytes, traits, stamps, summaries };
    const entries: SkimmedEntry[] = [];
    for (let row = 0; row < numbers.length; row += FIELDS) entries.push(new SkimmedEntry(numbers, row, tables));
    yield { bytes, entries, lines, skipped };
  }
}
