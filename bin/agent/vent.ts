import { agentFrom } from "../../src/capture/agent.ts";
import { admitToFile, type Vented, vent as ventThrough } from "../../src/capture/vent.ts";
import type { Vent } from "../../src/capture/vent-line.ts";
import { settingsFor } from "../../src/config/defaults.ts";
import { appendLines } from "../../src/ledger/jsonl/append.ts";
import { EXIT, type Invocation } from "../invocation.ts";
import { plainLog } from "../plain-log.ts";
import { print } from "./print.ts";
import { withWayOut } from "./sandbox.ts";
import { agentSettings } from "./settings.ts";

/** Those of gptme's vent.py. */
const EXIT_CODES: Record<Vented["outcome"], number> = {
  recorded: 0,
  disabled: 0,
  empty: 1,
  "too-soon": 2,
  repeated: 3,
};

export async function vent({ env, paths }: Invocation, given: Vent): Promise<number> {
  const log = plainLog();
  try {
    const agent = agentFrom(env, process.cwd());
    const { outcome, text } = await ventThrough(given, agent, {
      isEnabled: settingsFor(await agentSettings(paths), agent).enabled,
      admit: admitToFile(paths.vents),
      record: (line) => appendLines(paths.ledger, `${line}\n`, { flush: true }),
      state: async () => (await import("../../src/state/file-state.ts")).fileState(paths.state),
      clock: Date.now,
      log,
    });
    if (outcome === "recorded") print(`${text} It is in ${paths.vents}`);
    else log.info(text);
    return EXIT_CODES[outcome];
  } catch (error) {
    log.error(withWayOut(error, "vent"));
    return EXIT.failed;
  }
}
