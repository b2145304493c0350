import type { WorkingState } from "../../src/answers/match.ts";
import { isInRepository, ownedBy } from "../../src/backlog/ownership.ts";
import { backlogVersion } from "../../src/backlog/version.ts";
import type { Agent } from "../../src/capture/agent.ts";
import type { Paths } from "../../src/config/paths.ts";
import type { Settings } from "../../src/config/schema.ts";
import { attempt } from "../../src/errors.ts";
import type { Log } from "../../src/log.ts";
import type { Cache } from "../../src/state/cache.ts";
import type { Clock } from "../../src/text/time.ts";

/** A working state, and all that it rests on. */
interface Saved {
  version: number;
  /** When the first mute ends. */
  until?: number;
  /** The folders that decided whose some entries are, and whether each was in the agent's repository. */
  folders: [string, boolean][];
  state: WorkingState;
}

export interface StateOptions {
  paths: Paths;
  settings: Settings;
  log: Log;
  clock: Clock;
  cache: Cache;
}

/** For a process that lasts one prompt. It opens a `Core` unless nothing has changed since the agent's last answer. */
export async function cachedWorkingState(agent: Agent, options: StateOptions): Promise<WorkingState> {
  const { paths, settings, log, clock, cache } = options;
  const key = JSON.stringify([agent.name, agent.repo, agent.isNamed, agent.ledger]);
  // This comes before the reading, so that a change during it makes the answer out of date.
  const version = attempt(() => backlogVersion(paths, settings, agent, clock()));
  const saved: Saved | undefined = JSON.parse(cache.read(key)?.toString() ?? "null");
  const isCurrent =
    saved &&
    saved.version === version &&
    clock() < (saved.until ?? Infinity) &&
    saved.folders.every(([folder, wasInside]) => isInRepository(folder, agent.repo) === wasInside);
  if (isCurrent) return saved.state;

  const [{ Core }, { workingState }, { agentProblems }] = await Promise.all([
    import("../../src/core.ts"),
    import("./working-state.ts"),
    import("./problems.ts"),
  ]);
  const core = await Core.open({ paths, log, clock, hurried: { settings, stallMs: 100, agent } });
  const problems = agentProblems(core);
  for (const problem of problems) log.warn(problem);
  const folders = new Map<string, boolean>();
  const state = workingState({ core, agent, scope: ownedBy(agent, folders) });
  await core.close();
  if (version !== undefined && problems.length === 0) {
    const [until] = core.mutes.flatMap((mute) => mute.until ?? []).sort((a, b) => a - b);
    cache.write(key, Buffer.from(JSON.stringify({ version, until, folders: [...folders], state } satisfies Saved)));
  }
  return state;
}
