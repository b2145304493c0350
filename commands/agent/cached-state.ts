import type { WorkingState } from "../../src/answers/match.ts";
import { isInRepository, ownedBy } from "../../src/backlog/ownership.ts";
import { backlogVersion } from "../../src/backlog/version.ts";
import type { Agent } from "../../src/capture/agent.ts";
import type { StateOptions } from "./indexed-state.ts";

/** A working state, and all that it rests on. */
interface Saved {
  version: number | undefined;
  /** The versions of the ledgers that hold nothing of the agent's. */
  foreign: number[];
  /** When the first mute ends. */
  until?: number;
  /** The folders that decided whose some entries are, and whether each was in the agent's repository. */
  folders: [string, boolean][];
  state: WorkingState;
}

/** For a process that lasts one prompt. It reads no ledger if nothing has changed since the agent's last answer. */
export async function cachedWorkingState(agent: Agent, options: StateOptions): Promise<WorkingState> {
  const { paths, settings, clock, cache } = options;
  const key = JSON.stringify([agent.name, agent.repo, agent.isNamed, agent.ledger]);
  // This comes before the reading, so that a change during it makes the answer out of date.
  const { whole: version, ledgers } = backlogVersion(paths, settings, agent, clock());
  const saved: Saved | undefined = JSON.parse(cache.read(key)?.toString() ?? "null");
  const isCurrent =
    saved?.version !== undefined &&
    saved.version === version &&
    clock() < (saved.until ?? Infinity) &&
    saved.folders.every(([folder, wasInside]) => isInRepository(folder, agent.repo) === wasInside);
  if (isCurrent) return saved.state;

  const { readWorkingState } = await import("./indexed-state.ts");
  const known = new Set<number | undefined>(saved?.foreign);
  const files = ledgers.flatMap(({ file, version }) => (known.has(version) ? [] : file));
  const folders = new Map<string, boolean>();
  const { state, isWhole, until, wanted } = await readWorkingState(agent, ownedBy(agent, folders), files, options);
  const foreign = ledgers.flatMap(({ file, version }) => (wanted.has(file.location) ? [] : (version ?? [])));
  const next: Saved = { version: isWhole ? version : undefined, foreign, until, folders: [...folders], state };
  if (next.version !== undefined || foreign.join() !== (saved?.foreign ?? []).join())
    cache.write(key, Buffer.from(JSON.stringify(next)));
  return state;
}
