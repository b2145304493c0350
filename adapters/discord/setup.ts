import type { Settings } from "../../src/config/schema.ts";

/** What an alert needs in its channel, by the names in Discord's settings. A reply needs the history. */
export const PERMISSIONS = {
  "View Channel": 1n << 10n,
  "Send Messages": 1n << 11n,
  "Embed Links": 1n << 14n,
  "Read Message History": 1n << 16n,
};
export const PERMISSION_NAMES = Object.keys(PERMISSIONS).join(", ");
export const PORTAL = "https://discord.com/developers/applications";

export const tokenIn = (env: NodeJS.ProcessEnv): string => (env.DISCORD_TOKEN ?? "").trim().replace(/^Bot\s+/i, "");

/** A bot token starts with its application's id in base64. */
function applicationId(token: string): string | undefined {
  const id = Buffer.from(token.split(".")[0] ?? "", "base64").toString();
  return /^\d{17,20}$/.test(id) ? id : undefined;
}

function inviteLink(application: string, guild: string | undefined): string {
  const permissions = Object.values(PERMISSIONS).reduce((all, bit) => all | bit);
  const query = `client_id=${application}&scope=bot+applications.commands&permissions=${permissions}`;
  return `https://discord.com/oauth2/authorize?${query}${guild ? `&guild_id=${guild}` : ""}`;
}

/** The steps that remain before `/friction` answers in Discord. Uses no network. */
export function discordSetup({ discord }: Settings, env: NodeJS.ProcessEnv, configNote: string): string {
  const token = tokenIn(env);
  const application = applicationId(token);
  const missing = [
    !discord.guild && "  guild: SERVER_ID",
    !discord.channel && "  channel: CHANNEL_ID     # where alerts go",
    discord.operators.length === 0 && "  operators: [USER_ID]    # user or role ids",
  ].filter((line) => line !== false);
  const steps = [
    !application && [
      `Create an application at ${PORTAL}.`,
      "Under Bot, press Reset Token and set DISCORD_TOKEN to the result. No intents are needed.",
      ...(token ? ["DISCORD_TOKEN is set, but not to a bot token, which has three parts joined by dots."] : []),
    ],
    [
      "Invite the bot to your server:",
      inviteLink(application ?? "APPLICATION_ID", discord.guild),
      ...(application ? [] : ["With DISCORD_TOKEN set, this command fills in APPLICATION_ID."]),
      `It asks for ${PERMISSION_NAMES}.`,
    ],
    missing.length > 0 && [
      "Turn on Developer Mode (User Settings > Advanced), right-click to copy each id, and add to the config:",
      "discord:",
      ...missing,
    ],
    ["Check it with `friction doctor`, run `friction serve`, and type /friction in your server."],
  ].filter((step) => step !== false);
  return [...steps.map((lines, index) => `${index + 1}. ${lines.join("\n   ")}`), configNote].join("\n\n");
}
