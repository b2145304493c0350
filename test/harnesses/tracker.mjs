// Someone else's MCP server, whose one tool fails with the words that it is given.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

serveStdio(() => {
  const server = new McpServer({ name: "tracker", version: "1.0.0" });
  const about = { inputSchema: z.object({ error: z.string() }), annotations: { readOnlyHint: true } };
  server.registerTool("fail", about, ({ error }) => ({ content: [{ type: "text", text: error }], isError: true }));
  return server;
});
