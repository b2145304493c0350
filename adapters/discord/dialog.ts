import { ComponentType, TextInputStyle } from "discord.js";
import type { APIModalInteractionResponseCallbackData, APIModalSubmission } from "discord-api-types/v10";
import { type Dialog, filledIn } from "../../src/reply.ts";
import { clip } from "../../src/text/clip.ts";
import { inert } from "../../src/text/inert.ts";
import { commandOf, plainLabel } from "./buttons.ts";

const MAX_TITLE = 45;
const MAX_LABEL = 45;
const MAX_DESCRIPTION = 100;
/** The `custom_id` of the input that is no option. */
const TEXT = "text";

export function modalOf({ title, about, command, fields }: Dialog): APIModalInteractionResponseCallbackData {
  return {
    custom_id: `f0:${command}`,
    title: plainLabel(title, MAX_TITLE),
    components: fields.map(({ label, option, limit, start }) => ({
      type: ComponentType.Label,
      label: plainLabel(label, MAX_LABEL),
      description: option ? undefined : plainLabel(about, MAX_DESCRIPTION),
      component: {
        type: ComponentType.TextInput,
        custom_id: option ?? TEXT,
        style: option ? TextInputStyle.Short : TextInputStyle.Paragraph,
        required: !option,
        max_length: limit,
        value: clip(inert(start ?? ""), limit) || undefined,
      },
    })),
  };
}

/** Undefined for a dialog that some other program made. */
export function submittedCommand({ custom_id, components }: APIModalSubmission): string | undefined {
  const command = commandOf(custom_id);
  const inputs = components.flatMap((one) => ("component" in one && "value" in one.component ? [one.component] : []));
  const { [TEXT]: text, ...options } = Object.fromEntries(
    inputs.map((one) => [one.custom_id, String(one.value ?? "")]),
  );
  return command && filledIn(command, text ?? "", options);
}
