import { existsSync } from "node:fs";
import { Argument, type Command, Option } from "commander";
import { HARNESS_NAMES } from "../adapters/hooks/harness.ts";
import { ADAPTERS } from "../adapters/platforms.ts";
import { readConfig } from "../src/config/live.ts";
import { PLATFORM_NAMES, type PlatformName } from "../src/config/platforms.ts";
import { oneLine } from "../src/text/clip.ts";
import type { HarnessFlags } from "./agent/setup-harness.ts";
import { type Act, EXIT } from "./invocation.ts";
import { plainLog } from "./plain-log.ts";

export function addSetupCommand(program: Command, act: Act): void {
  program
    .command("setup")
    .description("Prints the steps to connect a chat platform or an agent's harness")
    .addArgument(new Argument("<target>", "a platform or a harness").choices([...PLATFORM_NAMES, ...HARNESS_NAMES]))
    .option("--write", "merge the hooks, MCP server and skill into the harness's settings")
    .addOption(new Option("--remove", "take out of the harness's settings what --write put in").conflicts("agent"))
    .option("--agent <name>", "the name to record under, in place of each workspace's folder name")
    .action(
      act(async (invocation, target: string, flags: HarnessFlags) => {
        const harness = HARNESS_NAMES.find((name) => name === target);
        if (harness) return (await import("./agent/setup-harness.ts")).setUpHarness(invocation, harness, flags);
        if (flags.write || flags.remove || flags.agent) {
          plainLog().error(`--write, --remove and --agent are for a harness: ${HARNESS_NAMES.join(", ")}.`);
          return EXIT.usage;
        }
        const settings = await readConfig(invocation.paths);
        const { config } = invocation.paths;
        const where = `The config is ${oneLine(config)}${existsSync(config) ? "" : ", which you will need to create"}.`;
        const { setup } = await ADAPTERS[target as PlatformName]();
        process.stdout.write(`${setup(settings, invocation.env, where)}\n`);
        return EXIT.done;
      }),
    );
}
