import { onTestFinished } from "vitest";
import { close, listen } from "../../../adapters/http/listen.ts";
import { addRoutes, createApp } from "../../../adapters/http/server.ts";
import { createToken } from "../../../src/tokens/tokens.ts";
import { openProduct } from "../../support/core.ts";
import { client } from "../../support/http.ts";

const TOKEN = "the-operator-token-of-this-test";

/** The HTTP server in this process, on a home's files, with a client that holds the operator's token. */
export async function serveHere(home, { clock = undefined, ...options } = {}) {
  const { core, chat, log } = await openProduct(home, { clock });
  const app = createApp();
  const routes = [];
  app.addHook("onRoute", ({ method, url }) => routes.push(...[method].flat().map((method) => ({ method, url }))));
  await addRoutes(app, {
    core,
    chat,
    operatorToken: TOKEN,
    consoleFolder: home.path("console"),
    ...options,
  });
  const url = await listen(app, { host: "127.0.0.1", port: 0 });
  onTestFinished(() => close(app));
  return {
    ...client(url, TOKEN),
    app,
    core,
    log,
    routes,
    asAgent: async (name) => client(url, (await createToken(core.state, { kind: "agent", name }, Date.now())).token),
  };
}
