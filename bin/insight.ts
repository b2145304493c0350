import { type Command, Option } from "commander";
import { gitHubTracker } from "../adapters/github/tracker.ts";
import type { Services } from "../commands/command.ts";
import type { Core } from "../src/core.ts";
import type { ExportFlags } from "./export.ts";
import type { Act } from "./invocation.ts";
import type { Part } from "./serve/server.ts";

export function insightServices(core: Core, env: NodeJS.ProcessEnv, stopped?: AbortSignal): Pick<Services, "tracker"> {
  const token = env.FRICTION_GITHUB_TOKEN?.trim();
  const apiUrl = () => core.settings.github.api_url;
  return { tracker: token ? gitHubTracker({ token, apiUrl, clock: core.clock, stopped }) : undefined };
}

export const startInsight: Part = async (server) => {
  const stopper = new AbortController();
  const { tracker } = insightServices(server.core, server.env, stopper.signal);
  return (await import("./serve/insight-jobs.ts")).startJobs(server, tracker, stopper);
};

export function addInsightCommands(program: Command, act: Act): void {
  program
    .command("export")
    .description("Prints entries, open and resolved, oldest first, with secrets masked")
    .argument("[filters...]", "those of list, such as kind:model since:7d")
    .addOption(new Option("--format <format>", "JSON Lines or CSV").choices(["jsonl", "csv"]).default("jsonl"))
    .option("--by-session", "one record for each session_id, with vent_count and vent_messages")
    .action(
      act(async (invocation, words: string[], flags: ExportFlags) =>
        (await import("./export.ts")).exportCommand(invocation, words, flags),
      ),
    );
}
