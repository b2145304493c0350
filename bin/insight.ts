import { type Command, Option } from "commander";
import type { ExportFlags } from "./export.ts";
import type { Act } from "./invocation.ts";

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
