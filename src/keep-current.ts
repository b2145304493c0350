import { findResolves } from "./backlog/found-resolves.ts";
import type { Core } from "./core.ts";
import { messageOf } from "./errors.ts";
import { watchFile } from "./files/watch.ts";
import { historyPath } from "./history/file-history.ts";
import { JsonlStore } from "./ledger/jsonl/store.ts";
import { SourceStore } from "./sources/store.ts";
import { MINUTE, SECOND } from "./text/time.ts";

/** Looking for new ledgers takes at most a 500th of the time. */
const PAUSE_PER_WALK = 500;

/** Makes a long-lived core follow its files without being asked. Returns the function that stops it. */
export function keepCurrent(core: Core): () => Promise<void> {
  const report = (error: unknown) => core.log.error(messageOf(error));
  const stopConfig = watchFile(core.paths.config, () => void core.config.refresh().catch(report));
  const stopHistory = watchFile(historyPath(core.paths.state), () => void core.history.refresh());
  const stopCopying = core.majorCopies.keep();
  core.ledgerSet.watchWith(({ store, location }) =>
    store instanceof JsonlStore || store instanceof SourceStore
      ? // Other processes resolve a log's reports in our state, and the log itself does not change.
        watchFile(location, () => void store.refresh().catch(report), {
          looksAtEveryPoll: store instanceof SourceStore,
        })
      : async () => {},
  );

  const found = findResolves(core.backlog, core.history);
  let timer: NodeJS.Timeout | undefined;
  let round: Promise<void> = Promise.resolve();
  let isStopped = false;
  let archivedAt = Number.NEGATIVE_INFINITY;
  let lastWalk = 0;
  const tend = async () => {
    const started = performance.now();
    const finding = core.findLedgers();
    // A glob over a large tree takes long to walk, and is walked that much less often. One slow walk may be chance.
    const walk = performance.now() - started;
    const pause = Math.max(SECOND / 2, Math.min(MINUTE, PAUSE_PER_WALK * Math.min(walk, lastWalk)));
    lastWalk = walk;
    core.majorCopies.refresh();
    await Promise.all([finding, core.refreshHistory()]).catch(report);
    await found.record(core.clock()).catch(report);
    const isOverfull = core.own.store.health().entries > core.settings.friction.max_entries;
    if (isOverfull && started - archivedAt > 10 * MINUTE) {
      archivedAt = started;
      await core.archive();
    }
    if (!isStopped) timer = setTimeout(startRound, pause);
  };
  const startRound = () => {
    round = tend().catch(report);
  };
  startRound();

  return async () => {
    isStopped = true;
    clearTimeout(timer);
    found.stop();
    await Promise.all([stopConfig(), stopHistory(), stopCopying(), core.ledgerSet.stopWatching(), round]);
  };
}
