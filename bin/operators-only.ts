import type { Command } from "commander";
import { COMMANDS } from "../commands/table.ts";
import { givenName } from "../src/capture/agent.ts";
import { FrictionError } from "../src/errors.ts";

/** These show an agent nothing but its own. The chat's verbs check their caller themselves. */
const FOR_AGENTS = ["record", "vent", "state", "mcp", "hook", "export", "push", "setup", "serve", "demo"];

/** Under `FRICTION_AGENT`, refuses every subcommand that is not known to be safe, and so any that is added later. */
export function refuseAgents(program: Command, env: NodeJS.ProcessEnv): void {
  program.hook("preSubcommand", (_, command) => {
    const name = command.name();
    if (!givenName(env) || FOR_AGENTS.includes(name) || COMMANDS.some((verb) => verb.name === name)) return;
    throw new FrictionError(`${name} is for operators only, and FRICTION_AGENT says that an agent is asking.`);
  });
}
