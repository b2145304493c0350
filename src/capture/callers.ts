// Most harnesses don't tell an MCP server which session calls it. They do tell a hook, just before the call.
import { hashText } from "../ledger/hash.ts";
import type { State } from "../state/state.ts";
import { HOUR } from "../text/time.ts";
import type { Agent } from "./agent.ts";
import { memo, recall, revise } from "./memo.ts";
import type { ToolCall } from "./toolset.ts";

const CALLERS = memo<{ sessionId?: string; time: number }>("tool-callers");

/** The call's own words tell apart two sessions that work in one folder. */
function keyOf({ name, repo, harness }: Agent, { tool, args }: ToolCall): string {
  const { summary, message, id } = Object(args);
  return `${hashText(JSON.stringify([name, repo, harness, tool, summary, message, id]))}`;
}

export const noteCaller = (state: State, agent: Agent, call: ToolCall): Promise<void> =>
  revise(state, CALLERS, keyOf(agent, call), () => ({ sessionId: agent.sessionId, time: Date.now() }));

export async function sessionThatCalls(state: State, agent: Agent, call: ToolCall): Promise<string | undefined> {
  const noted = await recall(state, CALLERS, keyOf(agent, call));
  return noted && Date.now() - noted.time < HOUR ? noted.sessionId : undefined;
}
