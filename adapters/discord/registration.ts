import { ApplicationCommandOptionType, ApplicationCommandType, RESTJSONErrorCodes as Code, Routes } from "discord.js";
import type {
  APIApplicationCommand,
  RESTAPIPartialCurrentUserGuild,
  RESTPostAPIApplicationGuildCommandsJSONBody,
} from "discord-api-types/v10";
import { inertLine } from "../../src/text/inert.ts";
import { someOf } from "../../src/text/words.ts";
import type { Api } from "./api.ts";
import { type Failure, failureOf, hasCode, INVITE_FIX } from "./failure.ts";

/** One free-text option, since a command with subcommands can't be run bare. */
const OPTION = {
  type: ApplicationCommandOptionType.String,
  name: "text",
  description: "Text to resolve, or a verb such as help, list, show or undo",
  autocomplete: true,
} as const;

export const COMMAND = {
  type: ApplicationCommandType.ChatInput,
  name: "friction",
  description: "See what gets in the agents' way, and resolve it",
  options: [OPTION],
} satisfies RESTPostAPIApplicationGuildCommandsJSONBody;

/** POST adds or updates one command, while PUT would delete the others. Discord allows 200 a day, so we check first. */
export async function register(api: Api, application: string, guild: string): Promise<void> {
  const route = Routes.applicationGuildCommands(application, guild);
  const commands = await api.get<APIApplicationCommand[]>(route);
  if (!commands.some(isCurrent)) await api.post(route, { body: COMMAND });
}

function isCurrent({ type, name, description, options = [] }: APIApplicationCommand): boolean {
  const [option] = options;
  if (type !== COMMAND.type || name !== COMMAND.name || description !== COMMAND.description) return false;
  if (!option || options.length > 1 || option.required) return false;
  return Object.entries(OPTION).every(([key, value]) => Reflect.get(option, key) === value);
}

/** For a guild, Discord's code for a missing permission means that the bot is not a member. */
export function guildFailure(error: unknown, guild: string): Failure {
  if (!hasCode(error, Code.MissingAccess, Code.UnknownGuild)) return failureOf(error);
  return {
    status: "refused",
    error: `The bot is not in the Discord server ${guild}, or may not add commands there`,
    fix: INVITE_FIX,
  };
}

export const nameOf = ({ name }: { name: string }): string => inertLine(name);

/** What to add when `discord.guild` is not set. */
export async function guildAdvice(api: Api): Promise<string> {
  const guilds = await api.get<RESTAPIPartialCurrentUserGuild[]>(Routes.userGuilds());
  if (guilds.length === 0) {
    return "Invite the bot with the link from `friction setup discord`, and set discord.guild to that server's id.";
  }
  const names = guilds.map((guild) => `${nameOf(guild)} (${guild.id})`);
  const id = guilds.length === 1 ? guilds[0]?.id : "SERVER_ID";
  return `Add "guild: ${id}" under "discord:" in the config. The bot is in ${someOf(names, 10)}.`;
}
