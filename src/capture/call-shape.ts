// What is kept of a tool call: where it acted and how, but never the contents that it wrote or typed.
import { strengthOf } from "../text/secrets/names.ts";
import { MASK, mask } from "../text/secrets.ts";
import { commandShape, type OmitContents } from "./command-shape.ts";
import type { ToolCall } from "./toolset.ts";

const OMITTED = "[omitted]";

// Far more than a detail can hold, and little enough that no input is costly. Everything is cut before it is masked.
const DEEPEST = 5;
const MOST_VALUES = 40;
const MOST_ITEMS = 8;
const LONGEST_TEXT = 1500;
const LONGEST_NAME = 60;

/** Finds any of these words in a name, whatever its case and dividers. */
function wordIn(words: string): (name: string) => boolean {
  const pattern = new RegExp(`(?:^|_)(?:${words.replace(/\s+/g, "|")})s?(?:$|_)`);
  return (name) => pattern.test(name.replace(/(?<=[a-z])(?=[A-Z])|\W/g, "_").toLowerCase());
}

const writes = wordIn(`write edit replace patch insert append create update save upload put post set send add store
  type fill input paste press key keyboard form comment reply`);
/** Such fields are kept in any call. */
const locates = wordIn(`path file filename dir directory cwd workdir url selector ref element id name repo owner branch
  channel method mode type`);
/** Such fields are kept in no call. In a call that writes, only those that locate are. */
const holdsContents = wordIn(`content text value body data payload input stdin string str char keys old new replace
  replacement edit patch diff message prompt source html field action task instruction`);
const isCommand = wordIn("command cmd script");
const isCode = wordIn("code function expression sql statement");

export interface CallShape {
  args: unknown;
  /** The start of a text about the call, masked, and without any contents that it quotes. */
  withoutContents(text: string): string;
}

export function callShape({ tool, args }: ToolCall): CallShape {
  const omitted: string[] = [];
  const omit: OmitContents = (contents) => {
    omitted.push(contents);
    return contents === "" ? "" : OMITTED;
  };
  const isWriting = writes(tool.slice(-200).split("__").at(-1) as string);
  let left = MOST_VALUES;

  function textShape(text: string, name: string, inContents: boolean): string {
    if (/password|secret|bare/.test(strengthOf(name, '"', '":"') ?? "")) return omit(text) && MASK;
    const isOneLine = !text.includes("\n");
    if (isOneLine && locates(name.split(/[_-]|(?<=[a-z])(?=[A-Z])/).at(-1) as string)) return text;
    // One word says what was done. A browser agent's action is a sentence, which may say what to type.
    if ((isCommand(name) || name === "action") && /^\w{1,20}$/.test(text)) return text;
    if (isCommand(name) && !isWriting) return commandShape(text, omit);
    if (isWriting) return omit(text);
    if (isCode(name) || (/^(?:python|exec)$/.test(tool) && !inContents)) return codeShape(text, omit);
    return inContents || !isOneLine ? omit(text) : text;
  }

  function shapeOf(value: unknown, name: string, inContents: boolean, depth: number): unknown {
    left--;
    const given = isCommand(name) && Array.isArray(value) ? commandLine(value) : value;
    if (typeof given === "string") return mask(textShape(startOf(given), name, inContents));
    if (typeof given === "number" || typeof given === "bigint")
      return inContents || strengthOf(name) === "password" ? omit(String(given)) : Number(given);
    if (typeof given !== "object" || given === null) return given;
    if (depth === DEEPEST) return "…";
    const isList = Array.isArray(given);
    const keys = isList ? Object.keys(given.slice(0, MOST_ITEMS + 1)) : Object.keys(given);
    const fields: [string, unknown][] = [];
    for (const key of keys) {
      if (left <= 0 || (isList && fields.length === MOST_ITEMS)) {
        fields.push(["…", "…"]);
        break;
      }
      const inner = isList ? name : mask(key.slice(0, LONGEST_NAME));
      const item = (given as Record<string, unknown>)[key];
      fields.push([inner, shapeOf(item, inner, inContents || holdsContents(inner), depth + 1)]);
    }
    return isList ? fields.map(([, item]) => item) : Object.fromEntries(fields);
  }

  return {
    args: shapeOf(args ?? {}, "", false, 0),
    withoutContents: (text) => mask(withoutQuotations(startOf(text), omitted)),
  };
}

/** The word that a cut falls in goes too, since half a secret is not recognised. */
function startOf(text: string): string {
  return text.length <= LONGEST_TEXT
    ? text
    : `${text.slice(0, LONGEST_TEXT - 100)}${text.slice(LONGEST_TEXT - 100, LONGEST_TEXT).replace(/\S+$/, "")}…`;
}

function commandLine(words: unknown[]): string {
  const quoted = (word: string) =>
    /^[\w./=:@-]+$/.test(word) ? word : word.includes("'") ? JSON.stringify(word) : `'${word}'`;
  return words
    .slice(0, 100)
    .map((word) => (typeof word === "string" ? quoted(startOf(word)) : "…"))
    .join(" ");
}

const LITERAL = /"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|`[^`]*`?/g;

/** A program keeps only those of its strings that name a file. */
function codeShape(code: string, omit: OmitContents): string {
  return code.replace(LITERAL, (literal) => {
    const inside = literal.replace(/^["'`]+|["'`]+$/g, "");
    return /^(?:[\w./~-]+\.[a-z]{1,5}|.{0,2})$/.test(inside) ? literal : literal[0] + omit(inside) + literal[0];
  });
}

/** Stands for `OMITTED` until the end, so that no later quotation is found inside that word. */
const GAP = "\uffff";

/** An error often quotes the contents: whole, cut short, line by line or as JSON. */
function withoutQuotations(text: string, omitted: string[]): string {
  const lines = omitted.flatMap((contents) => contents.split("\n")).map((line) => line.trim());
  const quotations = new Set(lines.flatMap((line) => [line, JSON.stringify(line).slice(1, -1)]));
  let rest = text;
  for (const quotation of [...quotations].filter(({ length }) => length >= 4).sort((a, b) => b.length - a.length)) {
    const head = quotation.slice(0, 16);
    for (let at = rest.indexOf(head); at >= 0; at = rest.indexOf(head, at + 1)) {
      let length = head.length;
      while (length < quotation.length && rest[at + length] === quotation[length]) length++;
      rest = `${rest.slice(0, at)}${GAP}${rest.slice(at + length)}`;
    }
  }
  return rest.replaceAll(GAP, OMITTED);
}
