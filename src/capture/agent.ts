import type { Identity } from "../backlog/ownership.ts";
import { pathsFrom } from "../config/paths.ts";
import { repositoryOf } from "../files/repository.ts";
import type { Report } from "../ledger/compose.ts";

/** Who is recording, and from where. */
export interface Agent extends Identity {
  workspace?: string;
  branch?: string;
  harness?: string;
  sessionId?: string;
  /** The name of the agent token that it came with. */
  sentBy?: string;
}

type Environment = Record<string, string | undefined>;

/** Set when whoever runs us is an agent with a name of its own. */
export const givenName = (env: Environment): string | undefined => env.FRICTION_AGENT?.trim() || undefined;

/** The agent that runs in this folder with this environment. */
export function agentFrom(env: Environment, cwd: string): Agent {
  const repository = repositoryOf(cwd);
  const given = givenName(env);
  const { ledger } = pathsFrom(env);
  const isShared = ledger === pathsFrom({ ...env, FRICTION_LOG: undefined }).ledger;
  return {
    name: given || repository.name,
    isNamed: given !== undefined,
    repo: repository.id,
    ledger: isShared ? undefined : ledger,
    workspace: repository.root,
    branch: repository.branch,
    harness: harnessOf(env),
    sessionId: SESSION_VARIABLES.map((name) => env[name]?.trim()).find(Boolean),
  };
}

/** The agent that holds a token. It may be on another machine, so its folder is never looked for on this one. */
export const agentWithToken = (name: string): Agent => ({ name, sentBy: name });

/** For a process that outlives a checkout of another branch. */
export function onCurrentBranch(agent: Agent): Agent {
  return agent.repo && agent.workspace ? { ...agent, branch: repositoryOf(agent.workspace).branch } : agent;
}

export function signedBy({ name, isNamed, ledger, ...place }: Agent, report: Report): Report {
  return { ...report, ...place, agent: name };
}

/** The harness whose agent is running this command, if any. */
export function harnessAround(env: Environment, isTerminal: boolean): string | undefined {
  const harness = harnessOf(env);
  if (SESSION_VARIABLES.some((name) => env[name]?.trim()))
    return harness === "unknown" ? "an agent's session" : harness;
  // Claude Code's IDE extensions set its variable in a person's terminals too. Its own shell has no terminal.
  return harness === "unknown" || (harness === "claude-code" && isTerminal) ? undefined : harness;
}

const SESSION_VARIABLES = [
  "CLAUDE_CODE_SESSION_ID",
  "CC_SESSION_ID",
  "CODEX_THREAD_ID",
  "GPTME_CONVERSATION_ID",
  "GPTME_SESSION_ID",
];

function harnessOf(env: Environment): string {
  if (env.CLAUDECODE || env.CLAUDE_CODE_ENTRYPOINT) return "claude-code";
  if (env.CODEX_THREAD_ID || env.CODEX_CI || env.CODEX_MANAGED_BY_NPM) return "codex";
  if (env.GEMINI_CLI) return "gemini";
  if (env.OPENCODE) return "opencode";
  const backend = env.GPTME_BACKEND?.trim();
  return backend ? `gptme:${backend}` : "unknown";
}
