import { showsWorkingState, workingStateOf } from "../../src/backlog/working-state.ts";
import { type AgentContext, settingsOf, viewOf } from "./context.ts";
import { openSignalsOf } from "./own-signals.ts";

/** The OPEN FRICTION block, as of the core's last `catchUp`. */
export function workingState(context: AgentContext): string {
  const settings = settingsOf(context);
  if (!showsWorkingState(settings)) return "";
  const view = viewOf(context);
  return workingStateOf(view, context.core.merges.rows(view, openSignalsOf(context)), settings);
}
