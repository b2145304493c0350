import { CLIENT_INFO_META_KEY, McpServer } from "@modelcontextprotocol/server";
import { type AgentContext, catchUp, viewOf } from "../../commands/agent/context.ts";
import { AGENT_TOOLS } from "../../commands/agent/tools.ts";
import manifest from "../../package.json" with { type: "json" };
import { type Agent, agentWithToken } from "../../src/capture/agent.ts";
import { disabledNotice } from "../../src/capture/vent.ts";
import { triagePrompt } from "../../src/insight/triage-prompt.ts";
import { callerOf } from "./caller.ts";

export interface McpOptions extends Omit<AgentContext, "agent"> {
  /** A name alone is that of an agent's token. */
  agent: Agent | string;
  /** Offers only the tools that change nothing. */
  readOnly?: boolean;
}

/** One agent's MCP server, for any transport. It holds no state, so HTTP may make one for each request. */
export function createMcpServer({ core, agent, scope, standIn, readOnly }: McpOptions): McpServer {
  const context = { core, scope, standIn, agent: typeof agent === "string" ? agentWithToken(agent) : agent };
  const server = new McpServer({ name: "friction", version: manifest.version });
  for (const { name, description, isReadOnly, schema, run } of AGENT_TOOLS) {
    if (readOnly && !isReadOnly) continue;
    const annotations = { readOnlyHint: isReadOnly, destructiveHint: false, openWorldHint: false };
    server.registerTool(name, { description, inputSchema: schema, annotations }, async (input, { mcpReq }) => {
      // A newer client names itself in each request, and an older one when it connects.
      const client = Object(mcpReq.envelope)[CLIENT_INFO_META_KEY] ?? server.server.getClientVersion();
      const agent = await callerOf(context, { tool: name, args: input }, String(client?.name), mcpReq._meta);
      const { text, isError } = await run({ ...context, agent }, input, mcpReq.signal);
      return { content: [{ type: "text", text }], isError };
    });
  }
  const description = "Groups this agent's open friction by cause and drafts what is worth filing. Changes nothing.";
  server.registerPrompt("friction_triage", { description }, async () => {
    const { enabled } = await catchUp(context);
    const text = enabled ? await triagePrompt(core, viewOf(context)) : disabledNotice(context.agent);
    return { messages: [{ role: "user", content: { type: "text", text } }] };
  });
  return server;
}
