// How each harness is started against the scripted model, and what it calls its tools.
import { join } from "node:path";

const installed = (...parts) => join(process.env.HARNESS_CACHE ?? "", "node_modules", ...parts);
const platform = `linux-${process.arch}`;
const KEY = "dummy-key";
export const CODEX = installed("@openai/codex/bin/codex.js");
const tracker = { command: process.execPath, args: [join(import.meta.dirname, "tracker.mjs")] };

export const PROGRAMS = {
  "claude-code": {
    files: () => ({ ".claude.json": JSON.stringify({ mcpServers: { tracker } }) }),
    env: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" }),
    command: (prompt, resume) => [
      installed(`@anthropic-ai/claude-code-${platform}`, "claude"),
      ...(resume ? ["--continue"] : []),
      ...["-p", prompt, "--allowedTools", "Bash,Edit,Read,mcp__tracker"],
    ],
    shell: (command, more) => ({ tool: "Bash", args: { command, ...more } }),
    mcp: (server, tool, args) => ({ tool: `mcp__${server}__${tool}`, args }),
  },
  codex: {
    files: (url) => ({
      ".codex/config.toml": `model = "gpt-5.5"
model_provider = "scripted"
sandbox_mode = "workspace-write"

[sandbox_workspace_write]
exclude_slash_tmp = true

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "OPENAI_API_KEY"
wire_api = "responses"

# Without "required", Codex may call the model before a server has started.
[mcp_servers.friction]
required = true

[mcp_servers.tracker]
required = true
command = "${tracker.command}"
args = ${JSON.stringify(tracker.args)}
`,
    }),
    env: () => ({ OPENAI_API_KEY: KEY }),
    command: (prompt, resume) => [process.execPath, CODEX, "exec", ...(resume ? ["resume", "--last"] : []), prompt],
    shell: (cmd, more) => ({ tool: "exec_command", args: { cmd, ...more } }),
    mcp: (server, tool, args) => ({ namespace: `mcp__${server}`, tool, args }),
  },
  gemini: {
    files: () => ({
      ".gemini/settings.json": JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" } },
        mcpServers: { tracker: { ...tracker, trust: true } },
        privacy: { usageStatisticsEnabled: false },
      }),
    }),
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_CLI_TRUST_WORKSPACE: "true" }),
    command: (prompt, resume) => [
      process.execPath,
      installed("@google/gemini-cli/bundle/gemini.js"),
      ...(resume ? ["-r", "latest"] : []),
      ...["-p", prompt, "-m", "gemini-2.5-flash", "--allowed-tools", "run_shell_command"],
    ],
    shell: (command, more) => ({ tool: "run_shell_command", args: { command, ...more } }),
    mcp: (server, tool, args) => ({ tool: `mcp_${server}_${tool}`, args }),
  },
  opencode: {
    files: () => ({}),
    env: (url) => ({
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        model: "anthropic/claude-sonnet-4-5",
        mcp: { tracker: { type: "local", command: [tracker.command, ...tracker.args] } },
        provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: KEY } } },
      }),
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      // It tries to install its plugins' types, and would retry for over a minute.
      npm_config_offline: "true",
    }),
    command: (prompt, resume) => [
      installed(`opencode-${platform}/bin/opencode`),
      "run",
      ...(resume ? ["--continue"] : []),
      prompt,
    ],
    shell: (command, more) => ({ tool: "bash", args: { command, description: "Runs it", ...more } }),
    mcp: (server, tool, args) => ({ tool: `${server}_${tool}`, args }),
  },
};
