import type { McpHttpHandler } from "@modelcontextprotocol/server";
import type { Core } from "../../src/core.ts";
import type { App } from "./app.ts";
import type { Bearer } from "./auth.ts";
import { Refusal } from "./errors.ts";

export function addMcp(app: App, core: Core): void {
  // The SDK is slow to import, and many servers are never asked.
  let loading: Promise<McpHttpHandler> | undefined;
  app.addHook("preClose", async () => (await loading)?.close());

  app.route({
    // The SDK answers GET and DELETE with the 405 by which a client learns that there are no sessions.
    method: ["POST", "GET", "DELETE"],
    url: "/mcp",
    exposeHeadRoute: false,
    config: { access: "agent" },
    schema: { summary: "The agent's MCP tools, over Streamable HTTP" },
    async handler({ method, headers, body, bearer }) {
      if (!isOwnOrigin(headers.origin, core.settings.http.public_url))
        throw new Refusal(403, "Requests from a web page are accepted only from this machine or from http.public_url.");
      loading ??= loadHandler(core);
      const named = Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]);
      const request = new Request("http://localhost/mcp", { method, headers: named });
      const authInfo = { token: "", clientId: bearer.caller.id, scopes: [], extra: { bearer } };
      return (await loading).fetch(request, { parsedBody: body, authInfo });
    },
  });
}

/** Only browsers send an origin. The Host header proves nothing, since a page that rebinds its DNS name controls both. */
function isOwnOrigin(origin: string | undefined, publicUrl: string | undefined): boolean {
  if (origin === undefined) return true;
  if (!URL.canParse(origin)) return false;
  const url = new URL(origin);
  const isLoopback = ["localhost", "127.0.0.1", "[::1]"].includes(url.hostname);
  return isLoopback || (publicUrl !== undefined && url.origin === new URL(publicUrl).origin);
}

async function loadHandler(core: Core): Promise<McpHttpHandler> {
  const [{ createMcpHandler }, { createMcpServer }] = await Promise.all([
    import("@modelcontextprotocol/server"),
    import("../mcp/server.ts"),
  ]);
  return createMcpHandler(
    ({ authInfo }) => {
      const bearer = authInfo?.extra?.bearer as Bearer;
      return createMcpServer({ core, agent: bearer.caller.name, scope: bearer.caller.scope });
    },
    // The tools never change, and a stream left open to say so would outlive its token.
    { maxSubscriptions: 0 },
  );
}
