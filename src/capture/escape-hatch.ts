import type { FrictionSettings } from "../config/schema.ts";
import type { Report } from "../ledger/compose.ts";
import { classifyShell, commandIn } from "./shell.ts";
import { isShell, type Job, type ToolCall, type Toolset } from "./toolset.ts";

/** A call that may be friction. Whether it is depends on the settings and the agent's tools, which cost more to learn. */
export type Reach = { type: "code" } | { type: "shell"; program: string; job: Job; betterTools: readonly string[] };

export async function reachOf({ tool, args }: ToolCall, toolset: Toolset): Promise<Reach | undefined> {
  if (tool === "python" || tool === "exec") return { type: "code" };
  const use = isShell(tool, toolset) ? await classifyShell(commandIn(args)) : undefined;
  return use && { type: "shell", ...use, betterTools: toolset.jobs[use.job] };
}

/** The summaries are protoAgent's, so that its entries and ours form one signal. */
export function reachReport(
  tool: string,
  reach: Reach,
  settings: FrictionSettings,
  present: readonly string[],
): Report | undefined {
  if (settings.escape_hatch_exempt.includes(tool)) return undefined;
  if (reach.type === "code")
    return { summary: `reached for escape hatch '${tool}' — candidate for a first-class tool` };
  const suggest = reach.betterTools.find((name) => present.includes(name) || settings.tools.includes(name));
  return suggest ? { summary: `used \`${reach.program}\` via ${tool} — ${suggest} does this`, suggest } : undefined;
}
