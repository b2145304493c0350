import type { App, BlockButtonAction, RespondFn } from "@slack/bolt";
import type { Chat } from "../../commands/chat.ts";
import { messageOf } from "../../src/errors.ts";
import type { Log } from "../../src/log.ts";
import { reply, warning } from "../../src/reply.ts";
import { within } from "../../src/within.ts";
import { repeatDetector } from "../repeats.ts";
import { COMMAND_ACTION, type SlackBlock } from "./blocks.ts";
import { explained, failureOf } from "./failure.ts";
import type { Membership } from "./groups.ts";
import { typedText } from "./markup.ts";
import { render } from "./render.ts";

/** An acknowledgement can carry the answer, so it waits this long for it. The rest of Slack's 3 s is for the network. */
const ACK_WAIT = 500;

/** It has no `text`, because screen readers would read that in place of the blocks. */
interface Answer {
  response_type: "ephemeral";
  blocks: SlackBlock[];
}

/** Answers the slash command and buttons. */
export function answerInteractions(app: App, chat: Chat, isMember: Membership, log: Log): void {
  // A command or button press keeps its trigger id when it is delivered again, over either transport.
  const isRepeat = repeatDetector();

  async function answer(text: string, id: string, name: string | undefined): Promise<Answer> {
    const isIn = (group: string) => isMember(id, group);
    try {
      const result = await chat.answer(text, { platform: "slack", id, name: name || id, isIn });
      return { response_type: "ephemeral", blocks: render(result) };
    } catch (error) {
      log.error(`a command failed: ${messageOf(error)}. Please report this if it happens again.`);
      const apology = warning("That failed. The server's log has the cause; check with /friction before trying again.");
      return { response_type: "ephemeral", blocks: render(reply("failed", [apology])) };
    }
  }

  async function sendLater(respond: RespondFn, pending: Promise<Answer>): Promise<void> {
    try {
      // By default, a button's answer would replace the alert that the button is on.
      await respond({ ...(await pending), replace_original: false });
    } catch (error) {
      log.warn(`a command ran, but its answer could not be sent: ${explained(failureOf(error))}`);
    }
  }

  // Slack sends an app only its own commands, so this also serves a workspace that had to choose another name.
  app.command(/^\//, async ({ command, ack, respond }) => {
    if (isRepeat(command.trigger_id)) return void (await sent(ack()));
    const pending = answer(typedText(command.text ?? ""), command.user_id, command.user_name);
    const quick = await within(ACK_WAIT, pending);
    const acknowledged = await sent(ack(quick));
    if (!quick || !acknowledged) await sendLater(respond, pending);
  });

  app.action<BlockButtonAction>({ type: "block_actions" }, async ({ action, body, ack, respond }) => {
    await sent(ack());
    if (!action.action_id.startsWith(COMMAND_ACTION) || isRepeat(body.trigger_id)) return;
    await sendLater(respond, answer(action.value ?? "", body.user.id, body.user.username));
  });

  app.error(async (error) => log.error(`can't handle a request: ${error.message}. Please report this.`));
}

/** An acknowledgement fails when the socket has gone, and the `response_url` still works then. */
const sent = (ack: Promise<void>): Promise<boolean> =>
  ack.then(
    () => true,
    () => false,
  );
