import { AllowedMentionsTypes, RESTJSONErrorCodes as Code, Routes } from "discord.js";
import type {
  APIAllowedMentions,
  APIRole,
  APITextChannel,
  RESTPostAPIChannelMessageJSONBody,
} from "discord-api-types/v10";
import type { Delivery, Notifier, Post } from "../../src/alerts/notifier.ts";
import type { Log } from "../../src/log.ts";
import { clip } from "../../src/text/clip.ts";
import { inertLine } from "../../src/text/inert.ts";
import { type Api, newDeadline } from "./api.ts";
import { failureOf, hasCode } from "./failure.ts";
import { literal } from "./markdown.ts";
import { render } from "./render.ts";

/** Escaped and with a mention, this stays inside the 2,000 characters of a message's content. */
const MAX_PREVIEW = 900;
const MAX_NONCE = 25;

interface Mention {
  markup: string;
  allowed: APIAllowedMentions;
}

const NOBODY: Mention = { markup: "", allowed: { parse: [] } };

/** Uses REST alone, so alerts go out while the gateway is down. */
export function createNotifier(api: Api, log: Log): Notifier {
  const mentions = new Map<string, Mention>();

  /** A user's id and a role's look alike but are written differently; the server's list of roles tells which. */
  async function lookUp(id: string, channel: string, deadline: number): Promise<Mention> {
    if (!/^\d{1,20}$/.test(id)) {
      log.warn(
        `The mention "${id}" is not a Discord user or role id, so it pings nobody. Correct it in alerts.routes.`,
      );
      return NOBODY;
    }
    const { guild_id: guild } = await api.get<APITextChannel>(Routes.channel(channel), { deadline });
    if (id === guild) return { markup: "@everyone", allowed: { parse: [AllowedMentionsTypes.Everyone] } };
    const roles = guild ? await api.get<APIRole[]>(Routes.guildRoles(guild), { deadline }) : [];
    return roles.some((role) => role.id === id)
      ? { markup: `<@&${id}>`, allowed: { parse: [], roles: [id] } }
      : { markup: `<@${id}>`, allowed: { parse: [], users: [id] } };
  }

  async function compose(channel: string, post: Post, deadline: number) {
    const key = `${channel} ${post.mention}`;
    const mention = post.mention ? (mentions.get(key) ?? (await lookUp(post.mention, channel, deadline))) : NOBODY;
    mentions.set(key, mention);
    // The content is what a push notification shows.
    const preview = literal(clip(inertLine(post.preview), MAX_PREVIEW));
    return {
      ...render(post.message),
      content: `${mention.markup} ${preview}`.trim(),
      allowed_mentions: mention.allowed,
    };
  }

  return {
    post: (channel, post) =>
      attempt(async (deadline) => {
        const body: RESTPostAPIChannelMessageJSONBody = {
          ...(await compose(channel, post, deadline)),
          nonce: post.key.slice(0, MAX_NONCE),
          enforce_nonce: true,
          message_reference: post.replyTo ? { message_id: post.replyTo, fail_if_not_exists: true } : undefined,
        };
        return api.post(Routes.channelMessages(channel), { body, deadline });
      }),
    edit: (channel, postId, post) =>
      attempt(async (deadline) =>
        api.patch(Routes.channelMessage(channel, postId), { body: await compose(channel, post, deadline), deadline }),
      ),
  };
}

async function attempt(send: (deadline: number) => Promise<{ id?: string } | null>): Promise<Delivery> {
  try {
    const postId = (await send(newDeadline()))?.id;
    return postId ? { status: "delivered", postId } : { status: "retry", error: "Discord's answer held no message" };
  } catch (error) {
    return isGone(error) ? { status: "gone" } : failureOf(error);
  }
}

function isGone(error: unknown): boolean {
  // A post by the bot of an earlier token is as good as deleted.
  if (hasCode(error, Code.UnknownMessage, Code.CannotEditMessageAuthoredByAnotherUser)) return true;
  return hasCode(error, Code.InvalidFormBodyOrContentType) && error.message.includes("message_reference");
}
