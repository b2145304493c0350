// The program of the thread that parses a large ledger while it is first loaded.
import { parentPort, workerData } from "node:worker_threads";
import { skim } from "../src/ledger/jsonl/skim/skim.ts";

const batches = skim(workerData.fd, workerData.size);
parentPort?.on("message", () => {
  const { value: batch } = batches.next();
  parentPort?.postMessage(batch, batch && [batch.bytes.buffer, batch.numbers.buffer]);
});
