import type { Trouble, WorkingState } from "../answers/match.ts";
import type { AnswerSource } from "../answers/source.ts";
import type { Listener } from "../answers/tell.ts";
import type { FrictionSettings } from "../config/schema.ts";
import type { Report } from "../ledger/compose.ts";
import type { State } from "../state/state.ts";
import type { Agent } from "./agent.ts";
import { type Captured, capture, type Run } from "./capture.ts";
import type { Tries } from "./loops.ts";
import { memo, recall, revise } from "./memo.ts";
import type { Call, ToolCall, Toolset } from "./toolset.ts";

/** What a harness says has happened. The model is told whatever `observe` returns for a turn, calls or the end. */
export type Happening =
  | { type: "turn" /** The context holds nothing that we sent before. */; isFresh: boolean }
  | { type: "calls"; calls: Call[] /** Tells apart the subagents of one session. */; subagent?: string }
  /** The agent means to stop. Any text holds it for another step. */
  | { type: "end" }
  /** The context has lost what we sent. */
  | { type: "reset" }
  /** One of our own MCP tools is about to be called. */
  | ({ type: "our-call" } & ToolCall);

/** What a hook works with. Each part is loaded when asked for, and most calls ask for none. */
export interface Surroundings {
  agent(): Agent;
  settings(agent: Agent): Promise<FrictionSettings>;
  state(): Promise<State>;
  /** Leaves out a report whose id is in the ledger already. */
  record(agent: Agent, reports: Report[]): Promise<void>;
  workingState(agent: Agent): Promise<WorkingState>;
  answers: AnswerSource;
  warn(error: unknown): void;
}

const TOOLS_SEEN = memo<true>("tools-seen");
const STATES_SENT = memo<string>("working-states-sent");
const TRIES = memo<Tries>("failed-tries");

/** Captures friction, and returns what the agent is to be told, or "". */
export async function observe(happening: Happening, toolset: Toolset, around: Surroundings): Promise<string> {
  switch (happening.type) {
    case "turn":
      return together(await answersFor({ isStarting: true }, [], around), await newState(happening.isFresh, around));
    case "calls": {
      const { calls, subagent } = happening;
      const captured = await captureCalls(calls, runOf(toolset, subagent, around), around);
      const notice = captured.some(({ isLoop }) => isLoop) ? (await import("./loops.ts")).LOOP_NOTICE : "";
      return together(await answersFor({ subagent }, captured, around), notice);
    }
    case "end":
      return answersFor({}, [], around);
    case "reset":
      await noteSent("", around.agent(), around);
      return "";
    case "our-call":
      await (await import("./callers.ts")).noteCaller(await around.state(), around.agent(), happening);
      return "";
  }
}

async function captureCalls(calls: Call[], run: Run, around: Surroundings): Promise<(Captured & Trouble)[]> {
  const captured = [];
  for (const call of calls) captured.push({ call, ...(await capture(call, run)) });
  const reports = captured.flatMap(({ reports }) => reports);
  if (reports.length > 0) await around.record(around.agent(), reports);
  return captured;
}

const together = (...texts: string[]) => texts.filter(Boolean).join("\n\n");

/** What operators have to say to this run. Most calls end at the first check, and load none of the rest. */
async function answersFor(run: Omit<Listener, "agent">, calls: Trouble[], around: Surroundings): Promise<string> {
  try {
    const inForce = await around.answers.inForce();
    const troubles =
      inForce.hints.length > 0 ? calls.filter(({ call, reports }) => call.error || reports.length > 0) : [];
    if (inForce.replies.length + troubles.length === 0) return "";
    const { claim, dueAfterCalls } = await import("../answers/tell.ts");
    const due = dueAfterCalls(inForce, { ...run, agent: around.agent() }, troubles, around.answers.clock());
    if (due.length === 0 || !(await around.settings(around.agent())).enabled) return "";
    return together(...(await claim(around.answers, due)));
  } catch (error) {
    around.warn(error);
    return "";
  }
}

const agentKey = ({ name, repo }: Agent) => `${name}/${repo}`;

/** A state folder that can't be used costs these notes, and never an entry. */
function runOf(toolset: Toolset, subagent: string | undefined, around: Surroundings): Run {
  const settings = () => around.settings(around.agent());
  const toolKey = (tool: string) => [around.agent().harness, tool, agentKey(around.agent())].join("/");
  const triesKey = () => [agentKey(around.agent()), around.agent().sessionId, subagent].join("/");
  const withState = <T>(work: (state: State) => Promise<T>) => around.state().then(work).catch(around.warn);
  const hasUsed = async (tool: string) =>
    (await withState((state) => recall(state, TOOLS_SEEN, toolKey(tool)))) === true;
  return {
    get sessionId() {
      return around.agent().sessionId;
    },
    toolset,
    settings,
    hasUsed,
    async noteUse(tool) {
      if ((await hasUsed(tool)) || !(await settings()).enabled) return;
      await withState((state) => revise(state, TOOLS_SEEN, toolKey(tool), () => true as const));
    },
    reviseTries: (change) => withState((state) => revise(state, TRIES, triesKey(), (tries) => change(tries ?? []))),
    forgetTries: () =>
      withState(async (state) => {
        if (await recall(state, TRIES, triesKey())) await revise(state, TRIES, triesKey(), () => undefined);
      }),
  };
}

/** The working state, unless the agent has it already. */
async function newState(isFresh: boolean, around: Surroundings): Promise<string> {
  const agent = around.agent();
  const { block, hints } = await around.workingState(agent);
  const isNews = await noteSent(block, agent, around).catch((error) => {
    around.warn(error);
    return true;
  });
  if (!isNews && !isFresh) return "";
  if (hints.length === 0) return block;
  const { claim, dueHints } = await import("../answers/tell.ts");
  const due = dueHints(hints, { agent }, around.answers.clock());
  const untold = await claim(around.answers, due).catch(around.warn);
  const repeats = isFresh || !untold ? [] : due.filter(({ text }) => !untold.includes(text));
  return repeats.reduce((rest, { text }) => rest.replace(`\n${text}`, ""), block);
}

/** Whether this differs from the block that the session got last. */
async function noteSent(block: string, { name, sessionId }: Agent, around: Surroundings): Promise<boolean> {
  if (!sessionId) return true;
  // These hashes need only differ, and the node:crypto that `digest` imports would add a tenth to every turn.
  const [state, { hashText }] = await Promise.all([around.state(), import("../ledger/hash.ts")]);
  const [key, sent] = [`${hashText(`${name}\0${sessionId}`)}`, block === "" ? undefined : `${hashText(block)}`];
  if ((await recall(state, STATES_SENT, key)) === sent) return false;
  await revise(state, STATES_SENT, key, () => sent);
  return true;
}
