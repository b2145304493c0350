import swagger from "@fastify/swagger";
import Fastify from "fastify";
import { jsonSchemaTransform, validatorCompiler, type ZodTypeProvider } from "fastify-type-provider-zod";
import type { Dispatcher } from "../../commands/dispatch.ts";
import manifest from "../../package.json" with { type: "json" };
import type { Core } from "../../src/core.ts";
import { Hub } from "../../src/hub/hub.ts";
import { MINUTE } from "../../src/text/time.ts";
import type { PlatformRoute } from "../platform.ts";
import { addAnswers } from "./answers.ts";
import type { App } from "./app.ts";
import { requireTokens } from "./auth.ts";
import { readJsonBodies } from "./body.ts";
import { addCommand } from "./command.ts";
import { addConsoleFiles, addSecurityHeaders } from "./console-files.ts";
import { addAssign, addMute } from "./decide.ts";
import { addEntries } from "./entries.ts";
import { answerErrors, MIB } from "./errors.ts";
import { addEvents } from "./events.ts";
import { addFleet } from "./fleet.ts";
import { addHealth } from "./health.ts";
import { addHook } from "./hook.ts";
import { addList } from "./list.ts";
import { addMcp } from "./mcp.ts";
import { addMe } from "./me.ts";
import { addMetrics } from "./metrics.ts";
import { addPlatformRoute } from "./platform-route.ts";
import { addPush } from "./push.ts";
import { dropEmptyParameters } from "./query.ts";
import { addResolve } from "./resolve.ts";
import { addSelections } from "./selections.ts";
import { addSettings } from "./settings.ts";

const PREFIXES = ["/api/plugins/friction", "/api/friction"];

export interface HttpOptions {
  core: Core;
  chat: Dispatcher;
  operatorToken: string;
  consoleFolder: string;
  platformRoutes?: PlatformRoute[];
  heartbeatMs?: number;
}

export function createApp(): App {
  return (
    Fastify({
      bodyLimit: MIB,
      requestTimeout: MINUTE,
      routerOptions: { ignoreTrailingSlash: true },
    })
      .setValidatorCompiler(validatorCompiler)
      // The type checker and the tests hold answers to their schemas, so they are not checked again here.
      .setSerializerCompiler(() => (answer) => JSON.stringify(answer))
      .withTypeProvider<ZodTypeProvider>()
  );
}

export async function addRoutes(app: App, options: HttpOptions): Promise<void> {
  const { core, chat, platformRoutes = [] } = options;
  answerErrors(app, core.log);
  readJsonBodies(app);
  await addSecurityHeaders(app);
  await requireTokens(app, core, options.operatorToken);
  await addOpenApi(app);
  addMetrics(app, core);
  addHealth(app, core);
  addHook(app, core);
  addMcp(app, core);

  let hub: Hub | undefined;
  app.addHook("onClose", async () => hub?.close());
  const addApi = async (api: App) => {
    dropEmptyParameters(api);
    addList(api, core);
    addResolve(api, core);
    addSelections(api, core);
    addMute(api, core);
    addAssign(api, core);
    addMe(api, core);
    addFleet(api, core, chat.services.fleet);
    addEntries(api, core);
    addEvents(api, core, options.heartbeatMs);
    addCommand(api, chat);
    addAnswers(api, chat);
    addSettings(api, core);
    await addPush(api, () => (hub ??= new Hub(core)));
  };
  for (const prefix of PREFIXES) await app.register(addApi, { prefix });
  for (const route of platformRoutes) await addPlatformRoute(app, route);
  await addConsoleFiles(app, options.consoleFolder);
}

async function addOpenApi(app: App): Promise<void> {
  await app.register(swagger, {
    transform: jsonSchemaTransform,
    openapi: {
      openapi: "3.1.0",
      info: { title: "frictiond", version: manifest.version },
      components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
      security: [{ token: [] }],
    },
  });
  const schema = { summary: "This description" };
  app.get("/openapi.json", { schema, config: { access: "operator or agent" } }, async () => app.swagger());
}
