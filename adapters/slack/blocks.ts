import type { types } from "@slack/bolt";
import { batches } from "../../src/batches.ts";
import { type Action, type Block, type Fact, listedRows, type Row, SEVERITY_MARKS } from "../../src/reply.ts";
import { clip, oneLine } from "../../src/text/clip.ts";
import { inert } from "../../src/text/inert.ts";
import { times } from "../../src/text/words.ts";
import { escaped, escapedWithin } from "./markup.ts";

export type SlackBlock = types.KnownBlock;
type Span = types.RichTextText;

const SLACK_LIMITS = { header: 150, plainText: 3000, label: 75, value: 2000, url: 3000, buttons: 25 };
/** Rich text has no limit of its own. These keep one part from taking the whole message. */
const OUR_LIMITS = { text: 4000, title: 1000, name: 100, facts: 10 };

const LINK_ACTION = "link";
export const COMMAND_ACTION = "run";

/**
 * Draws the parts of one reply, each within Slack's limit for it. Text goes only into `rich_text` and `plain_text`,
 * since mrkdwn has no escape for `*`, `_`, backticks or `:emoji:`.
 */
export class Drawing {
  /** Whether any text was cut or any button left out. */
  shortened = false;

  /** Each function draws blocks that are shown together or not at all. */
  parts(block: Block): (() => SlackBlock[])[] {
    switch (block.type) {
      case "heading":
        return [() => this.#heading(block.text)];
      case "text":
        return [() => richText(this.#span(block.text, OUR_LIMITS.text))];
      case "warning":
        return [() => richText([{ type: "text", text: "⚠️ " }, ...this.#span(block.text, OUR_LIMITS.text)])];
      case "code":
        return [() => richText(this.#span(block.text, OUR_LIMITS.text), "rich_text_preformatted")];
      case "note":
        return [() => this.smallPrint(block.text)];
      case "facts":
        return batches(block.facts, OUR_LIMITS.facts).map((facts) => () => this.#facts(facts));
      case "rows":
        return listedRows(block.rows).map((row) => () => this.#row(row));
      case "actions":
        return batches(block.actions, SLACK_LIMITS.buttons).map((actions) => () => this.#buttons(actions));
    }
  }

  smallPrint(text: string): SlackBlock[] {
    const element = this.#plainText(text, SLACK_LIMITS.plainText);
    return element.text.trim() ? [{ type: "context", elements: [element] }] : [];
  }

  #heading(text: string): SlackBlock[] {
    const shown = inert(text);
    const fits = shown.trim() !== "" && !shown.includes("\n") && escaped(shown).length <= SLACK_LIMITS.header;
    if (fits) return [{ type: "header", text: this.#plainText(shown, SLACK_LIMITS.header) }];
    return richText(this.#span(shown, OUR_LIMITS.title, { bold: true }));
  }

  #facts(facts: Fact[]): SlackBlock[] {
    return richText(
      facts.flatMap(({ label, value }, index) => [
        ...this.#span(`${index ? "\n" : ""}${label}: `, OUR_LIMITS.name, { bold: true }),
        ...this.#span(value, OUR_LIMITS.title),
      ]),
    );
  }

  #row({ severity, id, count, title, notes, action, secondAction }: Row): SlackBlock[] {
    const [mark, small] = [
      severity ? SEVERITY_MARKS[severity] : "",
      this.smallPrint(notes.filter(Boolean).join(" · ")),
    ];
    // Only a section can have its button beside it, which saves a third of the row's height.
    const accessory = action && !secondAction && this.#button(action, 0);
    if (accessory) {
      const text = this.#plainText([mark, id, times(count), title].filter(Boolean).join(" "), OUR_LIMITS.title);
      if (text.text.trim()) return [{ type: "section", text, accessory }, ...small];
    }
    const line = richText([
      ...this.#span(mark && `${mark} `, OUR_LIMITS.name),
      ...this.#span(id ?? "", OUR_LIMITS.name, { code: true }),
      ...this.#span(`${id ? " " : ""}${times(count) && `${times(count)} `}`, OUR_LIMITS.name, { bold: true }),
      ...this.#span(title, OUR_LIMITS.title),
    ]);
    return [...line, ...small, ...this.#buttons([action ?? [], secondAction ?? []].flat())];
  }

  #buttons(actions: Action[]): SlackBlock[] {
    const elements = actions.flatMap((action, index) => this.#button(action, index) ?? []);
    if (elements.length < actions.length) this.shortened = true;
    return elements.length ? [{ type: "actions", elements }] : [];
  }

  /** A command or address that is too long for Slack gets no button, since a shortened one would do something else. */
  #button(action: Action, index: number): types.Button | undefined {
    const text = this.#plainText(oneLine(action.label), SLACK_LIMITS.label);
    if (!text.text.trim()) text.text = "…";
    if ("url" in action) {
      const url = /^https?:\/\//i.test(action.url) && URL.canParse(action.url) ? new URL(action.url).href : "";
      return url && url.length <= SLACK_LIMITS.url
        ? { type: "button", text, action_id: LINK_ACTION + index, url }
        : undefined;
    }
    const { command, style } = action;
    if (command.length > SLACK_LIMITS.value || !command.isWellFormed()) return undefined;
    return { type: "button", text, action_id: COMMAND_ACTION + index, value: command || undefined, style };
  }

  #span(text: string, limit: number, style?: Span["style"]): Span[] {
    const shown = inert(text);
    if (shown.length > limit) this.shortened = true;
    return shown ? [{ type: "text", text: clip(shown, limit), style }] : [];
  }

  #plainText(text: string, limit: number): types.PlainTextElement {
    const shown = inert(text);
    if (shown.length > limit || escaped(shown).length > limit) this.shortened = true;
    return { type: "plain_text", text: escapedWithin(shown, limit), emoji: false };
  }
}

function richText(
  elements: Span[],
  type: "rich_text_section" | "rich_text_preformatted" = "rich_text_section",
): SlackBlock[] {
  return elements.some(({ text }) => text.trim()) ? [{ type: "rich_text", elements: [{ type, elements }] }] : [];
}
