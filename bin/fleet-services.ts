import type { Services } from "../commands/command.ts";
import type { Core } from "../src/core.ts";
import { Fleet } from "../src/fleet/fleet.ts";

/** Chat and the HTTP API share one fleet, and with it one cache. */
const fleets = new WeakMap<Core, Fleet>();

export function fleetServices(core: Core, env: NodeJS.ProcessEnv): Pick<Services, "fleet"> {
  const fleet =
    fleets.get(core) ??
    new Fleet(core, async (member) => (await import("../adapters/fleet/ask.ts")).askMember(member, env));
  fleets.set(core, fleet);
  return { fleet };
}
