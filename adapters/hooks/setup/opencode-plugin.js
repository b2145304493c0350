// Passes opencode's events to frictiond. "friction setup opencode" rewrites this file, and keeps your edits to COMMAND.
import { exec } from "node:child_process";

const COMMAND = "friction hook opencode";

export const Friction = async ({ directory }) => {
  /** Text for a session's model that came when nothing could carry it. */
  const held = new Map();
  let latest = Promise.resolve();

  /** Events go one at a time, since opencode doesn't wait for all of them. A fault must never reach the agent. */
  function send(hook_event_name, session_id, fields) {
    const run = (done) => {
      const { stdin } = exec(COMMAND, { timeout: 20_000 }, (_, output) => done(output));
      stdin.on("error", () => {}).end(JSON.stringify({ hook_event_name, session_id, cwd: directory, ...fields }));
    };
    latest = latest
      .then(() => new Promise(run))
      .then((output) => {
        const text = output && JSON.parse(output).hookSpecificOutput.additionalContext;
        if (text) held.set(session_id, [...(held.get(session_id) ?? []), text]);
      })
      .catch(() => {});
    return latest;
  }

  function take(session) {
    const text = held.get(session)?.join("\n\n");
    held.delete(session);
    return text;
  }

  const call = (tool_name, tool_use_id, tool_input) => ({ tool_name, tool_use_id, tool_input });

  return {
    async "chat.message"({ sessionID }, { message, parts }) {
      await send("chat.message", sessionID);
      const text = take(sessionID);
      const id = `${parts.at(-1)?.id ?? "prt_"}f`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },
    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      if (tool.startsWith("friction_")) await send("tool.execute.before", sessionID, call(tool, callID, args));
    },
    async "tool.execute.after"({ tool, sessionID, callID, args }, result) {
      const { exit, output } = result?.metadata ?? {};
      await send("tool.execute.after", sessionID, { ...call(tool, callID, args), metadata: { exit, output } });
      const text = result && take(sessionID);
      // An MCP tool's result is still a list of blocks here.
      if (text && Array.isArray(result.content)) result.content.push({ type: "text", text });
      else if (text) result.output += `\n\n${text}`;
    },
    async event({ event: { type, properties } }) {
      if (type === "session.compacted") await send(type, properties.sessionID);
      const { tool, callID, sessionID, state } = (type === "message.part.updated" && properties.part) || {};
      if (state?.status === "error")
        await send("tool.execute.after", sessionID, { ...call(tool, callID, state.input), error: state.error });
    },
    // A failed call has no result to add to, so its text goes with the error in the next request.
    async "experimental.chat.messages.transform"(_, { messages }) {
      await latest;
      const failed = messages.at(-1)?.parts.findLast(({ state }) => state?.status === "error");
      const text = failed && take(failed.sessionID);
      if (text) failed.state.error += `\n\n${text}`;
    },
  };
};
