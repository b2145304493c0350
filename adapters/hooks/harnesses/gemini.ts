import type { ErrorText } from "../../../src/capture/toolset.ts";
import { callIn, fieldsOf, type Harness, listOf, type TranscriptReader, textOf } from "../harness.ts";
import { after, beforeCall, prompt, reset, stop } from "./events.ts";

const SHELL = "run_shell_command";

export const gemini: Harness = {
  mcpClient: /^gemini-cli/,
  toolset: {
    shells: [SHELL],
    jobs: {
      read_file: ["read_file"],
      write_file: ["write_file"],
      edit_file: ["replace"],
      search_files: ["grep_search"],
      list_dir: ["list_directory"],
      find_files: ["glob"],
    },
    always: ["read_file", "write_file", "replace", "grep_search", "list_directory", "glob"],
  },
  events: {
    // Text from this event makes a resumed session lose its first prompt, so the state waits for the turn.
    SessionStart: reset,
    BeforeAgent: prompt,
    BeforeTool: beforeCall,
    AfterTool(payload) {
      const { error, llmContent } = fieldsOf(payload.tool_response);
      const code = textOf(fieldsOf(error).type);
      if (STOPPED.includes(code)) return undefined;
      const call = callIn(payload);
      // A call has no id here, but each report of it has the same time.
      const id = textOf(payload.timestamp) && `${payload.timestamp}${call.tool}`;
      const failed = errorIn(call.tool, textOf(llmContent), messageIn(error));
      return after(payload, { ...call, id, error: failed && { ...failed, code } });
    },
    // An "auto" one comes on every turn, before Gemini CLI has decided whether to compress.
    PreCompress: ({ trigger }) => (trigger === "auto" ? undefined : reset()),
    AfterAgent: stop,
  },
  // The model sees only the message of a failed call, so we replace that with one that has our text after it.
  tell(text, { tool_name, tool_response }) {
    const message = tool_name !== SHELL && messageIn(fieldsOf(tool_response).error);
    return message ? { decision: "block", reason: `${message}\n\n${text}` } : undefined;
  },
  transcriptReader,
};

const STOPPED = ["policy_violation", "stop_execution", "sandbox_expansion_required"];

const messageIn = (error: unknown) => textOf(fieldsOf(error).message ?? error);

function errorIn(tool: string, output: string, message: string): ErrorText | undefined {
  if (tool === SHELL) {
    // A command's timeout and its exit code are told only in the text for the model, the code after the output.
    const timeout = /^(?:<\w+>\s*)?(Command was automatically cancelled.*?minutes)?/.exec(output)?.[1];
    if (timeout) return { text: timeout };
    const exitCode = [...output.slice(-500).matchAll(/^Exit Code: (\d+)$/gm)].at(-1)?.[1];
    const text = output.slice(0, output.lastIndexOf("\nExit Code: ")).replace(/^(<\w+>\s*)?Output: /, "");
    if (exitCode && exitCode !== "0") return { text, exitCode: Number(exitCode) };
  }
  if (message === "") return undefined;
  const text = message.replace(/^Tool result blocked: /, "");
  // An MCP tool's own words come as JSON, after a copy of the call.
  const quoted = /with response: \[.*?"text":("(?:[^"\\\n]|\\["\\/bfnrt]|\\u[\da-f]{4})*")/.exec(text.slice(0, 65_536));
  return { text: quoted ? quoted[1]?.slice(1, -1).replaceAll("\\n", "\n").replaceAll('\\"', '"') || "" : text };
}

/** A message is written again whenever one of its calls moves on. */
function transcriptReader(): TranscriptReader {
  const ended = new Set<string>();
  let sessionId = "";
  return (record) => {
    sessionId ||= textOf(record.sessionId);
    return listOf(record.toolCalls).flatMap(({ id: given, name, args, status, result, timestamp }) => {
      const [id, tool] = [textOf(given), textOf(name)];
      if ((status !== "success" && status !== "error") || ended.has(id)) return [];
      ended.add(id);
      const response = fieldsOf(fieldsOf(listOf(result)[0]?.functionResponse).response);
      const error = errorIn(tool, textOf(response.output), messageIn(response.error));
      const time = Date.parse(textOf(timestamp ?? record.timestamp));
      return { id, tool, args, error, time, sessionId, cwd: "", branch: "" };
    });
  };
}
