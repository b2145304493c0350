import { dirname } from "node:path";
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit, type YAMLError } from "yaml";
import type { core } from "zod/mini";
import { FrictionError, messageOf } from "../errors.ts";
import { nearestWord } from "../text/typo.ts";
import { DEFAULTS } from "./defaults.ts";
import { expandPath } from "./paths.ts";
import { KNOWN_KEYS, type Settings, schemaWith } from "./schema.ts";

const MOST_PROBLEMS = 5;

export const schema = schemaWith(DEFAULTS);

/** The settings in a config file's text. Throws with the line and key of what is wrong. */
export function parseConfig(source: string, path: string, home: string): Settings {
  const lineCounter = new LineCounter();
  const document = parseDocument(tidied(source), { lineCounter, merge: true, prettyErrors: false });
  const fail = (problems: { offset: number; text: string }[]): never => {
    const lines = problems.map(({ offset, text }) => `${path} line ${lineCounter.linePos(offset).line}: ${text}`);
    throw new FrictionError(lines.slice(0, MOST_PROBLEMS).join("\n"));
  };
  const fence = /^```/m.exec(tidied(source));
  if (fence) fail([{ offset: fence.index, text: "remove this ``` line, which came along from a Markdown page" }]);
  const [syntaxError] = document.errors;
  if (syntaxError) fail([{ offset: syntaxError.pos[0], text: explainSyntax(syntaxError) }]);

  const result = schema.safeParse(plainValue(document, (offset, text) => fail([{ offset, text }])));
  if (!result.success) return fail(result.error.issues.flatMap((issue) => explain(issue, document)));
  return withAbsolutePaths(result.data, path, home);
}

/** The value of some tidied YAML, unchecked. Undefined if it has a syntax error. */
export function valueIn(source: string): unknown {
  const document = parseDocument(source, { merge: true, prettyErrors: false });
  if (document.errors.length > 0) return undefined;
  try {
    const value = plainValue(document, (_, text) => {
      throw new FrictionError(text);
    });
    // This gives each alias a copy of its own, and refuses one that holds itself.
    return JSON.parse(JSON.stringify(value));
  } catch {
    return undefined;
  }
}

/** A relative path is taken from the folder of the config file at `path`. */
export function withAbsolutePaths(settings: Settings, path: string, home: string): Settings {
  const absolute = (given: string) => expandPath(given, home, dirname(path));
  return {
    ...settings,
    ledgers: settings.ledgers?.map((ledger) => ({ ...ledger, path: absolute(ledger.path) })),
    lessons: { dirs: settings.lessons.dirs.map(absolute), firings: settings.lessons.firings.map(absolute) },
  };
}

/** Text pasted from a page or a chat has no-break spaces where YAML needs plain ones. */
export function tidied(source: string): string {
  return source
    .replace(/\r\n?/g, "\n")
    .replace(/^[ \u00a0-]+|[:,][ \u00a0]+/gm, (space) => space.replaceAll("\u00a0", " "));
}

function plainValue(document: Document, fail: (offset: number, text: string) => never): unknown {
  visit(document, {
    Pair(_, { key, value }) {
      if (value !== null && !(isScalar(value) && value.value === null)) return undefined;
      // YAML takes "#alerts" for a comment. Any other key with nothing after it is as good as absent.
      const isChannelName = isScalar(key) && key.value === "channel" && /^\S/.test(value?.comment ?? "");
      if (!isChannelName || !value) return visit.REMOVE;
      value.value = `#${value.comment}`;
      return undefined;
    },
    // Discord ids pass 2^53, so numbers reach the schema as they were typed.
    Scalar(_, node) {
      if (typeof node.value === "number") node.value = node.source;
    },
    Alias(_, node) {
      if (!node.resolve(document)) fail(node.range?.[0] ?? 0, STAR_HINT);
    },
  });
  try {
    return document.toJS() ?? {};
  } catch (error) {
    return fail(0, messageOf(error));
  }
}

const STAR_HINT = 'a value that starts with * must be in quotes, as in "*"';

function explainSyntax({ code, message }: YAMLError): string {
  if (code === "BAD_ALIAS") return STAR_HINT;
  if (code === "MULTIPLE_DOCS") return "a second YAML document starts here; keep the settings in one";
  if (code === "BAD_DQ_ESCAPE") return `${message}; put a Windows path in single quotes`;
  return message;
}

const SHAPES: Record<string, string> = { object: "keys and values", record: "keys and values", array: "a list" };

function explain(issue: core.$ZodIssue, document: Document): { offset: number; text: string }[] {
  const name = (path: PropertyKey[]) => path.join(".") || "the file";
  if (issue.code === "unrecognized_keys") {
    const known =
      KNOWN_KEYS[
        String(
          issue.path[0] === "agents" ? "friction" : (issue.path.findLast((step) => typeof step === "string") ?? ""),
        )
      ] ?? [];
    return issue.keys.map((key) => {
      const home = Object.keys(KNOWN_KEYS).filter((section) => KNOWN_KEYS[section]?.includes(key));
      const places = home.map((section) => (section ? `under ${section}:` : "at the top level")).join(" or ");
      const hint = places ? `it belongs ${places}` : adviceFor(key, known);
      return {
        offset: offsetOf(document, [...issue.path, key]),
        text: `unknown key ${name([...issue.path, key])}; ${hint}`,
      };
    });
  }
  const problem =
    issue.code === "invalid_type" ? `expected ${SHAPES[issue.expected] ?? issue.expected}` : issue.message;
  return [{ offset: offsetOf(document, issue.path), text: `${name(issue.path)}: ${problem}` }];
}

function adviceFor(key: string, known: readonly string[]): string {
  const near = nearestWord(key, known, Math.ceil(key.length / 3));
  if (near) return `did you mean ${near}?`;
  if (/token|secret|password/i.test(key)) return "secrets go in environment variables, never in this file";
  return `the keys here are ${known.join(", ")}`;
}

/** Where the key stands, or the nearest thing around it that is in the file. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}
