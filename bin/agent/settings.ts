import { readFileSync, statSync } from "node:fs";
import { memo, recall, revise } from "../../src/capture/memo.ts";
import { CONFIG_LIMIT, DEFAULTS } from "../../src/config/defaults.ts";
import { readConfig } from "../../src/config/live.ts";
import type { Paths } from "../../src/config/paths.ts";
import type { Settings } from "../../src/config/schema.ts";
import { messageOf } from "../../src/errors.ts";
import { hashText } from "../../src/ledger/hash.ts";
import { thisBuild } from "../caches.ts";

type AgentSettings = Pick<Settings, "friction" | "agents" | "ledgers">;

const PARSED = memo<{ edition: string; settings: AgentSettings }>("parsed-configs");

/**
 * The settings for a short command, in which only the sections of `AgentSettings` are the user's. A slip in the config
 * file must not cost an entry, so the rest of the file stands.
 */
export async function agentSettings(paths: Paths): Promise<Settings> {
  try {
    return { ...DEFAULTS, ...(await parsedOnce(paths)) };
  } catch (error) {
    const { plainLog } = await import("../plain-log.ts");
    const { settings, note } = (await import("../../src/config/salvage.ts")).salvageForAgent(paths);
    plainLog().warn(`${messageOf(error)}\n${note}`);
    return settings;
  }
}

/** Loading the YAML parser and the schema takes most of the time of starting Node, so it is done once for each edit. */
async function parsedOnce(paths: Paths): Promise<AgentSettings> {
  const edition = editionOf(paths);
  if (!edition) return readConfig(paths);
  const state = (await import("../../src/state/file-state.ts")).fileState(paths.state);
  // A state folder that can't be used only makes this slower.
  const known = await recall(state, PARSED, paths.config).catch(() => undefined);
  if (known?.edition === edition) return known.settings;
  const { friction, agents, ledgers } = await readConfig(paths);
  const settings = { friction, agents, ledgers };
  // If the file was edited during the parse, these settings may be of either edition.
  if (editionOf(paths) === edition)
    await revise(state, PARSED, paths.config, () => ({ edition, settings })).catch(() => {});
  return settings;
}

/**
 * All that the parsed settings depend on: the file's text, since its time alone can miss an edit; the home folder; and this
 * installation. Nothing for a file that `readConfig` has to judge.
 */
function editionOf({ config, home }: Paths): string | undefined {
  try {
    const stats = statSync(config, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > CONFIG_LIMIT) return undefined;
    const text = hashText(readFileSync(config, "latin1"));
    return [text, stats.ctimeMs, home, thisBuild()].join();
  } catch {
    return undefined;
  }
}
