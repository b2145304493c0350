import type { PlatformOptions } from "../../adapters/platform.ts";
import type { Platforms } from "./server.ts";

const hasSlack = (env: NodeJS.ProcessEnv): boolean =>
  Boolean(env.SLACK_BOT_TOKEN && (env.SLACK_APP_TOKEN || env.SLACK_SIGNING_SECRET));

/** The adapters of the platforms whose tokens are set. Their SDKs are slow to import, so the others stay unloaded. */
export const importPlatforms = (env: NodeJS.ProcessEnv) =>
  Promise.all([
    hasSlack(env) ? import("../../adapters/slack/platform.ts") : undefined,
    env.DISCORD_TOKEN ? import("../../adapters/discord/platform.ts") : undefined,
  ]);

/** Those platforms, not yet connected. */
export async function loadPlatforms(options: PlatformOptions): Promise<Platforms> {
  const { env, log } = options;
  if (!hasSlack(env) && (env.SLACK_BOT_TOKEN || env.SLACK_APP_TOKEN)) {
    const missing = env.SLACK_BOT_TOKEN ? "SLACK_APP_TOKEN (or SLACK_SIGNING_SECRET)" : "SLACK_BOT_TOKEN";
    log.warn(`Slack is off because ${missing} is not set. "friction setup slack" has the steps.`);
  }
  const [slack, discord] = await importPlatforms(env);
  return {
    ...(slack && { slack: slack.createSlack(options) }),
    ...(discord && { discord: discord.createDiscord(options) }),
  };
}
