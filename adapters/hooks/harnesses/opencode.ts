import type { Call } from "../../../src/capture/toolset.ts";
import { callIn, type Fields, fieldsOf, type Harness, textOf } from "../harness.ts";
import { after, beforeCall, prompt, reset } from "./events.ts";

/** It has plugins in place of hooks. Ours, `opencode-plugin.js`, sends these events. */
export const opencode: Harness = {
  mcpClient: /^opencode$/,
  toolset: {
    shells: ["bash"],
    jobs: {
      read_file: ["read"],
      write_file: ["write", "apply_patch"],
      edit_file: ["edit", "apply_patch"],
      search_files: ["grep"],
      list_dir: ["read"],
      find_files: ["glob"],
    },
    always: ["read", "grep", "glob"],
  },
  events: {
    "chat.message": prompt,
    "tool.execute.before": beforeCall,
    "tool.execute.after": (payload) => after(payload, callOf(payload)),
    "session.compacted": reset,
  },
};

function callOf(payload: Fields): Call {
  const call = callIn(payload);
  // A call to a tool that doesn't exist is turned into a call to this one.
  const { tool, error } = fieldsOf(call.args);
  if (call.tool === "invalid") return { ...call, tool: textOf(tool), args: {}, error: { text: textOf(error) } };
  if (payload.error !== undefined) return { ...call, error: { text: textOf(payload.error) } };
  const { exit, output } = fieldsOf(payload.metadata);
  const timeout = exit === null && /terminated command after exceeding timeout \d+ ms/.exec(textOf(output))?.[0];
  if (timeout) return { ...call, error: { text: timeout } };
  return typeof exit === "number" && exit !== 0 ? { ...call, error: { text: textOf(output), exitCode: exit } } : call;
}
