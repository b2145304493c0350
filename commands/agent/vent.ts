import { repliesSince, waitForAnswer } from "../../src/answers/wait.ts";
import type { Occurrence } from "../../src/backlog/signal.ts";
import { compareAge } from "../../src/backlog/tally.ts";
import { onCurrentBranch } from "../../src/capture/agent.ts";
import { admitToFile, type Vented, vent as ventThrough } from "../../src/capture/vent.ts";
import { REPEAT_WINDOW } from "../../src/capture/vent-limits.ts";
import { readVent, type Vent, ventEntry } from "../../src/capture/vent-line.ts";
import { admitToStore } from "../../src/capture/vent-store.ts";
import { JsonlStore } from "../../src/ledger/jsonl/store.ts";
import { DAY, showDuration } from "../../src/text/time.ts";
import { type AgentContext, catchUp, viewOf } from "./context.ts";
import { type Known, knownOf, NOTHING_KNOWN } from "./known.ts";

export interface VentResult extends Omit<Vented, "outcome">, Known {
  outcome: Vented["outcome"] | "answered" | "timed-out";
}

export interface Waiting {
  ms: number;
  signal?: AbortSignal;
  /** Hears that the vent is on record, before the wait begins. */
  onRecorded?(result: VentResult): void;
}

/** With `waiting`, the text is the operator's answer, and a vent that is still unanswered is not recorded again. */
export async function vent(context: AgentContext, given: Vent, waiting?: Waiting): Promise<VentResult> {
  const { enabled } = await catchUp(context);
  const earlier = waiting && enabled ? await latestVent(context, given) : undefined;
  const isAgain = earlier !== undefined && isStillAsked(context, earlier);
  const vented: Vented = isAgain
    ? { outcome: "recorded", text: "That vent is on record." }
    : await add(context, given, enabled);
  const entry = isAgain ? earlier : vented.outcome === "recorded" ? await latestVent(context, given) : undefined;
  if (!entry) return { ...vented, ...NOTHING_KNOWN };

  const result = { ...vented, ...(await knownOf(context, entry.subject, given.message)) };
  if (!waiting) return result;
  waiting.onRecorded?.(result);
  const answer = await waitForAnswer(context.core, context, entry, waiting);
  if (answer !== undefined) return { ...result, outcome: "answered", text: answer };
  const text = `No answer came in ${showDuration(waiting.ms)}. The vent stands: send the same one to wait again, or carry on and a reply will reach you.`;
  return { ...result, outcome: "timed-out", text };
}

async function add(context: AgentContext, given: Vent, isEnabled: boolean): Promise<Vented> {
  const { core, agent } = context;
  const { store } = core.backlog.ledgers.find(({ role }) => role === "vents") ?? core.own;
  const vented = await ventThrough(given, onCurrentBranch(agent), {
    isEnabled,
    admit: store instanceof JsonlStore ? admitToFile(store.path) : admitToStore(store, core.state),
    record: (text) => core.own.store.append([{ text }]),
    state: async () => core.state,
    clock: core.clock,
    log: core.log,
  });
  await store.refresh();
  return vented;
}

/** The agent's latest entry with this message. */
async function latestVent(context: AgentContext, given: Vent): Promise<Occurrence | undefined> {
  const [view, wanted] = [viewOf(context), ventEntry(readVent(given))];
  const signal = wanted && view.named(wanted.kind, wanted.summary);
  const newest = signal ? view.occurrences(signal).sort((a, b) => compareAge(b, a)) : [];
  return (await view.read(newest.slice(0, 20))).find(({ entry }) => entry.detail === wanted?.detail)?.occurrence;
}

/** The same words are a new call for help once the agent has had its answer for a while, or a day has passed. */
function isStillAsked(listener: AgentContext, entry: Occurrence): boolean {
  const now = listener.core.clock();
  const replies = repliesSince(listener.core, listener, entry);
  const isUnheard = replies.some(([{ told }, { id }]) => !told.some(({ to }) => to?.includes(id)));
  const answeredAt = replies.at(-1)?.[0].time ?? entry.resolution?.time;
  return isUnheard || (answeredAt === undefined ? now - entry.time < DAY : now - answeredAt < REPEAT_WINDOW);
}
