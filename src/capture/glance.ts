import { Backlog } from "../backlog/backlog.ts";
import { inForce, MUTES, mutedBy } from "../backlog/mutes.ts";
import { ownedBy } from "../backlog/ownership.ts";
import { View } from "../backlog/view.ts";
import { showsWorkingState, workingStateOf } from "../backlog/working-state.ts";
import { settingsFor } from "../config/defaults.ts";
import type { Paths } from "../config/paths.ts";
import type { Settings } from "../config/schema.ts";
import { messageOf } from "../errors.ts";
import { discoverLedgers } from "../ledger/discover.ts";
import type { Entry } from "../ledger/entry.ts";
import type { Log } from "../log.ts";
import { fileState } from "../state/file-state.ts";
import { mask } from "../text/secrets.ts";
import type { Agent } from "./agent.ts";
import { snapshotOf } from "./snapshot.ts";

/** An agent's working state, for a process that exits straight after and so has no time to open a core. */
export async function glance(agent: Agent, paths: Paths, all: Settings, log: Log, now: number): Promise<string> {
  const settings = settingsFor(all, agent);
  if (!showsWorkingState(settings)) return "";
  const backlog = new Backlog((owner, name) => settingsFor(all, name).major_owners.includes(owner), log);
  try {
    backlog.setMuted(mutedBy(inForce(await fileState(paths.state).read(MUTES), now)));
  } catch (error) {
    log.warn(messageOf(error));
  }
  const name = mask(agent.name);
  const mayCount = (entry: Entry) => !entry.stamp && (!entry.repo || entry.agent === name);
  for (const file of discoverLedgers(paths, all)) {
    const store = snapshotOf(file.location, mayCount);
    await backlog.follow({ ...file, store });
    const { error } = store.health();
    if (error) log.warn(error);
  }
  const view = new View(backlog, ownedBy(agent));
  return workingStateOf(view, view.signals(), settings);
}
