import type { Call, ErrorText } from "../../../src/capture/toolset.ts";
import {
  callIn,
  contentOf,
  type Fields,
  fieldsIn,
  fieldsOf,
  type Harness,
  type TranscriptReader,
  textOf,
} from "../harness.ts";
import { after, prompt, reset, sessionStart, stop } from "./events.ts";

const SHELLS = ["Bash", "exec_command", "shell_command", "local_shell", "shell"];

export const codex: Harness = {
  mcpClient: /^codex/,
  toolset: {
    shells: SHELLS,
    jobs: {
      read_file: ["read_file"],
      write_file: ["apply_patch"],
      edit_file: ["apply_patch"],
      search_files: ["grep_files"],
      list_dir: ["list_dir"],
      find_files: [],
    },
    always: ["apply_patch"],
  },
  events: {
    SessionStart: sessionStart,
    UserPromptSubmit: prompt,
    PostToolUse: (payload) => after(payload, { ...callIn(payload), error: errorIn(payload) }),
    PostCompact: reset,
    Stop: stop,
  },
  transcriptReader,
  // No hook gets an exit code, and none fires for a failed MCP call or patch.
  needsTranscript: true,
};

/** What the response alone shows, for a session that keeps no transcript. */
function errorIn({ tool_name, tool_input, tool_response }: Fields): ErrorText | undefined {
  if (!SHELLS.includes(textOf(tool_name))) return mcpErrorIn(tool_response);
  const text = textOf(tool_response);
  const [, inOthers, inZsh] = NOT_FOUND.exec(text.slice(-300).trimEnd()) ?? [];
  const missing = inOthers ?? inZsh;
  // A file that was printed may end in the same words, so the command must have tried to run that program.
  const commands = missing ? textOf(fieldsOf(tool_input).command).split(/[;&|(\n]/) : [];
  return commands.some((command) => command.trim().split(" ")[0] === missing) ? { text, exitCode: 127 } : undefined;
}

const NOT_FOUND = /sh:(?: ?(?:line )?\d+:)? (?:(\S+): (?:command )?not found|command not found: (\S+))$/;

function mcpErrorIn(result: unknown): ErrorText | undefined {
  const { isError, content } = fieldsOf(result);
  return isError === true ? { text: contentOf(content) } : undefined;
}

/** A call is written down as a request and its output, and often as an item too. The first to end it counts. */
function transcriptReader(): TranscriptReader {
  const begun = new Map<string, Call>();
  const place = { sessionId: "", cwd: "", branch: "" };

  function endedBy(payload: Fields): Call | undefined {
    const id = textOf(payload.call_id);
    switch (payload.type) {
      case "item_completed":
        return callInItem(fieldsOf(payload.item));
      case "function_call":
      case "custom_tool_call":
        return void begun.set(id, requestIn(payload));
      case "function_call_output":
      case "custom_tool_call_output": {
        const call = begun.get(id);
        begun.delete(id);
        return call && withOutput(call, contentOf(payload.output));
      }
      default:
        return undefined;
    }
  }

  return ({ type, payload: given, timestamp }) => {
    const payload = fieldsOf(given);
    if (type === "session_meta") {
      place.sessionId ||= textOf(payload.session_id ?? payload.id);
      place.branch = textOf(fieldsOf(payload.git).branch);
    }
    if (type === "session_meta" || type === "turn_context") place.cwd = textOf(payload.cwd) || place.cwd;
    const call = endedBy(payload);
    if (!call) return [];
    begun.delete(call.id);
    return [{ ...call, ...place, time: Date.parse(textOf(timestamp)) }];
  };
}

/** Under the name and with the arguments that a hook would get, so that both make the same entry. */
function shellCall(id: string, command: unknown): Call {
  const isScript = Array.isArray(command) && command.length === 3 && /^-l?c$/.test(textOf(command[1]));
  return { id, tool: "Bash", args: { command: isScript ? command[2] : command } };
}

function callInItem(item: Fields): Call | undefined {
  const id = textOf(item.id);
  if (item.type === "CommandExecution" && item.status !== "declined") {
    const exitCode = typeof item.exit_code === "number" ? item.exit_code : 0;
    const error = exitCode === 0 ? undefined : { text: textOf(item.aggregated_output), exitCode };
    return { ...shellCall(id, item.command), error };
  }
  if (item.type !== "McpToolCall") return undefined;
  const text = textOf(fieldsOf(item.error).message) || contentOf(fieldsOf(item.result).content);
  const tool = `mcp__${textOf(item.server)}__${textOf(item.tool)}`;
  return { id, tool, args: item.arguments, error: item.status === "failed" ? { text } : undefined };
}

function requestIn({ call_id, name, namespace, arguments: json, input }: Fields): Call {
  const [id, tool] = [textOf(call_id), [namespace, name].map(textOf).filter(Boolean).join("__")];
  if (tool === "apply_patch")
    return { id, tool, args: { path: /^\*\*\* \w+ File: (.*)/m.exec(textOf(input))?.[1], patch: input } };
  // If they are not JSON, the output will say so.
  const args = fieldsIn(textOf(json));
  return SHELLS.includes(tool) ? shellCall(id, args.cmd ?? args.command) : { id, tool, args };
}

const REFUSED = /^(apply_patch verification failed|unsupported (custom tool )?call|failed to parse function arg).*/;

/** Nothing for a command that is still running, since an item will end it. */
function withOutput(call: Call, output: string): Call | undefined {
  const refusal = REFUSED.exec(output)?.[0];
  if (refusal) return { ...call, error: { text: refusal } };
  if (call.tool !== "Bash") return call;
  const [heading = ""] = output.split("\nOutput:", 1);
  const code = /^(?:Process exited with code|Exit code:) (-?\d+)$/m.exec(heading)?.[1];
  if (!code) return undefined;
  const text = output.slice(heading.length + "\nOutput:\n".length);
  return code === "0" ? call : { ...call, error: { text, exitCode: Number(code) } };
}
