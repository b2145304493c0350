import {
  type AgentMiddleware,
  createMiddleware,
  MiddlewareError,
  type ToolCallRequest,
  ToolInvocationError,
  ToolMessage,
} from "langchain";
import { catchUp } from "../../commands/agent/context.ts";
import { append } from "../../commands/agent/record.ts";
import { workingState } from "../../commands/agent/working-state.ts";
import { capturedReports } from "../../src/capture/captured.ts";
import { reachOf, reachReport } from "../../src/capture/escape-hatch.ts";
import { badArguments, type Failure, thrownFailure } from "../../src/capture/failure.ts";
import { USUAL_TOOLSET } from "../../src/capture/toolset.ts";
import { messageOf } from "../../src/errors.ts";
import { type FrictionOptions, logOf } from "../library/open-context.ts";
import { inThread, lazyContext } from "./lazy-context.ts";

export interface MiddlewareOptions extends FrictionOptions {
  /** Passes a tool's error on, as any other `wrapToolCall` does, instead of turning it into a message for the model. */
  rethrow?: boolean;
}

/** Captures an agent's friction, and adds its working state to the system prompt. A fault of ours is only logged. */
export function frictionMiddleware(options: MiddlewareOptions = {}): AgentMiddleware {
  const open = lazyContext(options);
  const toolsSeen = new Set<string>();
  let lastFault: string | undefined;
  const warn = (error: unknown) => {
    if (messageOf(error) !== lastFault) logOf(options).warn(messageOf(error));
    lastFault = messageOf(error);
  };

  async function capture({ toolCall, runtime }: ToolCallRequest, failure?: Failure): Promise<void> {
    const call = { tool: toolCall.name, args: toolCall.args };
    const reach = await reachOf(call, USUAL_TOOLSET);
    if (!reach && !failure) return;
    const context = inThread(await open(), runtime.configurable);
    const settings = await catchUp(context);
    const reached = reach && reachReport(call.tool, reach, settings, [...toolsSeen]);
    if (settings.enabled && (reached || failure)) await append(context, capturedReports(call, reached, failure));
  }

  async function currentBlock(): Promise<string> {
    const context = await open();
    await catchUp(context);
    return workingState(context);
  }

  return createMiddleware({
    name: "FrictionMiddleware",
    async wrapModelCall(request, handler) {
      for (const { name } of request.tools) if (typeof name === "string") toolsSeen.add(name);
      const block = await currentBlock().catch(warn);
      if (!block) return handler(request);
      const { systemMessage } = request;
      return handler({ ...request, systemMessage: systemMessage.concat(systemMessage.text ? `\n\n${block}` : block) });
    },
    async wrapToolCall(request, handler) {
      try {
        const result = await handler(request);
        await capture(request).catch(warn);
        return result;
      } catch (error) {
        if (request.runtime.signal?.aborted || isPause(error) || MiddlewareError.isInstance(error)) throw error;
        const isBadCall = ToolInvocationError.isInstance(error);
        const failure = isBadCall ? badArguments(error.toolError.message) : thrownFailure(error);
        if (failure) await capture(request, failure).catch(warn);
        if (isBadCall || options.rethrow) throw error;
        // An error that comes out of a middleware ends the run. With no middleware, LangChain answers like this.
        const { id = "", name } = request.toolCall;
        return new ToolMessage({
          content: `${error}\n Please fix your mistakes.`,
          tool_call_id: id,
          name,
          status: "error",
        });
      }
    },
  });
}

/** LangGraph pauses by throwing. `ParentCommand` does not count, as in LangChain's own tool node. */
function isPause(error: unknown): boolean {
  return error instanceof Error && "is_bubble_up" in error && error.name !== "ParentCommand";
}
