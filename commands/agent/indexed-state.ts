import { IndexedStore, patternHash } from "../../src/backlog/indexed-store.ts";
import { firstOf, type Ranked, worstFirst } from "../../src/backlog/rank.ts";
import type { Scope } from "../../src/backlog/view.ts";
import { isPressing } from "../../src/backlog/working-state.ts";
import type { Agent } from "../../src/capture/agent.ts";
import type { Paths } from "../../src/config/paths.ts";
import type { Settings } from "../../src/config/schema.ts";
import { Core } from "../../src/core.ts";
import type { LedgerFile } from "../../src/ledger/discover.ts";
import type { Ledger } from "../../src/ledger/store.ts";
import type { Log } from "../../src/log.ts";
import type { Cache } from "../../src/state/cache.ts";
import type { Clock } from "../../src/text/time.ts";
import { type AgentContext, settingsOf } from "./context.ts";
import { agentProblems } from "./problems.ts";
import { listedFor, workingState } from "./working-state.ts";

export interface StateOptions {
  paths: Paths;
  settings: Settings;
  log: Log;
  clock: Clock;
  cache: Cache;
}

/** The working state from these ledgers. `wanted` are those of them that can't be passed over until they change. */
export async function readWorkingState(agent: Agent, scope: Scope, files: LedgerFile[], options: StateOptions) {
  const { paths, settings, log, clock, cache } = options;
  const core = await Core.open({
    paths,
    log,
    clock,
    hurried: { settings, stallMs: 100 },
    indexed: { agent, files, cache },
  });
  try {
    const context = { core, agent, scope };
    await readWorst(context);
    const problems = agentProblems(core);
    for (const problem of problems) log.warn(problem);
    const isWanted = ({ store }: Ledger) =>
      !(store instanceof IndexedStore) || store.hasAny || store.health().error || core.majorCopies.problem;
    const [until] = core.mutes.flatMap((mute) => mute.until ?? []).sort((a, b) => a - b);
    const wanted = new Set(core.backlog.ledgers.filter(isWanted).map(({ location }) => location));
    return { state: workingState(context), isWhole: problems.length === 0, until, wanted };
  } finally {
    await core.close();
  }
}

/** The indexes say how badly each pattern could rank, so entries are read in that order until no others could be listed. */
async function readWorst(context: AgentContext): Promise<void> {
  const { backlog, merges } = context.core;
  const settings = settingsOf(context);
  const stores = backlog.ledgers.flatMap(({ store }) => (store instanceof IndexedStore ? store : []));

  // These rank with entries that no index counts with them: those of other tools' logs, of copies and of merged signals.
  let wanted = new Set(Array.from(backlog.signals.all.keys(), patternHash));
  const merged = new Set(Array.from(merges.decided.merged.keys(), (id) => Number.parseInt(id.slice(0, 8), 16)));
  const atMost = new Map<number, Ranked & { pattern: number }>();
  for (const store of stores) {
    for (const { signal, pattern, mayBeMajor, time } of store.open) {
      if (merged.has(signal >>> 0)) wanted.add(pattern);
      const rank = atMost.get(pattern) ?? { pattern, severity: "minor", count: 0, lastSeen: time };
      if (rank.count++ === 0) atMost.set(pattern, rank);
      if (mayBeMajor) rank.severity = "major";
      if (time > rank.lastSeen) rank.lastSeen = time;
    }
  }

  let unread = [...atMost.values()].filter((rank) => isPressing(rank, settings));
  for (let count = settings.working_state_limit; ; count *= 4) {
    for (const { pattern } of firstOf(unread, count, worstFirst)) wanted.add(pattern);
    for (const store of stores) await store.show(store.keysOf(wanted));
    const last = listedFor(context)[settings.working_state_limit - 1];
    unread = unread.filter((rank) => !wanted.has(rank.pattern) && !(last && worstFirst(last, rank) < 0));
    if (unread.length === 0) break;
    wanted = new Set();
  }
  for (const store of stores) store.save();
}
