import type { AgentContext } from "../../commands/agent/context.ts";
import { type FrictionOptions, openContext } from "../library/open-context.ts";

/** Opens on first use, since an agent is put together without waiting. After a failure, the next use tries again. */
export function lazyContext(options: FrictionOptions): () => Promise<AgentContext> {
  let opening: Promise<AgentContext> | undefined;
  return () => {
    opening ??= openContext(options, "langchain").catch((error) => {
      opening = undefined;
      throw error;
    });
    return opening;
  };
}

/** A LangGraph thread is what other harnesses call a session. */
export function inThread(context: AgentContext, configurable: Record<string, unknown> | undefined): AgentContext {
  const thread = configurable?.thread_id;
  return { ...context, agent: { ...context.agent, sessionId: thread === undefined ? undefined : String(thread) } };
}
