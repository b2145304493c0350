// The events that several harnesses word alike.
import type { Happening } from "../../../src/capture/observe.ts";
import { type Call, ourToolIn } from "../../../src/capture/toolset.ts";
import { type Fields, textOf } from "../harness.ts";

export const sessionStart = ({ source }: Fields): Happening => ({ type: "turn", isFresh: source !== "resume" });
export const prompt = (): Happening => ({ type: "turn", isFresh: false });
export const reset = (): Happening => ({ type: "reset" });

/** Nothing the second time, so that no agent is held for ever. */
export const stop = ({ stop_hook_active }: Fields): Happening | undefined =>
  stop_hook_active ? undefined : { type: "end" };

export const after = ({ agent_id }: Fields, ...calls: Call[]): Happening => ({
  type: "calls",
  calls,
  subagent: textOf(agent_id),
});

export function beforeCall({ tool_name, tool_input }: Fields): Happening | undefined {
  const tool = ourToolIn(textOf(tool_name));
  return tool ? { type: "our-call", tool, args: tool_input } : undefined;
}
