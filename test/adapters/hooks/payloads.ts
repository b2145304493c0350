// What each harness sends a hook, in the shapes that @anthropic-ai/claude-agent-sdk and @google/gemini-cli-core declare.

let calls = 0;
const session = { session_id: "session-1", transcript_path: "/tmp/transcript.jsonl", cwd: "/nowhere/shop" };
const call = (tool_name: string, tool_input: Record<string, unknown>) => ({ ...session, tool_name, tool_input });

export const claude = {
  start: <Source extends string>(source: Source) => ({ ...session, hook_event_name: "SessionStart" as const, source }),
  prompt: () => ({ ...session, hook_event_name: "UserPromptSubmit" as const, prompt: "Go on" }),
  used: (tool: string, input: Record<string, unknown>) => ({
    ...call(tool, input),
    hook_event_name: "PostToolUse" as const,
    tool_response: {},
    tool_use_id: `toolu_${calls++}`,
  }),
  failed: (tool: string, input: Record<string, unknown>, error: string, is_interrupt = false) => ({
    ...call(tool, input),
    hook_event_name: "PostToolUseFailure" as const,
    tool_use_id: `toolu_${calls++}`,
    error,
    is_interrupt,
  }),
  refused: (tool_name: string, tool_input: Record<string, unknown>, error: string) => ({
    ...session,
    hook_event_name: "PostToolBatch" as const,
    tool_calls: [
      {
        tool_name,
        tool_input,
        tool_use_id: `toolu_${calls++}`,
        tool_response: `<tool_use_error>${error}</tool_use_error>`,
      },
    ],
  }),
};

export const codex = {
  used: (tool: string, input: Record<string, unknown>, tool_response: unknown = "") => ({
    ...claude.used(tool, input),
    turn_id: "turn-1",
    tool_response,
  }),
};

const timestamp = () => new Date(1_800_000_000_000 + calls++).toISOString();

export const gemini = {
  prompt: () => ({ ...session, timestamp: timestamp(), hook_event_name: "BeforeAgent", prompt: "Go on" }),
  compress: <Trigger>(trigger: Trigger) => ({
    ...session,
    timestamp: timestamp(),
    hook_event_name: "PreCompress",
    trigger,
  }),
  used: (tool: string, input: Record<string, unknown>, tool_response: Record<string, unknown> = {}) => ({
    ...call(tool, input),
    timestamp: timestamp(),
    hook_event_name: "AfterTool",
    tool_response,
  }),
};
