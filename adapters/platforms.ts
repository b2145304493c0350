import { PLATFORM_NAMES, PLATFORMS, type PlatformName } from "../src/config/platforms.ts";
import type { Platform, PlatformAdapter, PlatformOptions } from "./platform.ts";

/** The folder for each row of `PLATFORMS`. An SDK is slow to import, so it is loaded only when it is needed. */
export const ADAPTERS: Record<PlatformName, () => Promise<PlatformAdapter>> = {
  slack: () => import("./slack/index.ts"),
  discord: () => import("./discord/index.ts"),
};

export type Platforms = Partial<Record<PlatformName, Platform>>;

export const hasAnyVariable = (name: PlatformName, env: NodeJS.ProcessEnv): boolean =>
  PLATFORMS[name].variables.flat().some((variable) => env[variable]);

/** What the environment lacks for this platform to start, in words; empty if it lacks nothing. */
export const missingVariables = (name: PlatformName, env: NodeJS.ProcessEnv): string =>
  PLATFORMS[name].variables
    .filter((choices) => !choices.some((variable) => env[variable]))
    .map(([first, ...others]) => [first, ...others.map((other) => `(or ${other})`)].join(" "))
    .join(" and ");

/** The platforms whose variables are set, not yet connected. */
export async function loadPlatforms(options: PlatformOptions): Promise<Platforms> {
  const platforms: Platforms = {};
  for (const name of PLATFORM_NAMES.filter((name) => hasAnyVariable(name, options.env))) {
    const missing = missingVariables(name, options.env);
    const why = `${PLATFORMS[name].title} is off because ${missing} is not set.`;
    if (missing) options.log.warn(`${why} "friction setup ${name}" has the steps.`);
    else platforms[name] = (await ADAPTERS[name]()).create(options);
  }
  return platforms;
}

export async function stopPlatforms(platforms: Platforms): Promise<void> {
  await Promise.all(Object.values(platforms).map((platform) => platform.stop()));
}
