import { type Agent, agentFrom } from "../../src/capture/agent.ts";
import { glance } from "../../src/capture/glance.ts";
import { EXIT, type Invocation } from "../invocation.ts";
import { plainLog } from "../plain-log.ts";
import { agentSettings } from "./settings.ts";

export async function state(invocation: Invocation): Promise<number> {
  const block = await readWorkingState(invocation, agentFrom(invocation.env, process.cwd()));
  if (block !== "") process.stdout.write(`${block}\n`);
  return EXIT.done;
}

export async function readWorkingState({ paths }: Invocation, agent: Agent): Promise<string> {
  return glance(agent, paths, await agentSettings(paths), plainLog(), Date.now());
}
