import { ChannelType, PermissionFlagsBits, Routes } from "discord.js";
import type { APIApplication, APIGuild, APIGuildMember, APIOverwrite, APIUser } from "discord-api-types/v10";
import type { Settings } from "../../src/config/schema.ts";
import { type Finding, failed, passed } from "../platform.ts";
import { type Api, createApi } from "./api.ts";
import { type Failure, failureOf, TEXT_CHANNEL_FIX } from "./failure.ts";
import { guildAdvice, guildFailure, nameOf } from "./registration.ts";
import { PERMISSIONS, PORTAL, tokenIn } from "./setup.ts";

/** What the kinds of channel have in common. */
interface Channel {
  type: ChannelType;
  name: string;
  guild_id?: string;
  parent_id?: string;
  permission_overwrites?: APIOverwrite[];
}

const THREADS = [ChannelType.PublicThread, ChannelType.PrivateThread, ChannelType.AnnouncementThread];
const TAKE_NO_MESSAGES = [ChannelType.GuildCategory, ChannelType.GuildForum, ChannelType.GuildMedia];
const { "Send Messages": _, ...BESIDES_SENDING } = PERMISSIONS;
const THREAD_PERMISSIONS = {
  ...BESIDES_SENDING,
  "Send Messages in Threads": PermissionFlagsBits.SendMessagesInThreads,
};

/** Checks the token, the guild and each channel by reading alone: it neither posts nor logs in to the gateway. */
export async function checkDiscord(settings: Settings, env: NodeJS.ProcessEnv, channels: string[]): Promise<Finding[]> {
  if (!tokenIn(env)) return [failed("DISCORD_TOKEN is not set", "Run `friction setup discord`.")];
  const api = createApi(() => settings, env);
  try {
    const [bot, application] = await Promise.all([
      api.get<APIUser>(Routes.user()),
      api.get<APIApplication>(Routes.currentApplication()),
    ]);
    const findings: Finding[] = [passed(`Discord accepts the token of ${bot.username}`)];
    if (application.interactions_endpoint_url) {
      findings.push(
        failed(
          "Discord sends this application's commands to an Interactions Endpoint URL, so they never arrive here",
          `Clear that URL under General Information at ${PORTAL}.`,
        ),
      );
    }
    findings.push(await checkGuild(api, application.id, settings.discord.guild));
    for (const channel of new Set(channels)) findings.push(await checkChannel(api, bot.id, channel));
    return findings;
  } catch (error) {
    return [findingOf(failureOf(error))];
  } finally {
    api.close();
  }
}

function findingOf(failure: Failure, subject = ""): Finding {
  const fix = failure.status === "refused" ? failure.fix : "Check the network and discord.api_url, and try again.";
  return failed(subject + failure.error, fix);
}

async function checkGuild(api: Api, application: string, id: string | undefined): Promise<Finding> {
  try {
    if (!id) return failed("discord.guild is not set, so /friction answers nowhere", await guildAdvice(api));
    const guild = await api.get<APIGuild>(Routes.guild(id));
    await api.get(Routes.applicationGuildCommands(application, id));
    return passed(`The bot may offer /friction in the Discord server ${nameOf(guild)} (${id})`);
  } catch (error) {
    return findingOf(guildFailure(error, id ?? ""));
  }
}

async function checkChannel(api: Api, bot: string, id: string): Promise<Finding> {
  try {
    const channel = await api.get<Channel>(Routes.channel(id));
    if (!channel.guild_id || TAKE_NO_MESSAGES.includes(channel.type)) {
      return failed(`Discord channel ${id} is not a server's text channel`, TEXT_CHANNEL_FIX);
    }
    // A thread has its parent's permissions.
    const parent = THREADS.includes(channel.type) ? channel.parent_id : undefined;
    const [guild, member, { permission_overwrites: overwrites = [] }] = await Promise.all([
      api.get<APIGuild>(Routes.guild(channel.guild_id)),
      api.get<APIGuildMember>(Routes.guildMember(channel.guild_id, bot)),
      parent ? api.get<Channel>(Routes.channel(parent)) : channel,
    ]);
    const held = permissionsOf(member, guild, overwrites);
    const needed = Object.entries(parent ? THREAD_PERMISSIONS : PERMISSIONS);
    const missing = needed.flatMap(([name, bit]) => (held & bit ? [] : name)).join(", ");
    const place = `Discord channel #${nameOf(channel)} (${id})`;
    if (!missing) return passed(`The bot may post in ${place}`);
    const fix = `In the channel's settings, under Permissions, give the bot ${missing}.`;
    return failed(`The bot lacks ${missing} in ${place}`, fix);
  } catch (error) {
    return findingOf(failureOf(error), `Discord channel ${id}: `);
  }
}

/** The roles' permissions, then the channel's overwrites: for everyone, for the roles together, for the member. */
function permissionsOf(member: APIGuildMember, guild: APIGuild, overwrites: APIOverwrite[]): bigint {
  const union = (sets: string[]) => sets.reduce((all, set) => all | BigInt(set), 0n);
  const roles = guild.roles.filter(({ id }) => id === guild.id || member.roles.includes(id));
  const base = union(roles.map((role) => role.permissions));
  if (base & PermissionFlagsBits.Administrator) return ~0n;
  return [[guild.id], member.roles, [member.user.id]].reduce((held, ids) => {
    const layer = overwrites.filter(({ id }) => ids.includes(id));
    return (held & ~union(layer.map(({ deny }) => deny))) | union(layer.map(({ allow }) => allow));
  }, base);
}
