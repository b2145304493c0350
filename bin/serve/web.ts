import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { close, listen } from "../../adapters/http/listen.ts";
import { addRoutes, createApp } from "../../adapters/http/server.ts";
import { givenName, harnessAround } from "../../src/capture/agent.ts";
import { pathsFrom } from "../../src/config/paths.ts";
import { operatorToken } from "../../src/tokens/tokens.ts";
import type { Part } from "./server.ts";

const SHORTEST_SAFE_TOKEN = 16;

export const startWeb: Part = async ({ core, chat, env, platforms }) => {
  const token = await operatorToken(core.state, env);
  if (token.length < SHORTEST_SAFE_TOKEN) {
    core.log.warn(`FRICTION_TOKEN is short enough to guess. Use at least ${SHORTEST_SAFE_TOKEN} random characters.`);
  }
  const app = createApp();
  await addRoutes(app, {
    core,
    chat,
    operatorToken: token,
    // Once built, this file is in chunks/.
    consoleFolder: fileURLToPath(new URL("../console", import.meta.url)),
    platformRoutes: Object.values(platforms).flatMap(({ route }) => route ?? []),
  });
  const url = await listen(app, core.settings.http);

  // Anything but a terminal may be a log, and an agent's terminal is its context.
  const signIn =
    process.stdout.isTTY && !givenName(env) && !harnessAround(env, true)
      ? `Sign in: ${reachable(url)}/#token=${encodeURIComponent(token)}`
      : `"${tokenCommand(core.paths.state)}" prints the token that signs you in.`;
  return { banner: [`Console and API: ${url}`, signIn], stop: () => close(app) };
};

/** The demo keeps its token in a state folder of its own. */
const tokenCommand = (state: string) =>
  `${state === pathsFrom(process.env).state ? "" : `XDG_STATE_HOME=${dirname(state)} `}friction token show`;

/** Browsers don't open the address that stands for all of a machine's. */
const reachable = (url: string) => url.replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:");
