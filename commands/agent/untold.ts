import type { Trouble } from "../../src/answers/match.ts";
import { answersIn } from "../../src/answers/source.ts";
import { claim, type Due, dueAfterCalls, type Listener } from "../../src/answers/tell.ts";
import { type AgentContext, settingsOf } from "./context.ts";

/** The replies that this run has not had, and the hints for these calls. Each is returned once. */
export async function untold(context: AgentContext & Listener, troubles: readonly Trouble[] = []): Promise<string[]> {
  return claim(answersIn(context.core), await dueFor(context, troubles));
}

/** The same, without recording them as told. */
export async function dueFor(context: AgentContext & Listener, troubles: readonly Trouble[] = []): Promise<Due[]> {
  if (!settingsOf(context).enabled) return [];
  const source = answersIn(context.core);
  return dueAfterCalls(await source.inForce(), context, troubles, source.clock());
}
