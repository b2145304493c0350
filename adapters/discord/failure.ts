import { RESTJSONErrorCodes as Code, DiscordAPIError, HTTPError, RateLimitError } from "discord.js";
import type { Failure } from "../../src/alerts/notifier.ts";
import { oneLine } from "../../src/text/clip.ts";
import { whyUnanswered } from "../network.ts";
import { RateLimited } from "./api.ts";
import { PERMISSION_NAMES, PORTAL } from "./setup.ts";

export type { Failure };

export const TOKEN_FIX = `At ${PORTAL}, open Bot, press Reset Token, set DISCORD_TOKEN to the result and restart.`;
export const INVITE_FIX = "Invite the bot with the link from `friction setup discord`, or correct discord.guild.";
export const TEXT_CHANNEL_FIX = "Use the id of a text channel or thread, not of a category or forum.";
const ACCESS_FIX = `In the channel's settings, under Permissions, give the bot ${PERMISSION_NAMES}.`;

const FIXES: Partial<Record<number | string, string>> = {
  [Code.UnknownChannel]: "Correct the channel id in the config: right-click the channel, then Copy Channel ID.",
  [Code.UnknownGuild]: INVITE_FIX,
  [Code.MissingAccess]: `${ACCESS_FIX} If it is not in that server, run \`friction setup discord\`.`,
  [Code.MissingPermissions]: ACCESS_FIX,
  [Code.CannotReplyWithoutPermissionToReadMessageHistory]: ACCESS_FIX,
  [Code.CannotSendMessagesInNonTextChannel]: TEXT_CHANNEL_FIX,
  [Code.CannotExecuteActionOnThisChannelType]: TEXT_CHANNEL_FIX,
  [Code.InvalidActionOnArchivedThread]: "Reopen the thread, or send alerts to a channel.",
  [Code.ThreadLocked]: "Unlock the thread, or send alerts to a channel.",
  [Code.MessageWasBlockedByAutomaticModeration]: "Exempt the bot's role from the server's AutoMod rules.",
};

export const hasCode = (error: unknown, ...codes: Code[]): error is DiscordAPIError =>
  error instanceof DiscordAPIError && codes.includes(error.code as Code);

/** Whether a failed call is worth repeating, or else how to mend it. */
export function failureOf(error: unknown): Failure {
  if (error instanceof RateLimited || error instanceof RateLimitError) {
    return { status: "retry", error: "Discord is rate limiting the bot", afterMs: Math.max(0, error.retryAfter) };
  }
  if (!(error instanceof DiscordAPIError || error instanceof HTTPError)) {
    return { status: "retry", error: `Can't reach Discord: ${whyUnanswered(error)}` };
  }
  if (error.status === 401) return { status: "refused", error: "Discord refused DISCORD_TOKEN", fix: TOKEN_FIX };
  // With none of Discord's codes, the answer came from something in front of it.
  if (error instanceof HTTPError || !error.code) {
    return { status: "retry", error: `Discord answered HTTP ${error.status}` };
  }
  return {
    status: "refused",
    error: `Discord answered ${oneLine(error.message)} (${error.code})`,
    fix: FIXES[error.code] ?? "Run `friction doctor`; if it finds nothing, report this as a bug in frictiond.",
  };
}

/** One sentence or two for the log. */
export const explained = (failure: Failure): string =>
  `${failure.error}. ${failure.status === "refused" ? failure.fix : "Trying again; if it lasts, check the network."}`;
