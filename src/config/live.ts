import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { FrictionError, fileError, messageOf } from "../errors.ts";
import { statOf, versionOf } from "../files/version.ts";
import type { Log } from "../log.ts";
import { CONFIG_LIMIT, DEFAULTS, settingsFor } from "./defaults.ts";
import type { Paths } from "./paths.ts";
import type { Settings } from "./schema.ts";

/** The settings as the config file has them now; the defaults if there is none. */
export async function readConfig({ config: path, isConfigNamed, home }: Paths): Promise<Settings> {
  let bytes: Buffer;
  try {
    const stats = statSync(path, { throwIfNoEntry: isConfigNamed });
    if (!stats) return DEFAULTS;
    if (stats.size > CONFIG_LIMIT) throw new FrictionError(`${path} is larger than the config file's limit of 1 MiB.`);
    bytes = readFileSync(path);
  } catch (error) {
    throw fileError("read the config file", path, error);
  }
  if (!isUtf8(bytes) || bytes.includes(0)) {
    throw new FrictionError(`${path} is not UTF-8. Save the config file in that encoding.`);
  }
  const { parseConfig } = await import("./parse.ts");
  return parseConfig(new TextDecoder().decode(bytes), path, home);
}

/** An editor that saves in place empties the file first, and one that renames removes it first. */
const SAVE_MS = 200;

/** The settings of a running process: the last good ones. */
export class LiveConfig {
  settings: Settings;
  /** What is wrong with the file as it is now. */
  problem: string | undefined;
  readonly #paths: Paths;
  readonly #listeners = new Set<() => unknown>();
  #version: string;
  #emptySince: number | undefined;
  #reloading: Promise<void> | undefined;

  private constructor(paths: Paths, settings: Settings, version: string) {
    this.#paths = paths;
    this.settings = settings;
    this.#version = version;
  }

  /** Throws if the file is bad, since there are no earlier settings to keep. */
  static async open(paths: Paths, read?: Settings): Promise<LiveConfig> {
    const version = versionOf(statOf(paths.config));
    return new LiveConfig(paths, read ?? (await readConfig(paths)), version);
  }

  /** For an agent's own process. If the file is bad, it warns and starts from what can be salvaged. */
  static async openOrSalvage(paths: Paths, log: Log): Promise<LiveConfig> {
    const version = versionOf(statOf(paths.config));
    try {
      return new LiveConfig(paths, await readConfig(paths), version);
    } catch (error) {
      const { settings, note } = (await import("./salvage.ts")).salvageForAgent(paths);
      const config = new LiveConfig(paths, settings, version);
      config.problem = messageOf(error);
      log.warn(`${config.problem}\n${note}`);
      return config;
    }
  }

  /** Hears of each edit, good or bad. `refresh` waits for what the listener returns. */
  onChange(listener: () => unknown): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  async refresh(): Promise<void> {
    while (this.#reloading) await this.#reloading;
    const stats = statOf(this.#paths.config);
    if (stats?.size) this.#emptySince = undefined;
    if (versionOf(stats) === this.#version) return;
    if (!stats?.size) {
      this.#emptySince ??= performance.now();
      if (performance.now() - this.#emptySince < SAVE_MS) return;
    }
    this.#version = versionOf(stats);
    this.#reloading = this.#reload().finally(() => {
      this.#reloading = undefined;
    });
    await this.#reloading;
  }

  async #reload(): Promise<void> {
    try {
      this.settings = await readConfig(this.#paths);
      this.problem = undefined;
    } catch (error) {
      this.problem = messageOf(error);
      const { settings: edited } = (await import("./salvage.ts")).salvage(this.#paths);
      this.settings = withSwitchesOff(this.settings, edited);
    }
    await Promise.all([...this.#listeners].map((listener) => listener()));
  }
}

/** An edit that turns recording off counts at once, whatever else is wrong with it. */
function withSwitchesOff(settings: Settings, edited: Settings): Settings {
  const agents = { ...settings.agents };
  for (const name of Object.keys({ ...agents, ...edited.agents })) {
    const enabled = settingsFor(settings, name).enabled && settingsFor(edited, name).enabled;
    agents[name] = { ...agents[name], enabled };
  }
  const enabled = settings.friction.enabled && edited.friction.enabled;
  return { ...settings, agents, friction: { ...settings.friction, enabled } };
}
