import { type GitHub, gitHubTracker } from "../adapters/github/tracker.ts";
import { createChat, type Dispatcher } from "../commands/dispatch.ts";
import type { Core } from "../src/core.ts";
import { Fleet } from "../src/fleet/fleet.ts";

/** The commands, with the outside parties that they call on. */
export function openChat(core: Core, env: NodeJS.ProcessEnv): Dispatcher {
  const fleet = new Fleet(core, async (member, narrowings) =>
    (await import("../adapters/fleet/ask.ts")).askMember(member, env, undefined, narrowings),
  );
  return createChat(core, { fleet, tracker: trackerFrom(core, env) });
}

/** GitHub, if its token is set. */
export function trackerFrom(core: Core, env: NodeJS.ProcessEnv, stopped?: AbortSignal): GitHub | undefined {
  const token = env.FRICTION_GITHUB_TOKEN?.trim();
  const apiUrl = () => core.settings.github.api_url;
  return token ? gitHubTracker({ token, env, apiUrl, clock: core.clock, stopped }) : undefined;
}
