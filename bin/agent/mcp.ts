import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createMcpServer } from "../../adapters/mcp/server.ts";
import { agentFrom } from "../../src/capture/agent.ts";
import { Core } from "../../src/core.ts";
import { randomId } from "../../src/ledger/compose.ts";
import { indexCache } from "../caches.ts";
import { EXIT, type Invocation } from "../invocation.ts";
import { plainLog } from "../plain-log.ts";

/** Serves until the client closes our input. */
export async function mcp({ env, paths }: Invocation, { readOnly }: { readOnly?: boolean }): Promise<number> {
  const log = plainLog();
  const core = await Core.open({ paths, log, survivesBadConfig: true, cache: indexCache(paths) });
  const agent = agentFrom(env, process.cwd());
  const standIn = randomId();
  serveStdio(() => createMcpServer({ core, agent, standIn, readOnly }), {
    onerror: (error) => log.warn(error.message),
  });
  // Not the end of the input: a call that is under way then still has its entry to write.
  await new Promise((resolve) => process.once("beforeExit", resolve));
  await core.close();
  return EXIT.done;
}
