import { knownText } from "../../commands/agent/results.ts";
import { type VentResult, vent } from "../../commands/agent/vent.ts";
import type { Agent } from "../../src/capture/agent.ts";
import type { Vent } from "../../src/capture/vent-line.ts";
import type { Paths } from "../../src/config/paths.ts";
import { Core } from "../../src/core.ts";
import { showDuration } from "../../src/text/time.ts";
import { indexCache } from "../caches.ts";
import { plainLog } from "../plain-log.ts";
import { print } from "./print.ts";
import { agentSettings } from "./settings.ts";

/** Standard output gets only the operator's words. */
export async function ventAndWait(paths: Paths, agent: Agent, given: Vent, ms: number): Promise<VentResult["outcome"]> {
  const log = plainLog();
  const core = await Core.open({
    paths,
    log,
    cache: indexCache(paths),
    hurried: { settings: await agentSettings(paths), stallMs: 100, agent },
  });
  try {
    const onRecorded = ({ text, hints, ...known }: VentResult) => {
      const opening = `${text} Waiting up to ${showDuration(ms)} for a reply to ${known.id}.`;
      log.info(knownText(opening, { ...known, hints: [] }, { withTools: false }));
      for (const hint of hints) print(hint);
    };
    const { outcome, text } = await vent({ core, agent }, given, { ms, onRecorded });
    if (outcome === "answered") print(text);
    else log.info(text);
    return outcome;
  } finally {
    await core.close();
  }
}
