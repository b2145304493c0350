import { type Command, InvalidArgumentError, Option } from "commander";
import { HARNESS_NAMES } from "../../adapters/hooks/harness.ts";
import { VENT_TYPES, type VentType } from "../../src/capture/vent-types.ts";
import { OWNERS, type Owner } from "../../src/ledger/entry.ts";
import { OWNER_GUIDE } from "../../src/ledger/owners.ts";
import { parseDuration } from "../../src/text/time.ts";
import type { Act } from "../invocation.ts";
import type { ScanFlags } from "./scan.ts";

export function addAgentCommands(program: Command, act: Act): void {
  const owners = OWNERS.map((owner) => `  ${owner.padEnd(15)}${OWNER_GUIDE[owner].unblockedBy}`).join("\n");
  program
    .command("vent")
    .description("Says that an agent is stuck, in its own words; once a minute at most")
    .argument("[message...]", "what blocks the work")
    .addOption(new Option("--resolution-owner <owner>", "who or what unblocks it").choices(OWNERS))
    .addOption(new Option("--type <type>", "gptme's earlier names for the owners").choices(Object.keys(VENT_TYPES)))
    .option("--wait [duration]", "then wait for a reply or a resolve, and print it (default: 30m)", waitOf)
    .addHelpText(
      "after",
      `\nOwners:\n${owners}\n\nExit codes: 1 empty or failed, 2 too soon, 3 said already, 4 no answer in time.`,
    )
    .action(
      act(
        async (invocation, words: string[], { resolutionOwner, type }: { resolutionOwner?: Owner; type?: VentType }) =>
          (await import("./vent.ts")).vent(invocation, { message: words.join(" "), owner: resolutionOwner, type }),
      ),
    );
  program
    .command("scan")
    .description("Records the friction in this machine's Claude Code, Codex and Gemini CLI transcripts")
    .option("--since <time>", "how far back to go, such as 12h or 2026-03-01", "30d")
    .option("--dry-run", "only say what would be recorded")
    .action(
      act(async (invocation, flags: ScanFlags) =>
        (await import("./scan.ts")).scan(invocation, { ...program.opts(), ...flags }),
      ),
    );
  program
    .command("state")
    .description("Prints the OPEN FRICTION block that this agent is shown, if it has one")
    .action(act(async (invocation) => (await import("./state.ts")).state(invocation)));
  program
    .command("mcp")
    .description("Serves an agent's tools over MCP on standard input and output")
    .option("--read-only", "offer only friction_review")
    .action(
      act(async (invocation, flags: { readOnly?: boolean }) => (await import("./mcp.ts")).mcp(invocation, flags)),
    );
  program
    .command("hook")
    .description("Run by a harness: captures friction and returns the working state")
    .argument("[harness]", HARNESS_NAMES.join(", "))
    .allowUnknownOption()
    .allowExcessArguments()
    .action(act(async (invocation, harness?: string) => (await import("./hook.ts")).hook(invocation, harness)));
}

/** A vent that is understood never gets here, so this only names the mistake. */
function waitOf(given: string): string {
  if (!parseDuration(given)) throw new InvalidArgumentError("It must be a duration, such as 90s, 30m or 2h.");
  return given;
}
