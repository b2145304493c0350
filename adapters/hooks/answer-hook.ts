import type { Agent } from "../../src/capture/agent.ts";
import { type Happening, observe, type Surroundings } from "../../src/capture/observe.ts";
import type { Call } from "../../src/capture/toolset.ts";
import { FrictionError } from "../../src/errors.ts";
import { type Fields, fieldsOf, type Harness, type HarnessName, type HookOutput, textOf } from "./harness.ts";
import { HARNESSES } from "./harnesses.ts";

export interface HookSurroundings extends Omit<Surroundings, "agent"> {
  /** The agent that works in this folder, which is "" if the harness named none. */
  agentAt(cwd: string): Agent;
}

/** What the hook should print, if anything. It never throws: a fault goes to `warn`. */
export async function answerHook(
  name: HarnessName,
  input: unknown,
  given: HookSurroundings,
): Promise<HookOutput | undefined> {
  try {
    const payload = fieldsOf(input);
    const hookEventName = textOf(payload.hook_event_name);
    if (hookEventName === "")
      throw new FrictionError('The hook\'s input is not a JSON object with a "hook_event_name".');
    const harness = HARNESSES[name];
    if (!Object.hasOwn(harness.events, hookEventName)) return undefined;
    let agent: Agent | undefined;
    const sessionId = textOf(payload.session_id) || undefined;
    const around = {
      ...given,
      agent: () => (agent ??= { ...given.agentAt(textOf(payload.cwd)), harness: name, sessionId }),
    };

    let happening = harness.events[hookEventName]?.(payload);
    const written = await writtenCalls(harness, payload, happening, around).catch((error) => given.warn(error) ?? []);
    if (happening?.type === "calls") {
      const unwritten = happening.calls.filter(({ id }) => !written.some((call) => call.id === id));
      happening = { ...happening, calls: [...written, ...unwritten] };
    } else if (written.length > 0) {
      // The turn that made these calls is over, so there is nothing to say about them.
      const answers = { ...given.answers, inForce: async () => ({ replies: [], hints: [] }) };
      await observe({ type: "calls", calls: written }, harness.toolset, { ...around, answers });
    }

    const text = happening && (await observe(happening, harness.toolset, around));
    if (!text) return undefined;
    if (happening?.type === "end") return { decision: "block", reason: text };
    return harness.tell?.(text, payload) ?? { hookSpecificOutput: { hookEventName, additionalContext: text } };
  } catch (error) {
    given.warn(error);
    return undefined;
  }
}

async function writtenCalls(
  { needsTranscript, transcriptReader }: Harness,
  { transcript_path: path }: Fields,
  happening: Happening | undefined,
  around: Surroundings,
): Promise<Call[]> {
  if (!needsTranscript || !transcriptReader || typeof path !== "string") return [];
  const { newCalls } = await import("./transcript.ts");
  return newCalls(path, transcriptReader(), await around.state(), happening?.type === "turn");
}
