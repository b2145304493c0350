import type { webApi } from "@slack/bolt";
import type { Delivery, Notifier, Post } from "../../src/alerts/notifier.ts";
import type { Log } from "../../src/log.ts";
import { inertLine } from "../../src/text/inert.ts";
import { failureOf, slackCode } from "./failure.ts";
import { escapedWithin, MENTION_FIX, mentionMarkup } from "./markup.ts";
import { render } from "./render.ts";

const MOST_PREVIEW = 3000;

/** A post that can never be edited or answered again is as good as deleted. */
const GONE = new Set([
  "message_not_found",
  "thread_not_found",
  "cant_update_message",
  "edit_window_closed",
  "cannot_reply_to_message",
  "restricted_action_thread_locked",
]);

type Sent = { ts?: string; channel?: string };

/** A post to a member's id lands in a conversation with an id of its own, and an edit must name that one. */
function placeOf(configured: string, postId: string) {
  const [ts = "", channel = configured] = postId.split(" ");
  return { channel, ts };
}

/** Posts through the Web API alone, so it works whether or not the socket is up. */
export function createNotifier(client: webApi.WebClient, log: Log): Notifier {
  const badMentions = new Set<string>();

  function content({ message, preview, mention }: Post) {
    const blocks = render(message);
    const ping = mention && mentionMarkup(mention);
    if (ping) blocks.unshift({ type: "section", text: { type: "mrkdwn", text: ping, verbatim: true } });
    else if (mention && !badMentions.has(mention)) {
      badMentions.add(mention);
      log.warn(`can't ping "${mention}", so alerts go out without it. ${MENTION_FIX}`);
    }
    const text = escapedWithin(inertLine(preview), MOST_PREVIEW).trim() || "Friction";
    return { blocks, text, mrkdwn: false, parse: "none", link_names: false } as const;
  }

  async function attempt(channel: string, send: () => Promise<Sent>, needsEarlierPost: boolean): Promise<Delivery> {
    try {
      const { ts, channel: landedIn = channel } = await send();
      if (!ts) return { status: "retry", error: "the answer named no post" };
      return { status: "delivered", postId: landedIn === channel ? ts : `${ts} ${landedIn}` };
    } catch (error) {
      return needsEarlierPost && GONE.has(slackCode(error) ?? "") ? { status: "gone" } : failureOf(error);
    }
  }

  return {
    post(channel, post) {
      const earlier = post.replyTo ? placeOf(channel, post.replyTo) : undefined;
      const place = { channel: earlier?.channel ?? channel, thread_ts: earlier?.ts };
      const unfurling = { unfurl_links: false, unfurl_media: false };
      return attempt(channel, () => client.chat.postMessage({ ...place, ...unfurling, ...content(post) }), !!earlier);
    },
    edit: (channel, postId, post) =>
      attempt(channel, () => client.chat.update({ ...placeOf(channel, postId), ...content(post) }), true),
  };
}
