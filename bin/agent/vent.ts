import type { VentResult } from "../../commands/agent/vent.ts";
import { cachedAnswers } from "../../src/answers/cached-source.ts";
import { type Agent, agentFrom } from "../../src/capture/agent.ts";
import { admitToFile, vent as ventThrough } from "../../src/capture/vent.ts";
import { readVent, type Vent, ventEntry } from "../../src/capture/vent-line.ts";
import { settingsFor } from "../../src/config/defaults.ts";
import { appendLines } from "../../src/ledger/jsonl/append.ts";
import { EXIT, type Invocation } from "../invocation.ts";
import { plainLog } from "../plain-log.ts";
import { print } from "./print.ts";
import { withWayOut } from "./sandbox.ts";
import { agentSettings } from "./settings.ts";

/** Those of gptme's vent.py, and ours for a wait. */
const EXIT_CODES: Record<VentResult["outcome"], number> = {
  recorded: 0,
  disabled: 0,
  empty: 1,
  "too-soon": 2,
  repeated: 3,
  answered: 0,
  "timed-out": 4,
};

/** With `waitMs`, it then waits that long for a reply or a resolve. */
export async function vent({ env, paths }: Invocation, given: Vent, waitMs?: number): Promise<number> {
  const log = plainLog();
  try {
    const agent = agentFrom(env, process.cwd());
    if (waitMs) return EXIT_CODES[await (await import("./wait.ts")).ventAndWait(paths, agent, given, waitMs)];
    const { outcome, text } = await ventThrough(given, agent, {
      isEnabled: settingsFor(await agentSettings(paths), agent).enabled,
      admit: admitToFile(paths.vents),
      record: (line) => appendLines(paths.ledger, `${line}\n`, { flush: true }),
      state: async () => (await import("../../src/state/file-state.ts")).fileState(paths.state),
      clock: Date.now,
      log,
    });
    if (outcome === "recorded")
      print(
        [`${text} It is in ${paths.vents}`, ...(await hintsFor(given, agent, paths.state).catch(() => []))].join("\n"),
      );
    else log.info(text);
    return EXIT_CODES[outcome];
  } catch (error) {
    log.error(withWayOut(error, "vent"));
    return EXIT.failed;
  }
}

async function hintsFor(given: Vent, agent: Agent, stateFolder: string): Promise<string[]> {
  const source = cachedAnswers(stateFolder);
  const [{ hints }, entry] = [await source.inForce(), ventEntry(readVent(given))];
  if (hints.length === 0 || !entry) return [];
  const [{ claim, dueHints }, { idOfReport }, { hintsForReport }] = await Promise.all([
    import("../../src/answers/tell.ts"),
    import("../../src/answers/match.ts"),
    import("../../src/answers/likeness.ts"),
  ]);
  const matches = hintsForReport(hints, { ...entry, signals: [idOfReport(entry)] });
  return claim(source, dueHints(matches, { agent }, Date.now()));
}
