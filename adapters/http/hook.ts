import { z } from "zod";
import type { Core } from "../../src/core.ts";
import { serveHook } from "../hooks/serve-hook.ts";
import type { App } from "./app.ts";
import { MIB } from "./errors.ts";
import { described } from "./shapes.ts";

const object = z.looseObject({});

export function addHook(app: App, core: Core): void {
  const schema = { ...described("Claude Code's HTTP hook", object), body: object };
  const options = { schema, bodyLimit: 16 * MIB, config: { access: "agent", cutsBulk: true } } as const;
  app.post("/hooks/claude-code", options, async ({ body, bearer: { caller } }) => ({
    ...(await serveHook("claude-code", body, { core, agent: caller.agent, scope: caller.scope })),
  }));
}
