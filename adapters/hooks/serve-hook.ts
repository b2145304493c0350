import { append } from "../../commands/agent/record.ts";
import { workingState } from "../../commands/agent/working-state.ts";
import { answersIn } from "../../src/answers/source.ts";
import type { Scope } from "../../src/backlog/view.ts";
import { agentWithToken } from "../../src/capture/agent.ts";
import { settingsFor } from "../../src/config/defaults.ts";
import type { Core } from "../../src/core.ts";
import { messageOf } from "../../src/errors.ts";
import { folderName } from "../../src/ledger/parse.ts";
import { answerHook } from "./answer-hook.ts";
import type { HarnessName, HookOutput } from "./harness.ts";

export interface ServeHookOptions {
  core: Core;
  /** By default, the name of the folder that the payload gives. */
  agent?: string;
  /** By default, the agent's own entries. Pass the same function for each of an agent's calls. */
  scope?: Scope;
}

/** `friction hook` on a running core. It never rejects: a fault is logged. */
export function serveHook(
  harness: HarnessName,
  payload: unknown,
  { core, agent: name, scope }: ServeHookOptions,
): Promise<HookOutput | undefined> {
  return answerHook(harness, payload, {
    agentAt: (cwd) => ({ ...agentWithToken(name ?? (folderName(cwd) || harness)), workspace: cwd || undefined }),
    async settings(agent) {
      await core.config.refresh();
      return settingsFor(core.settings, agent);
    },
    state: async () => core.state,
    record: async (agent, reports) => void (await append({ core, agent }, reports)),
    async workingState(agent) {
      await core.catchUpBriefly();
      return workingState({ core, agent, scope });
    },
    answers: answersIn(core),
    warn: (error) => core.log.warn(`A ${harness} hook failed: ${messageOf(error)}`),
  });
}
