import * as z from "zod";

// Written from Slack's Block Kit reference, and on purpose sharing nothing with the adapter.
const string = (most: number) =>
  z
    .string()
    .min(1)
    .max(most)
    .refine((text) => text.isWellFormed(), "has a lone surrogate");
const plainText = (most: number) =>
  z.strictObject({ type: z.literal("plain_text"), text: string(most), emoji: z.boolean().optional() });
const textObject = (most: number) =>
  z.discriminatedUnion("type", [
    plainText(most),
    z.strictObject({ type: z.literal("mrkdwn"), text: string(most), verbatim: z.boolean().optional() }),
  ]);

const button = z.strictObject({
  type: z.literal("button"),
  text: plainText(75),
  action_id: string(255),
  value: string(2000).optional(),
  url: string(3000)
    .refine((url) => URL.canParse(url), "is not an address")
    .optional(),
  style: z.enum(["primary", "danger"]).optional(),
});

const style = z.partialRecord(z.enum(["bold", "italic", "strike", "code"]), z.boolean()).optional();
const span = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("text"), text: string(40_000), style }),
  z.strictObject({ type: z.literal("link"), url: string(3000), text: string(40_000).optional(), style }),
  z.strictObject({ type: z.literal("emoji"), name: string(100) }),
  z.strictObject({ type: z.literal("user"), user_id: string(50) }),
  z.strictObject({ type: z.literal("usergroup"), usergroup_id: string(50) }),
  z.strictObject({ type: z.literal("broadcast"), range: z.enum(["here", "channel", "everyone"]) }),
]);
const paragraph = z.strictObject({
  type: z.enum(["rich_text_section", "rich_text_preformatted", "rich_text_quote"]),
  elements: z.array(span).min(1),
});

const block = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("divider") }),
  z.strictObject({ type: z.literal("header"), text: plainText(150) }),
  z.strictObject({ type: z.literal("context"), elements: z.array(textObject(3000)).min(1).max(10) }),
  z.strictObject({ type: z.literal("rich_text"), elements: z.array(paragraph).min(1) }),
  z
    .strictObject({
      type: z.literal("section"),
      text: textObject(3000).optional(),
      fields: z.array(textObject(2000)).min(1).max(10).optional(),
      accessory: button.optional(),
    })
    .refine(({ text, fields }) => text ?? fields, "needs text or fields"),
  z.strictObject({
    type: z.literal("actions"),
    elements: z
      .array(button)
      .min(1)
      .max(25)
      .refine((all) => new Set(all.map((one) => one.action_id)).size === all.length, "repeats an action_id"),
  }),
]);

const message = z.looseObject({ text: z.string().optional(), blocks: z.array(block).max(50).optional() });

const input = z.strictObject({
  type: z.literal("input"),
  block_id: string(255),
  label: plainText(2000),
  optional: z.boolean().optional(),
  element: z
    .strictObject({
      type: z.literal("plain_text_input"),
      action_id: string(255),
      multiline: z.boolean().optional(),
      max_length: z.int().min(1).max(3000).optional(),
      initial_value: string(3000).optional(),
    })
    .refine(({ initial_value = "", max_length = 3000 }) => initial_value.length <= max_length, "starts too long"),
});

export const modal = z
  .strictObject({
    type: z.literal("modal"),
    title: plainText(24),
    submit: plainText(24).optional(),
    close: plainText(24).optional(),
    callback_id: string(255).optional(),
    private_metadata: string(3000).optional(),
    blocks: z.array(z.union([block, input])).max(100),
  })
  .refine(({ submit, blocks }) => submit || blocks.every(({ type }) => type !== "input"), "has inputs and no submit");

export type Modal = z.output<typeof modal>;
export type Message = z.output<typeof message>;
export type Button = z.output<typeof button>;
export type Span = z.output<typeof span>;
export type TextObject = z.output<ReturnType<typeof textObject>>;

/** The message, or the error with which Slack would refuse it. */
export function validate(body: unknown): { message: Message } | { error: string; detail: string } {
  const parsed = message.safeParse(body);
  if (!parsed.success) {
    const detail = parsed.error.issues.map((issue) => `${issue.message} [json-pointer:/${issue.path.join("/")}]`);
    return { error: "invalid_blocks", detail: detail.join("; ") };
  }
  const { text = "", blocks = [] } = parsed.data;
  const size = JSON.stringify(blocks).length;
  if (size > 13_000) return { error: "msg_blocks_too_long", detail: `${size} characters of blocks` };
  if (text.length > 4000) return { error: "msg_too_long", detail: `${text.length} characters of text` };
  if (!text && blocks.length === 0) return { error: "no_text", detail: "neither text nor blocks" };
  return { message: parsed.data };
}
