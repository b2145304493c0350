import type { types } from "@slack/bolt";
import { type Dialog, type Reply, reply, text } from "../../src/reply.ts";
import { clip } from "../../src/text/clip.ts";
import { inert } from "../../src/text/inert.ts";
import { render } from "./render.ts";

export const DIALOG = "dialog";
/** The `action_id` of every input. Its block is named after the field's option, or this. */
export const INPUT = "text";
const LONGEST_TITLE = 24;

const label = (words: string, most = 2000) => ({ type: "plain_text", text: clip(words, most), emoji: false }) as const;

export function modalOf({ title, about, command, fields }: Dialog): types.ModalView {
  const inputs = fields.map(
    ({ option, limit, start, ...field }): types.InputBlock => ({
      type: "input",
      block_id: option ?? INPUT,
      label: label(field.label),
      optional: option !== undefined,
      element: {
        type: "plain_text_input",
        action_id: INPUT,
        multiline: option === undefined,
        max_length: limit,
        initial_value: clip(inert(start ?? ""), limit) || undefined,
      },
    }),
  );
  return {
    type: "modal",
    callback_id: DIALOG,
    private_metadata: command,
    title: label(title, LONGEST_TITLE),
    submit: label("Send"),
    blocks: [...render(reply("done", [text(about)])), ...inputs],
  };
}

/** What a dialog turns into once it is sent. Its buttons are left out, since a press there could not be answered. */
export function outcomeOf(title: string, outcome: Reply): types.ModalView {
  const blocks = render(outcome).filter(({ type }) => type !== "actions");
  return { type: "modal", title: label(title, LONGEST_TITLE), close: label("Done"), blocks };
}
