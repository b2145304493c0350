import type { AgentContext } from "../../commands/agent/context.ts";
import type { Agent } from "../../src/capture/agent.ts";
import { sessionThatCalls } from "../../src/capture/callers.ts";
import type { ToolCall } from "../../src/capture/toolset.ts";
import { fieldsOf, HARNESS_NAMES, textOf } from "../hooks/harness.ts";
import { HARNESSES } from "../hooks/harnesses.ts";

/**
 * The agent behind one call. The server's environment is the last resort: a harness may pass none, may have inherited
 * it from another, and keeps the server running when a new session starts.
 */
export async function callerOf({ core, agent }: AgentContext, call: ToolCall, client: string, meta: unknown) {
  const harness = HARNESS_NAMES.find((name) => HARNESSES[name].mcpClient.test(client)) ?? agent.harness;
  const inherited = harness === agent.harness ? agent.sessionId : undefined;
  const { sessionId, threadId } = fieldsOf(meta);
  const noted = () => sessionThatCalls(core.state, { ...agent, harness }, call).catch(() => undefined);
  return {
    ...agent,
    harness,
    sessionId: textOf(sessionId ?? threadId) || (await noted()) || inherited,
  } satisfies Agent;
}
