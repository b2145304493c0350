import { messageOf } from "../errors.ts";
import { frictionLine } from "../ledger/compose.ts";
import type { Log } from "../log.ts";
import type { State } from "../state/state.ts";
import { mask } from "../text/secrets.ts";
import type { Clock } from "../text/time.ts";
import { type Agent, signedBy } from "./agent.ts";
import { appendAfterLooking } from "./ledger-tail.ts";
import { countRefusal, type PastVent, REPEAT_WINDOW, type Refusal, refusalOf } from "./vent-limits.ts";
import { readVent, type Vent, ventLine } from "./vent-line.ts";

export interface Vented {
  outcome: "recorded" | "disabled" | "empty" | Refusal["outcome"];
  /** What to tell the agent. */
  text: string;
}

/** Stores a line unless the limits refuse it, with no other vent in between. */
export type Admit = (line: string, vent: PastVent, workspace: string) => Promise<Refusal | undefined>;

export interface VentContext {
  isEnabled: boolean;
  admit: Admit;
  /** Appends to our own ledger. */
  record(line: string): unknown;
  state(): Promise<State>;
  clock: Clock;
  log: Pick<Log, "warn">;
}

export async function vent(given: Vent, agent: Agent, context: VentContext): Promise<Vented> {
  const read = readVent(given);
  const { message, owner } = read;
  if (message === "") return { outcome: "empty", text: "The message is empty, so nothing was recorded." };
  if (!context.isEnabled) return { outcome: "disabled", text: disabledNotice(agent) };
  const time = context.clock();
  // An agent that comes over HTTP has a name and no workspace.
  const workspace = mask(agent.workspace ?? agent.name);
  const line = ventLine(read, agent, time);
  const refusal = await context.admit(line, { time, message, isForOperator: owner === "operator" }, workspace);
  if (!refusal) return { outcome: "recorded", text: `Vent recorded${owner ? ` for ${owner}` : ""}.` };

  const isLooping = await watchForLoop(message, workspace, agent, context).catch((error) =>
    context.log.warn(messageOf(error)),
  );
  const why =
    refusal.outcome === "too-soon"
      ? `Not recorded: a workspace may vent once a minute. Wait ${refusal.waitSeconds}s.`
      : "Not recorded: this workspace vented the same message in the last ten minutes.";
  return { outcome: refusal.outcome, text: isLooping ? `${why} ${LOOP_ADVICE}` : why };
}

export const disabledNotice = ({ name }: Agent): string =>
  `Friction logging is turned off for ${name} (enabled: false).`;

const LOOP_ADVICE = "You are in a loop, and that has been reported. Stop venting, and change course or end the task.";

async function watchForLoop(message: string, workspace: string, agent: Agent, context: VentContext): Promise<boolean> {
  const loop = await countRefusal(await context.state(), workspace, context.clock());
  if (loop === "begun") {
    const alarm = signedBy(agent, {
      summary: "agent is in a loop: ten vents refused in ten minutes",
      detail: `The latest: ${message}`,
      severity: "major",
      source: "auto",
    });
    await context.record(frictionLine(alarm, context.clock()));
  }
  return loop !== "none";
}

/** The ledger is its own record of who vented when, so gptme's vents count too. */
export function admitToFile(path: string): Admit {
  return async (line, vent, workspace) => {
    let refusal: Refusal | undefined;
    await appendAfterLooking(path, vent.time - REPEAT_WINDOW, (recent) => {
      const earlier = recent
        .filter((entry) => entry.isVent && (entry.workspace || entry.agent) === workspace)
        .map(({ time, detail, owner }) => ({ time, message: mask(detail), isForOperator: owner === "operator" }));
      refusal = refusalOf(vent, earlier);
      return refusal ? [] : [line];
    });
    return refusal;
  };
}
