import { readFileSync, statSync } from "node:fs";
import type { core } from "zod/mini";
import { isObject } from "../is-object.ts";
import { nearestWord } from "../text/typo.ts";
import { CONFIG_LIMIT, DEFAULTS } from "./defaults.ts";
import { schema, tidied, valueIn, withAbsolutePaths } from "./parse.ts";
import type { Paths } from "./paths.ts";
import { KNOWN_KEYS, type Settings } from "./schema.ts";

type Fields = Record<string, unknown>;

export interface Salvage {
  settings: Settings;
  /** What had to be left out may turn recording off, and there is no telling for which agent. */
  isInDoubt: boolean;
}

/** For an agent's own process. A slip in the config file must neither cost an entry nor turn recording back on. */
export function salvageForAgent(paths: Paths): { settings: Settings; note: string } {
  const { settings, isInDoubt } = salvage(paths);
  if (!isInDoubt) return { settings, note: "The other settings apply until that is mended." };
  return {
    settings: { ...settings, friction: { ...settings.friction, enabled: false } },
    note: "That may hide an enabled: false, so recording is off until it is mended.",
  };
}

/** The settings of a config file that has errors, less the parts that hold them. */
export function salvage({ config, home }: Paths): Salvage {
  const source = sourceOf(config);
  if (source === undefined) return { settings: DEFAULTS, isInDoubt: true };
  const { file, broken } = readSections(source);
  // An alias in a broken section may stand for a switch that is written elsewhere.
  let isInDoubt = broken.some((text) => hasSwitch(/[\s:]\*\w/.test(text) ? source : text));
  for (;;) {
    const { data, error } = schema.safeParse(file);
    if (data) return { settings: withAbsolutePaths(data, config, home), isInDoubt };
    for (const path of error.issues.flatMap(pathsOf)) isInDoubt = leaveOut(file, path) || isInDoubt;
  }
}

/** Undefined if there is a file and it can't be read. Without its NULs, the ASCII in a UTF-16 file reads well. */
function sourceOf(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return "";
    if (!stats.isFile() || stats.size > CONFIG_LIMIT) return undefined;
    return tidied(readFileSync(path, "utf8").replace(/^[\ufeff\ufffd]+|\0/g, ""));
  } catch {
    return undefined;
  }
}

/** A syntax error spoils only the top-level section that it is in. */
function readSections(source: string): { file: Fields; broken: string[] } {
  const whole = valueIn(source);
  if (isObject(whole)) return { file: whole, broken: [] };
  const file: Fields = {};
  const broken: string[] = [];
  for (const text of source.split(/^(?=[^\s#-]|---)/m)) {
    const section = valueIn(text);
    if (isObject(section) && Object.keys(section).every((key) => !(key in file))) Object.assign(file, section);
    else broken.push(text);
  }
  return { file, broken };
}

function pathsOf(issue: core.$ZodIssue): string[][] {
  const path = issue.path.map(String);
  return issue.code === "unrecognized_keys" ? issue.keys.map((key) => [...path, key]) : [path];
}

/** Takes out the setting at this path, or the section around it. Returns whether a switch may have gone with it. */
function leaveOut(file: Fields, [section = "", key, agentKey]: string[]): boolean {
  const fields = file[section];
  if (!isObject(fields) || key === undefined) return takeOut(file, section);
  if (section === "friction") return takeOut(fields, key);
  if (section !== "agents") {
    delete file[section];
    // An `enabled` directly under `slack:` is about Slack. One further down was indented by mistake.
    return hasSwitch(JSON.stringify(Object.values(fields)));
  }
  const agent = fields[key];
  if (isObject(agent) && agentKey !== undefined) {
    const isNested = isObject(agent[agentKey]);
    if (!takeOut(agent, agentKey)) return false;
    if (!isNested) agent.enabled = false;
    return isNested;
  }
  // This is either a setting that lost its indent, or an agent that is given a word such as `off`.
  if (agent === true || hasSwitch(key) || KNOWN_KEYS.friction?.includes(key)) return takeOut(fields, key);
  fields[key] = { enabled: false };
  return false;
}

function takeOut(fields: Fields, key: string): boolean {
  const text = `${key}: ${JSON.stringify(fields[key])}`;
  delete fields[key];
  return hasSwitch(text);
}

/** Whether the text holds an `enabled` that is not plainly true, or a `disabled`, even a misspelt one. */
function hasSwitch(text: string): boolean {
  const words = text.replace(/(?:^|\s)#.*/g, "").match(/[a-z]+/gi) ?? [];
  const meant = (word: string) => word.length > 4 && word.length < 11 && nearestWord(word, ["enabled", "disabled"], 2);
  return words.some((word, index) => {
    const next = words[index + 1] ?? "";
    const key = meant(word);
    // A stray character may have split the word in two.
    if (!key) return !meant(next) && meant(word + next);
    return key === "disabled" || !/^(true|yes|on)$/i.test(next);
  });
}
