import { serveHook } from "../../../adapters/hooks/serve-hook.ts";
import { AGENT_TOOLS } from "../../../commands/agent/tools.ts";
import { agentWithToken } from "../../../src/capture/agent.ts";
import { openProduct } from "../../support/core.ts";
import { line, makeHome } from "../../support/home.ts";

export const MARK = "⟦OPERATOR⟧";

export const EVENTS = {
  call: { hook_event_name: "PostToolUse", tool_name: "Bash", tool_input: { command: "true" }, tool_response: {} },
  start: { hook_event_name: "SessionStart", source: "startup" },
  prompt: { hook_event_name: "UserPromptSubmit" },
  stop: { hook_event_name: "Stop" },
};

export const failure = (command, error) => ({
  hook_event_name: "PostToolUseFailure",
  tool_name: "Bash",
  tool_input: { command },
  error,
});

export const said = (output) => output?.hookSpecificOutput?.additionalContext ?? output?.reason ?? "";

/** A line that the agent "app" recorded in a session. */
export const reported = (summary, session_id, fields = {}) => line(summary, { agent: "app", session_id, ...fields });

/** The product on these lines, with a clock that a test can move. */
export async function withLines(...lines) {
  const home = makeHome();
  if (lines.length > 0) home.append(...lines);
  const time = { ahead: 0 };
  const product = await openProduct(home, { clock: () => Date.now() + time.ahead });
  const { core, view } = product;
  return {
    ...product,
    home,
    time,
    idOf: (text) => view.shortId(view.signals().find(({ subject }) => subject.summary.includes(text))),
    hook: async (session_id, event = EVENTS.call, agent = "app") =>
      said(await serveHook("claude-code", { ...event, session_id }, { core, agent })),
    async tool(name, input, sessionId = "s1", agent = "app") {
      const context = { core, agent: { ...agentWithToken(agent), sessionId } };
      return (await AGENT_TOOLS.find((tool) => tool.name === name).run(context, input)).text;
    },
  };
}
