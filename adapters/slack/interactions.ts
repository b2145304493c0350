import type { App, BlockButtonAction, RespondFn, ViewSubmitAction } from "@slack/bolt";
import type { Chat } from "../../commands/chat.ts";
import { messageOf } from "../../src/errors.ts";
import type { Log } from "../../src/log.ts";
import { filledIn, type Reply, reply, text, warning } from "../../src/reply.ts";
import { clip } from "../../src/text/clip.ts";
import { inertLine } from "../../src/text/inert.ts";
import { within } from "../../src/within.ts";
import { repeatDetector } from "../repeats.ts";
import { COMMAND_ACTION, type SlackBlock } from "./blocks.ts";
import { DIALOG, INPUT, modalOf, outcomeOf } from "./dialog.ts";
import { explained, failureOf } from "./failure.ts";
import type { Membership } from "./groups.ts";
import { typedText } from "./markup.ts";
import { render } from "./render.ts";
import { zoneOf } from "./zones.ts";

/** An acknowledgement can carry the answer, so it waits this long for it. The rest of Slack's 3 s is for the network. */
const ACK_WAIT = 500;
/** A dialog has no `response_url`, so its acknowledgement waits longer. */
const DIALOG_WAIT = 2000;
const STILL_WORKING = reply("done", [text("That is taking a while. /friction show <id> will have the outcome.")]);

/** It has no `text`, because screen readers would read that in place of the blocks. */
interface Answer {
  response_type: "ephemeral";
  blocks: SlackBlock[];
}

/** Answers the slash command, buttons and dialogs. */
export function answerInteractions(
  app: App,
  { views, users }: App["client"],
  chat: Chat,
  isMember: Membership,
  log: Log,
): void {
  // A command or button press keeps its trigger id when it is delivered again, over either transport.
  const isRepeat = repeatDetector();

  async function run(text: string, id: string, name: string | undefined): Promise<Reply> {
    const isIn = (group: string) => isMember(id, group);
    try {
      return await chat.answer(text, {
        platform: "slack",
        id,
        name: name || id,
        isIn,
        zone: () => zoneOf(users, id, log),
      });
    } catch (error) {
      log.error(`a command failed: ${messageOf(error)}. Please report this if it happens again.`);
      const apology = warning("That failed. The server's log has the cause; check with /friction before trying again.");
      return reply("failed", [apology]);
    }
  }

  /** The message to answer with; none if a dialog opened in its place. */
  async function answer(pending: Promise<Reply>, trigger_id: string): Promise<Answer | undefined> {
    const result = await pending;
    try {
      if (result.dialog) return void (await views.open({ trigger_id, view: modalOf(result.dialog) }));
    } catch (error) {
      log.warn(`a dialog could not be opened: ${explained(failureOf(error))}`);
    }
    return { response_type: "ephemeral", blocks: render(result) };
  }

  async function sendLater(respond: RespondFn, pending: Promise<Answer | undefined>): Promise<void> {
    try {
      const message = await pending;
      // By default, a button's answer would replace the alert that the button is on.
      if (message) await respond({ ...message, replace_original: false });
    } catch (error) {
      log.warn(`a command ran, but its answer could not be sent: ${explained(failureOf(error))}`);
    }
  }

  // Slack sends an app only its own commands, so this also serves a workspace that had to choose another name.
  app.command(/^\//, async ({ command, ack, respond }) => {
    if (isRepeat(command.trigger_id)) return void (await sent(ack()));
    const pending = answer(run(typedText(command.text ?? ""), command.user_id, command.user_name), command.trigger_id);
    const quick = await within(ACK_WAIT, pending);
    const acknowledged = await sent(ack(quick));
    if (!quick || !acknowledged) await sendLater(respond, pending);
  });

  app.action<BlockButtonAction>({ type: "block_actions" }, async ({ action, body, ack, respond }) => {
    await sent(ack());
    if (!action.action_id.startsWith(COMMAND_ACTION) || isRepeat(body.trigger_id)) return;
    await sendLater(respond, answer(run(action.value ?? "", body.user.id, body.user.username), body.trigger_id));
  });

  app.view<ViewSubmitAction>(DIALOG, async ({ view, body, ack }) => {
    if (isRepeat(body.trigger_id)) return void (await sent(ack()));
    const typed = Object.entries(view.state.values).map(([name, inputs]) => [name, inputs[INPUT]?.value ?? ""]);
    const { [INPUT]: words = "", ...options } = Object.fromEntries(typed);
    const pending = run(filledIn(view.private_metadata, words, options), body.user.id, body.user.name);
    const result = (await within(DIALOG_WAIT, pending)) ?? STILL_WORKING;
    // An error beside the field leaves the dialog open, with what was typed.
    const problem = result.blocks.flatMap((block) => ("text" in block ? block.text : [])).join(" ");
    await sent(
      result.outcome === "done"
        ? ack({ response_action: "update", view: outcomeOf(view.title.text, result) })
        : ack({ response_action: "errors", errors: { [INPUT]: clip(inertLine(problem), 300) } }),
    );
    await pending;
  });

  app.error(async (error) => log.error(`can't handle a request: ${error.message}. Please report this.`));
}

/** An acknowledgement fails when the socket has gone, and the `response_url` still works then. */
const sent = (ack: Promise<void>): Promise<boolean> =>
  ack.then(
    () => true,
    () => false,
  );
