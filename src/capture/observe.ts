import type { FrictionSettings } from "../config/schema.ts";
import type { Report } from "../ledger/compose.ts";
import type { State } from "../state/state.ts";
import type { Agent } from "./agent.ts";
import { reachOf, reachReport } from "./escape-hatch.ts";
import { type ErrorText, reportedFailure } from "./failure.ts";
import { memo, recall, revise } from "./memo.ts";
import { isFileTool, type ToolCall, type Toolset } from "./toolset.ts";

/** What a harness says has happened. */
export type Happening =
  | ({ type: "call" /** The same when one call is reported again. */; id: string; error?: ErrorText } & ToolCall)
  | { type: "turn" /** The context holds nothing that we sent before. */; isFresh: boolean }
  | { type: "compaction" };

/** What a hook works with. Each part is loaded when asked for, and most calls ask for none. */
export interface Surroundings {
  agent(): Agent;
  settings(agent: Agent): Promise<FrictionSettings>;
  state(): Promise<State>;
  /** Leaves out a report whose id is in the ledger already. */
  record(agent: Agent, reports: Report[]): Promise<void>;
  workingState(agent: Agent): Promise<string>;
  warn(error: unknown): void;
}

const TOOLS_SEEN = memo<true>("tools-seen");
const STATES_SENT = memo<string>("working-states-sent");

/** Captures a call's friction. At the start of a turn, returns the working state unless the agent has it already. */
export async function observe(happening: Happening, toolset: Toolset, around: Surroundings): Promise<string> {
  if (happening.type === "call") {
    await noteTool(happening.tool, toolset, around).catch(around.warn);
    await capture(happening, toolset, around);
    return "";
  }
  const agent = around.agent();
  const block = happening.type === "turn" ? await around.workingState(agent) : "";
  const isNews = await noteSent(block, agent, around).catch((error) => {
    around.warn(error);
    return true;
  });
  return isNews || (happening.type === "turn" && happening.isFresh) ? block : "";
}

async function capture(call: Happening & { type: "call" }, toolset: Toolset, around: Surroundings): Promise<void> {
  const reach = await reachOf(call, toolset);
  const failure = call.error && reportedFailure(call.tool, call.error, toolset);
  if (!reach && !failure) return;

  const agent = around.agent();
  const present = [...toolset.always];
  for (const tool of reach?.type === "shell" ? reach.betterTools : []) {
    if (!present.includes(tool) && (await wasSeen(tool, agent, around).catch(around.warn))) present.push(tool);
  }
  const settings = await around.settings(agent);
  const reached = reach && reachReport(call.tool, reach, settings, present);
  if (!settings.enabled || (!reached && !failure)) return;

  const [{ capturedReports }, { digest }] = await Promise.all([import("./captured.ts"), import("./digest.ts")]);
  const reports = capturedReports(call, reached, failure);
  const idOf = ({ summary }: Report) => call.id && digest(agent.name, agent.sessionId ?? "", call.id, summary);
  await around.record(
    agent,
    reports.map((report) => ({ ...report, id: idOf(report) || undefined })),
  );
}

const toolKey = (tool: string, { name, harness }: Agent) => `${harness}/${tool}/${name}`;

async function wasSeen(tool: string, agent: Agent, around: Surroundings): Promise<boolean> {
  return (await recall(await around.state(), TOOLS_SEEN, toolKey(tool, agent))) === true;
}

async function noteTool(tool: string, toolset: Toolset, around: Surroundings): Promise<void> {
  if (toolset.always.includes(tool) || !isFileTool(tool, toolset)) return;
  const agent = around.agent();
  if ((await wasSeen(tool, agent, around)) || !(await around.settings(agent)).enabled) return;
  await revise(await around.state(), TOOLS_SEEN, toolKey(tool, agent), () => true as const);
}

/** Whether this differs from the block that the session got last. */
async function noteSent(block: string, { name, sessionId }: Agent, around: Surroundings): Promise<boolean> {
  if (!sessionId) return true;
  // Not `digest`: these need only differ, and importing node:crypto would add a tenth to every turn.
  const [state, { hashText }] = await Promise.all([around.state(), import("../ledger/hash.ts")]);
  const [key, sent] = [`${hashText(`${name}\0${sessionId}`)}`, block === "" ? undefined : `${hashText(block)}`];
  if ((await recall(state, STATES_SENT, key)) === sent) return false;
  await revise(state, STATES_SENT, key, () => sent);
  return true;
}
