import type { Call, ErrorText } from "../../../src/capture/toolset.ts";
import { callIn, contentOf, fieldsOf, type Harness, listOf, type TranscriptReader, textOf } from "../harness.ts";
import { after, beforeCall, prompt, reset, sessionStart, stop } from "./events.ts";

export const claudeCode: Harness = {
  mcpClient: /^claude-code$/,
  toolset: {
    shells: ["Bash"],
    jobs: {
      read_file: ["Read"],
      write_file: ["Write"],
      edit_file: ["Edit"],
      search_files: ["Grep"],
      list_dir: ["LS", "Glob"],
      find_files: ["Glob"],
    },
    always: ["Read", "Write", "Edit"],
  },
  events: {
    SessionStart: sessionStart,
    UserPromptSubmit: prompt,
    PreToolUse: beforeCall,
    PostToolUse: (payload) => after(payload, { ...callIn(payload), error: timeoutIn(payload.tool_response) }),
    PostToolUseFailure: (payload) =>
      payload.is_interrupt ? undefined : after(payload, { ...callIn(payload), error: errorIn(textOf(payload.error)) }),
    // A call that was refused before it ran, such as an edit whose text isn't there, comes in no other event.
    PostToolBatch(payload) {
      const refused = listOf(payload.tool_calls).flatMap((call) => {
        const text = contentOf(call.tool_response);
        return text.startsWith("<tool_use_error>") ? [{ ...callIn(call), error: errorIn(text) }] : [];
      });
      return after(payload, ...refused);
    },
    PostCompact: reset,
    Stop: stop,
  },
  transcriptReader,
};

/** A command that runs out of time is moved to the background, and reported as a success. */
function timeoutIn(response: unknown): ErrorText | undefined {
  const { timedOutAfterMs } = fieldsOf(response);
  return typeof timedOutAfterMs === "number" ? { text: `Command timed out after ${timedOutAfterMs} ms` } : undefined;
}

function errorIn(given: string): ErrorText {
  const text = given.replace(/<\/?tool_use_error>/g, "");
  // Here it was the harness that ended the command, with SIGTERM.
  const timeout = /^Exit code 143\n(Command timed out after .*)/.exec(text)?.[1];
  const exitCode = /^Exit code (-?\d+)/.exec(text)?.[1];
  return timeout ? { text: timeout } : { text, exitCode: exitCode ? Number(exitCode) : undefined };
}

function transcriptReader(): TranscriptReader {
  const begun = new Map<unknown, Call>();
  return (record) =>
    listOf(fieldsOf(record.message).content).flatMap((block) => {
      if (block.type === "tool_use")
        begun.set(block.id, { id: textOf(block.id), tool: textOf(block.name), args: block.input });
      const call = block.type === "tool_result" && begun.get(block.tool_use_id);
      if (!call) return [];
      begun.delete(call.id);
      if (record.toolDenialKind) return [];
      return {
        ...call,
        error: block.is_error ? errorIn(contentOf(block.content)) : timeoutIn(record.toolUseResult),
        time: Date.parse(textOf(record.timestamp)),
        sessionId: textOf(record.sessionId),
        cwd: textOf(record.cwd),
        branch: record.gitBranch === "HEAD" ? "" : textOf(record.gitBranch),
      };
    });
}
