// Transcripts in the shapes that the harnesses write. A call is [id, tool, args, error?], a second after the one before.
import { DAY } from "../../../src/text/time.ts";

export const YESTERDAY = Math.floor(Date.now() / 1000) * 1000 - DAY;
const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const dated = (start, at) => new Date(start + 1000 * at).toISOString();

export function claudeTranscript(calls, { sessionId = "session-1", cwd = "/nowhere/shop", start = YESTERDAY } = {}) {
  return jsonl(
    calls.flatMap(([id, name, input, error], at) => {
      const place = { sessionId, cwd, gitBranch: "fix-cart", timestamp: dated(start, at) };
      const result = { type: "tool_result", tool_use_id: id, content: error ?? "private output", is_error: !!error };
      return [
        { ...place, type: "user", message: { content: "a private prompt" } },
        { ...place, type: "assistant", message: { content: [{ type: "tool_use", id, name, input }] } },
        { ...place, type: "user", message: { content: [result] } },
      ];
    }),
  );
}

export const codexHeading = () =>
  jsonl([{ type: "session_meta", payload: { id: "session-1", cwd: "/nowhere/depot", git: { branch: "main" } } }]);

/** A command, which Codex writes as an item unless its sandbox refused something. */
export function codexCommand(id, cmd, exit_code, output, { hasItem = true } = {}) {
  const item = {
    type: "CommandExecution",
    id,
    command: ["/bin/bash", "-lc", cmd],
    exit_code,
    aggregated_output: output,
  };
  const payloads = [
    { type: "function_call", name: "exec_command", arguments: JSON.stringify({ cmd }), call_id: id },
    ...(hasItem ? [{ type: "item_completed", item }] : []),
    { type: "function_call_output", call_id: id, output: `Process exited with code ${exit_code}\nOutput:\n${output}` },
  ];
  return jsonl(payloads.map((payload) => ({ timestamp: dated(YESTERDAY, 0), payload })));
}

export function geminiTranscript(calls, start = YESTERDAY) {
  const messages = calls.flatMap(([id, name, args, error], at) => {
    const result = [{ functionResponse: { response: error ? { error } : { output: "private output" } } }];
    const call = { id, name, args, timestamp: dated(start, at) };
    const ended = { id, toolCalls: [{ ...call, status: error ? "error" : "success", result }] };
    return [{ id, toolCalls: [{ ...call, status: "scheduled" }] }, { $set: {} }, ended, ended];
  });
  return jsonl([{ sessionId: "session-1" }, ...messages]);
}
