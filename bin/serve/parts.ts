import { stopPlatforms } from "../../adapters/platforms.ts";
import { prepareSearch } from "../../src/backlog/filter.ts";
import { View } from "../../src/backlog/view.ts";
import type { Core } from "../../src/core.ts";
import { keepCurrent } from "../../src/keep-current.ts";
import { plural } from "../../src/text/words.ts";
import { startAlerts } from "./alerts.ts";
import { startJobs } from "./jobs.ts";
import type { Part } from "./server.ts";
import { startWeb } from "./web.ts";

const follow: Part = async ({ core }) => ({ banner: ledgerLines(core), stop: keepCurrent(core) });

/** A ledger that can't be read is reported by its store, and by the search that needs it. */
const prepare: Part = async ({ core }) => {
  let isStopped = false;
  const preparing = prepareSearch(new View(core.backlog), () => isStopped).catch(() => {});
  const stop = () => {
    isStopped = true;
    return preparing;
  };
  return { banner: [], stop };
};

const connect: Part = async ({ platforms }) => ({
  banner: await Promise.all(Object.values(platforms).map((platform) => platform.start())),
  stop: () => stopPlatforms(platforms),
});

/** Alerts come first, since they refuse to start beside a second server. */
export const PARTS: Part[] = [startAlerts, follow, startWeb, connect, startJobs, prepare];

function ledgerLines({ backlog }: Core): string[] {
  return backlog.ledgers.map(({ location, store }) => {
    const { exists, entries, skippedCount, error } = store.health();
    const skipped = skippedCount > 0 ? `, ${plural(skippedCount, "line")} skipped` : "";
    return error ?? `Following ${location} (${exists ? plural(entries, "entry", "entries") + skipped : "no file yet"})`;
  });
}
