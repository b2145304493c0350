import {
  type AgentMiddleware,
  createMiddleware,
  HumanMessage,
  MiddlewareError,
  type ToolCallRequest,
  ToolInvocationError,
  ToolMessage,
} from "langchain";
import { type AgentContext, catchUp } from "../../commands/agent/context.ts";
import { append } from "../../commands/agent/record.ts";
import { untold } from "../../commands/agent/untold.ts";
import { workingState } from "../../commands/agent/working-state.ts";
import { capturedReports } from "../../src/capture/captured.ts";
import { reachOf, reachReport } from "../../src/capture/escape-hatch.ts";
import { badArguments, type Failure, thrownFailure } from "../../src/capture/failure.ts";
import { USUAL_TOOLSET } from "../../src/capture/toolset.ts";
import { messageOf } from "../../src/errors.ts";
import type { Report } from "../../src/ledger/compose.ts";
import { type FrictionOptions, logOf } from "../library/open-context.ts";
import { inThread, lazyContext } from "./lazy-context.ts";

export interface MiddlewareOptions extends FrictionOptions {
  /** Passes a tool's error on, as any other `wrapToolCall` does, instead of turning it into a message for the model. */
  rethrow?: boolean;
}

/** Captures an agent's friction, and gives it its working state, replies and hints. A fault of ours is only logged. */
export function frictionMiddleware(options: MiddlewareOptions = {}): AgentMiddleware {
  const open = lazyContext(options);
  const toolsSeen = new Set<string>();
  let lastFault: string | undefined;
  const warn = (error: unknown): undefined => {
    if (messageOf(error) !== lastFault) logOf(options).warn(messageOf(error));
    lastFault = messageOf(error);
  };

  /** Without a thread, a run is known by its first message. */
  async function runOf({ runtime, state }: Pick<ToolCallRequest, "runtime" | "state">): Promise<AgentContext> {
    return { ...inThread(await open(), runtime.configurable), standIn: state.messages[0]?.id };
  }

  async function capture(request: ToolCallRequest, failure?: Failure): Promise<Report[]> {
    const call = { tool: request.toolCall.name, args: request.toolCall.args };
    const reach = await reachOf(call, USUAL_TOOLSET);
    if (!reach && !failure) return [];
    const context = await runOf(request);
    const settings = await catchUp(context);
    const reached = reach && reachReport(call.tool, reach, settings, [...toolsSeen]);
    const reports = settings.enabled && (reached || failure) ? capturedReports(call, reached, failure) : [];
    if (reports.length > 0) await append(context, reports);
    return reports;
  }

  /** A call's result, followed by what operators have to say to this run. */
  async function withAnswers(request: ToolCallRequest, result: ToolMessage, reports: Report[] = []) {
    const { name: tool, args } = request.toolCall;
    const call = { tool, args, error: result.status === "error" ? { text: result.text } : undefined };
    const added = (await untold(await runOf(request), [{ call, reports }])).join("\n\n");
    if (added === "") return result;
    const { content } = result;
    const longer = typeof content === "string" ? `${content}\n\n${added}` : [...content, { type: "text", text: added }];
    const { tool_call_id, name, status, artifact, id, metadata } = result;
    return new ToolMessage({ content: longer, tool_call_id, name, status, artifact, id, metadata });
  }

  async function currentBlock(): Promise<string> {
    const context = await open();
    await catchUp(context);
    return workingState(context).block;
  }

  return createMiddleware({
    name: "FrictionMiddleware",
    async beforeAgent(state, runtime) {
      const starting = async () =>
        untold({ ...(await runOf({ state, runtime } as ToolCallRequest)), isStarting: true });
      const replies = await starting().catch(warn);
      return replies?.length ? { messages: [new HumanMessage(replies.join("\n\n"))] } : undefined;
    },
    async wrapModelCall(request, handler) {
      for (const { name } of request.tools) if (typeof name === "string") toolsSeen.add(name);
      const block = await currentBlock().catch(warn);
      if (!block) return handler(request);
      const { systemMessage } = request;
      return handler({ ...request, systemMessage: systemMessage.concat(systemMessage.text ? `\n\n${block}` : block) });
    },
    async wrapToolCall(request, handler) {
      const finish = async (result: Awaited<ReturnType<typeof handler>>, reports: Report[] | undefined) =>
        (ToolMessage.isInstance(result) && (await withAnswers(request, result, reports).catch(warn))) || result;
      try {
        const result = await handler(request);
        return await finish(result, await capture(request).catch(warn));
      } catch (error) {
        if (request.runtime.signal?.aborted || isPause(error) || MiddlewareError.isInstance(error)) throw error;
        const isBadCall = ToolInvocationError.isInstance(error);
        const failure = isBadCall ? badArguments(error.toolError.message) : thrownFailure(error);
        const reports = failure && (await capture(request, failure).catch(warn));
        if (isBadCall || options.rethrow) throw error;
        // An error that comes out of a middleware ends the run. With no middleware, LangChain answers like this.
        const { id = "", name } = request.toolCall;
        const content = `${error}\n Please fix your mistakes.`;
        return finish(new ToolMessage({ content, tool_call_id: id, name, status: "error" }), reports);
      }
    },
  });
}

/** LangGraph pauses by throwing. `ParentCommand` does not count, as in LangChain's own tool node. */
function isPause(error: unknown): boolean {
  return error instanceof Error && "is_bubble_up" in error && error.name !== "ParentCommand";
}
