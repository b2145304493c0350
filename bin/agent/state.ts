import { cachedWorkingState } from "../../commands/agent/cached-state.ts";
import type { WorkingState } from "../../src/answers/match.ts";
import { showsWorkingState } from "../../src/backlog/working-state.ts";
import { type Agent, agentFrom } from "../../src/capture/agent.ts";
import { settingsFor } from "../../src/config/defaults.ts";
import { stateCache } from "../caches.ts";
import { EXIT, type Invocation } from "../invocation.ts";
import { plainLog } from "../plain-log.ts";
import { agentSettings } from "./settings.ts";

export async function state(invocation: Invocation): Promise<number> {
  const { block } = await readWorkingState(invocation, agentFrom(invocation.env, process.cwd()));
  if (block !== "") process.stdout.write(`${block}\n`);
  return EXIT.done;
}

export async function readWorkingState({ paths }: Invocation, agent: Agent): Promise<WorkingState> {
  const [settings, log] = [await agentSettings(paths), plainLog()];
  if (!showsWorkingState(settingsFor(settings, agent))) return { block: "", hints: [] };
  return cachedWorkingState(agent, { paths, settings, log, clock: Date.now, cache: stateCache(paths) });
}
