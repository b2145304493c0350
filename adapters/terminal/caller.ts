import { userInfo } from "node:os";
import { isatty } from "node:tty";
import type { Caller } from "../../commands/chat.ts";
import { ownedBy } from "../../src/backlog/ownership.ts";
import { agentFrom, givenName, harnessAround } from "../../src/capture/agent.ts";
import { localZone } from "../../src/text/zone.ts";

/** Whoever runs the command: an agent if `FRICTION_AGENT` or `isAgent` says so, else the person logged in. */
export function localCaller(env: NodeJS.ProcessEnv, isAgent = false): Caller {
  const agent = isAgent ? agentFrom(env, process.cwd()).name : givenName(env);
  if (agent)
    return {
      platform: "agent",
      id: agent,
      name: agent,
      agent,
      zone: localZone,
      scope: ownedBy(agentFrom(env, process.cwd())),
    };
  const name = env.USER || env.USERNAME || accountName();
  return { platform: "terminal", id: name, name, zone: localZone, harness: harnessAround(env, isatty(0)) };
}

function accountName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run as a user id that has no name.
    return `uid-${process.getuid?.()}`;
  }
}
