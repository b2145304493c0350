import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import type { Agent } from "../../src/capture/agent.ts";
import { capture, type Run } from "../../src/capture/capture.ts";
import type { Tries } from "../../src/capture/loops.ts";
import type { Found } from "../../src/capture/recorded.ts";
import type { FrictionSettings } from "../../src/config/schema.ts";
import { codeOf, fileError } from "../../src/errors.ts";
import type { HarnessName, PastCall } from "./harness.ts";
import { HARNESSES } from "./harnesses.ts";
import { readCalls } from "./transcript.ts";

export interface Transcript {
  harness: HarnessName;
  path: string;
  size: number;
  madeAt: number;
  /** The folder that its session worked in, if only a file beside it says so. */
  cwd: string;
}

/** The transcripts under a folder that were written to since a time. */
export function transcriptsIn(folder: string, harness: HarnessName, since: number, warn: (error: Error) => void) {
  const found: Transcript[] = [];
  function walk(here: string, outerCwd: string): void {
    try {
      const marker = join(here, ".project_root");
      const cwd = existsSync(marker) ? readFileSync(marker, "utf8").trim() : outerCwd;
      for (const item of readdirSync(here, { withFileTypes: true })) {
        const path = join(here, item.name);
        if (item.isDirectory()) walk(path, cwd);
        if (!item.isFile() || !path.endsWith(".jsonl")) continue;
        // Gemini CLI keeps tools' output and other scratch files beside its chats.
        if (harness === "gemini" && !path.includes(`${sep}chats${sep}`)) continue;
        const { size, mtimeMs, birthtimeMs } = statSync(path);
        if (mtimeMs >= since) found.push({ harness, path, size, madeAt: birthtimeMs || mtimeMs, cwd });
      }
    } catch (error) {
      if (codeOf(error) !== "ENOENT") warn(fileError("read", here, error));
    }
  }
  walk(folder, "");
  return found;
}

export interface ScanSurroundings {
  since: number;
  agentAt(harness: HarnessName, cwd: string): Agent;
  settings(agent: Agent): FrictionSettings;
  /** The tools that each agent has been seen to use, which this adds to. */
  toolsUsed: Set<string>;
}

/** A transcript's friction, a chunk at a time, each with the offset that has been read up to. */
export async function* frictionIn(transcript: Transcript, around: ScanSurroundings): AsyncGenerator<[Found[], number]> {
  const { harness, path } = transcript;
  const { toolset, transcriptReader } = HARNESSES[harness];
  if (!transcriptReader) return;
  let tries: Tries = [];
  const agentOf = ({ cwd }: PastCall) => around.agentAt(harness, cwd || transcript.cwd);
  const toolKey = (tool: string, call: PastCall) => [harness, tool, agentOf(call).name, agentOf(call).repo].join("/");
  const runOf = (call: PastCall): Run => ({
    sessionId: call.sessionId,
    toolset,
    settings: async () => around.settings(agentOf(call)),
    hasUsed: async (tool) => around.toolsUsed.has(toolKey(tool, call)),
    noteUse: async (tool) => void around.toolsUsed.add(toolKey(tool, call)),
    async reviseTries(change) {
      tries = change(tries);
    },
    async forgetTries() {
      tries = [];
    },
  });

  for (const [calls, offset] of readCalls(path, transcriptReader())) {
    const found: Found[] = [];
    for (const call of calls) {
      if (!(call.time >= around.since) || call.id === "") continue;
      for (const report of (await capture(call, runOf(call))).reports) {
        const agent = { ...agentOf(call), harness, sessionId: call.sessionId, branch: call.branch };
        found.push({ report, agent, time: call.time, callId: call.id });
      }
    }
    yield [found, offset];
  }
}
