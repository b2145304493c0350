import { ownedBy } from "../../src/backlog/ownership.ts";
import { type Scope, View } from "../../src/backlog/view.ts";
import type { Agent } from "../../src/capture/agent.ts";
import { settingsFor } from "../../src/config/defaults.ts";
import type { FrictionSettings } from "../../src/config/schema.ts";
import type { Core } from "../../src/core.ts";
import type { Caller } from "../chat.ts";
import { agentProblems } from "./problems.ts";

/** The agent that asks, and the core that it works on. Every agent operation takes one. */
export interface AgentContext {
  core: Core;
  agent: Agent;
  /** Stands for the run where the agent has no session. */
  standIn?: string;
  /** The entries that it reaches; by default, its own. Pass the same function each time, and its signals stay cached. */
  scope?: Scope;
}

export const viewOf = ({ core, agent, scope }: AgentContext): View => new View(core.backlog, scope ?? ownedBy(agent));

export const asCaller = ({ name }: Agent): Caller => ({ platform: "agent", id: name, name });

export const settingsOf = ({ core, agent }: AgentContext): FrictionSettings => settingsFor(core.settings, agent);

export const problemsOf = ({ core, agent }: AgentContext): string[] =>
  agentProblems(core, { hasToken: agent.sentBy !== undefined });

/** Takes in what has changed, ledgers that have appeared included, and gives the agent's settings. */
export async function catchUp(context: AgentContext): Promise<FrictionSettings> {
  await context.core.findLedgers();
  await context.core.catchUp();
  return settingsOf(context);
}
