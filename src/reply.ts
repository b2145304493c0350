import { clip } from "./text/clip.ts";
import { inertLine } from "./text/inert.ts";

/**
 * What a command answers or an alert says, as plain data. Every string in it is untrusted plain text:
 * only a platform's renderer turns it into markup, and that renderer escapes it and fits the limits.
 */
export interface Reply {
  outcome: Outcome;
  blocks: Block[];
  /** The same answer for scripts; `--json` prints it. */
  data?: unknown;
  /** A platform that has dialogs opens this in place of the blocks. */
  dialog?: Dialog;
  /** It failed because an id in the command names nothing. */
  isNotFound?: boolean;
}

/** Asks for the rest of a command. Sending it runs `filledIn(command, …)` as if it had been typed. */
export interface Dialog {
  title: string;
  about: string;
  /** At most `MAX_ACTION_COMMAND` characters. */
  command: string;
  /** First the command's text, then its `option`s, which may be left empty. */
  fields: { label: string; limit: number; start?: string; option?: string }[];
}

export function filledIn(command: string, text: string, options: Record<string, string | undefined>): string {
  const given = Object.entries(options).map(([name, value = ""]) => ` ${name}:"${value.trim()}"`);
  return `${command} ${text.trim()}${given.join("")}`;
}

/** `failed` covers "nothing matched". `unconfirmed` is a preview, whose first action goes ahead. */
export type Outcome = "done" | "failed" | "usage" | "unconfirmed";

export type Block =
  | { type: "heading"; text: string }
  | { type: "text"; text: string }
  /** Small print. */
  | { type: "note"; text: string }
  | { type: "warning"; text: string }
  | { type: "facts"; facts: Fact[] }
  | { type: "rows"; rows: Row[] }
  /** May span lines; shown in a fixed-width font. */
  | { type: "code"; text: string }
  | { type: "actions"; actions: Action[] };

export interface Fact {
  label: string;
  value: string;
}

/** One signal, theme or rule in a list. */
export interface Row {
  /** Short, and meant to be typed back. */
  id?: string;
  severity?: "major" | "minor";
  count?: number;
  title: string;
  /** Agents, age and marks such as "regressed". */
  notes: string[];
  action?: CommandAction;
  secondAction?: CommandAction;
}

export type Action = CommandAction | LinkAction;

/** A button that runs `command` as if whoever pressed it had typed it. */
export interface CommandAction {
  label: string;
  /** At most `MAX_ACTION_COMMAND` characters by the time a renderer sees it. */
  command: string;
  style?: "primary" | "danger";
}

export interface LinkAction {
  label: string;
  url: string;
}

/** Leaves a renderer room for a prefix of its own inside Discord's 100-character `custom_id`. */
export const MAX_ACTION_COMMAND = 90;

export const heading = (text: string): Block => ({ type: "heading", text });
export const text = (text: string): Block => ({ type: "text", text });
export const note = (text: string): Block => ({ type: "note", text });
export const warning = (text: string): Block => ({ type: "warning", text });
export const code = (text: string): Block => ({ type: "code", text });
export const rows = (rows: Row[]): Block => ({ type: "rows", rows });
export const actions = (...actions: Action[]): Block => ({ type: "actions", actions });

/** Facts in the order given, leaving out those with no value. */
export function facts(values: Record<string, string | undefined>): Block {
  const present = Object.entries(values).flatMap(([label, value]) => (value ? [{ label, value }] : []));
  return { type: "facts", facts: present };
}

/** A few rows are shown whole. In a longer list, summaries are cut so that ten rows fit a screen; `show` has the rest. */
export const isLongList = (rows: readonly Row[]): boolean => rows.length > 3 && rows.every(({ id }) => id);

/** About this much of a summary fills a line in chat. */
export const shortened = (row: Row): Row => ({ ...row, title: clip(inertLine(row.title), 100) });

/** Rows as the chat platforms list them. */
export const listedRows = (rows: Row[]): Row[] => (isLongList(rows) ? rows.map(shortened) : rows);

/** The mark that chat platforms put before a row. */
export const SEVERITY_MARKS = { major: "🔴", minor: "🟡" };

/** A reply's own buttons and links, without those of its rows. */
export const actionsOf = ({ blocks }: Reply): Action[] =>
  blocks.flatMap((block) => (block.type === "actions" ? block.actions : []));

/** The command of a reply's first button, which is a preview's Confirm or a resolve's Undo. */
export function firstCommand(reply: Reply): string | undefined {
  const [first] = actionsOf(reply);
  return first && "command" in first ? first.command : undefined;
}

type Optional = Block | false | undefined | "";

/** A reply of the blocks that apply, so that callers can write `condition && note(…)`. */
export function reply(outcome: Outcome, blocks: Optional[], data?: unknown): Reply {
  return {
    outcome,
    blocks: blocks.filter((block): block is Block => Boolean(block) && !isEmpty(block as Block)),
    data,
  };
}

function isEmpty(block: Block): boolean {
  if (block.type === "rows") return block.rows.length === 0;
  if (block.type === "actions") return block.actions.length === 0;
  if (block.type === "facts") return block.facts.length === 0;
  return block.text === "";
}
