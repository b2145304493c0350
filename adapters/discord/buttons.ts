import { ButtonStyle, ComponentType } from "discord.js";
import type { APIActionRowComponent, APIButtonComponent } from "discord-api-types/v10";
import { batches } from "../../src/batches.ts";
import type { Action, CommandAction, LinkAction } from "../../src/reply.ts";
import { clip } from "../../src/text/clip.ts";
import { inertLine } from "../../src/text/inert.ts";
import { inlineCode, literal, maskedLink } from "./markdown.ts";

const MAX_ROWS = 5;
const PER_ROW = 5;
const MAX_LABEL = 80;
const MAX_URL = 512;
/** A `custom_id` holds 100 characters. It starts with the button's place, since Discord refuses two equal ids. */
const MAX_COMMAND = 100 - "f24:".length;
const ACCEPTED_HOST = /^(?:(?:[a-z\d](?:[a-z\d-]*[a-z\d])?\.)+[a-z][a-z\d-]+|\d+\.\d+\.\d+\.\d+)$/;
const STYLES = { primary: ButtonStyle.Primary, danger: ButtonStyle.Danger, plain: ButtonStyle.Secondary } as const;

/** Undefined for a button that some other program made. */
export const commandOf = (customId: string): string | undefined => /^f\d\d?:(.*)$/s.exec(customId)?.[1];

/** A label or an autocomplete choice: shown without markdown, on one line, and never empty. */
export const plainLabel = (text: string, most: number): string => clip(inertLine(text).trim(), most) || "…";

/** The address in the form that Discord takes as a link, if there is one. */
function linkable(address: string): string | undefined {
  if (!URL.canParse(address)) return undefined;
  const url = new URL(address);
  return /^https?:$/.test(url.protocol) && ACCEPTED_HOST.test(url.hostname) ? url.href : undefined;
}

/** Whether a link must be shown as text, since one invalid link button makes Discord refuse the whole message. */
export function needsText(action: Action): action is LinkAction {
  return "url" in action && (linkable(action.url)?.length ?? Number.POSITIVE_INFINITY) > MAX_URL;
}

/** A link that can't be a button: masked if it is only too long, and otherwise spelled out to be copied. */
export function linkAsText({ label, url }: LinkAction): string {
  const name = plainLabel(label, MAX_LABEL);
  const target = linkable(url);
  return target ? maskedLink(name, target) : `${literal(name)}: ${inlineCode(inertLine(url))}`;
}

/** Lays out the rows' buttons, with the reply's own on lines below them. If there are too many, the rows' go first. */
export function layOutButtons(ofRows: CommandAction[], ofReply: Action[]) {
  // A shortened command would be a different command.
  const fits = (action: Action) => "url" in action || action.command.length <= MAX_COMMAND;
  const last = batches(ofReply.filter(fits), PER_ROW).slice(0, MAX_ROWS);
  const lines = [...batches(ofRows.filter(fits), PER_ROW).slice(0, MAX_ROWS - last.length), ...last];
  const components = lines.map(
    (line, index): APIActionRowComponent<APIButtonComponent> => ({
      type: ComponentType.ActionRow,
      components: line.map((action, column) => button(action, index * PER_ROW + column)),
    }),
  );
  return { components, cut: lines.flat().length < ofRows.length + ofReply.length };
}

function button(action: Action, place: number): APIButtonComponent {
  const common = { type: ComponentType.Button, label: plainLabel(action.label, MAX_LABEL) } as const;
  if ("url" in action) return { ...common, style: ButtonStyle.Link, url: new URL(action.url).href };
  return { ...common, style: STYLES[action.style ?? "plain"], custom_id: `f${place}:${action.command.toWellFormed()}` };
}
