// Loaded into a server with --import: on SIGUSR2, prints what the process has used. With --expose-gc it collects first.
import { readdirSync } from "node:fs";
import { collectGarbage } from "./measure.ts";

export interface Usage {
  heldMb: number;
  peakMb: number;
  cpuMs: number;
  files: number;
}

process.on("SIGUSR2", () => {
  collectGarbage();
  const { heapUsed, external } = process.memoryUsage();
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  const usage: Usage = {
    heldMb: (heapUsed + external) / 1e6,
    peakMb: (maxRSS * 1024) / 1e6,
    cpuMs: (userCPUTime + systemCPUTime) / 1000,
    files: readdirSync("/dev/fd").length,
  };
  console.log(`usage ${JSON.stringify(usage)}`);
});
