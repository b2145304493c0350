// Edits of a settings file's text. A file that an edit leaves with nothing in it comes back as "".

import { isDeepStrictEqual } from "node:util";
import { applyEdits, modify, stripComments } from "jsonc-parser";
import { parse as parseToml, stringify as toToml } from "smol-toml";
import { attempt, FrictionError, messageOf } from "../../../src/errors.ts";
import { isObject } from "../../../src/is-object.ts";
import { firstLine } from "../../../src/text/clip.ts";
import type { Fields } from "../harness.ts";

/** Gemini CLI and opencode allow comments. */
export function readJson(text: string): Fields {
  const settings: unknown = text.trim() === "" ? {} : readAs("JSON", JSON.parse, stripComments(text));
  if (!isObject(settings)) throw new FrictionError("it does not hold a JSON object");
  return settings;
}

export const readToml = (text: string): Fields => readAs("TOML", parseToml, text);

/** Only the values that change are rewritten, so that the comments and layout of the rest stay. */
export function editJson(text: string, edit: (settings: Fields) => void): string {
  const settings = readJson(text);
  const before = JSON.stringify(settings);
  edit(settings);
  if (JSON.stringify(settings) === before) return text;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length };
  let edited = text.trim() === "" ? "{}\n" : text;
  for (const [path, value] of differences(JSON.parse(before), JSON.parse(JSON.stringify(settings)), []))
    edited = applyEdits(edited, modify(edited, path, value, { formattingOptions }));
  return /^\s*\{\s*\}\s*$/.test(edited) ? "" : edited;
}

function differences(before: unknown, after: unknown, path: string[]): [string[], unknown][] {
  if (!isObject(before) || !isObject(after)) return isDeepStrictEqual(before, after) ? [] : [[path, after]];
  return Object.keys({ ...before, ...after }).flatMap((key) => differences(before[key], after[key], [...path, key]));
}

/** For an edit of our MCP server alone. Only its tables are rewritten, so that the comments and layout of the rest stay. */
export function editToml(text: string, edit: (settings: Fields) => void): string {
  const settings = readToml(text);
  edit(settings);
  if (isSame(readToml(text), settings)) return text;
  const others = text.replace(
    /^[ \t]*\[mcp_servers\.friction(\.[^\]\n]+)?\].*(\n[ \t]*[^\s[#].*|\n[ \t]*(?=\n))*\n?/gm,
    "",
  );
  const { friction } = Object(settings.mcp_servers);
  const merged = `${others.trimEnd()}\n${friction ? `\n${toToml({ mcp_servers: { friction } })}` : ""}`.trimStart();
  if (attempt(() => isSame({ mcp_servers: {}, ...parseToml(merged) }, { mcp_servers: {}, ...settings }))) return merged;
  throw new FrictionError('"mcp_servers" is laid out in a way that can\'t be changed without rewriting the file');
}

/** Changes the object or list at a path of keys. One that the change leaves empty is taken out. */
export function change<T extends object>(
  settings: Fields,
  [key = "", ...rest]: string[],
  empty: T,
  edit: (value: T) => T,
) {
  const start = rest.length > 0 ? {} : empty;
  const value = settings[key] ?? start;
  if (Array.isArray(start) ? !Array.isArray(value) : !isObject(value))
    throw new FrictionError(`"${key}" is not ${Array.isArray(start) ? "a list" : "an object"}`);
  const wasEmpty = Object.keys(value).length === 0;
  if (rest.length > 0) change(value as Fields, rest, empty, edit);
  const changed = rest.length > 0 ? value : edit(value as T);
  if (Object.keys(changed).length > 0) settings[key] = changed;
  else if (!wasEmpty) delete settings[key];
}

function readAs<T>(format: string, parse: (text: string) => T, text: string): T {
  try {
    return parse(text);
  } catch (error) {
    throw new FrictionError(`it is not valid ${format} (${firstLine(messageOf(error))})`);
  }
}

/** Cloned first, since the TOML parser's tables have no prototype. */
const isSame = (a: unknown, b: unknown) => isDeepStrictEqual(structuredClone(a), structuredClone(b));
