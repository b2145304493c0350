import { FrictionError } from "../src/errors.ts";
import { parseDuration } from "../src/text/time.ts";

/** The words were meant for this verb, and are wrong. */
export class UsageError extends FrictionError {
  override name = "UsageError";
}

export function splitVerb(typed: string): { verb: string; words: string } {
  const [verb = ""] = typed.split(/\s/, 1);
  // Phone keyboards and pasted text bring capitals, wide letters and invisible characters.
  const plain = verb.normalize("NFKC").replace(/\p{Cf}/gu, "");
  return { verb: plain.toLowerCase(), words: typed.slice(verb.length).trim() };
}

const QUOTED = '["“][^"”]*["”]';
const TOKENS = new RegExp(String.raw`(?<=^|\s)(?:([a-z]+):(${QUOTED}|\S+)|${QUOTED})`, "gi");

/** Takes the `name:value` words with these names out of the text. Words inside double quotes are left alone. */
export function takeOptions<Name extends string>(
  words: string,
  names: readonly Name[],
): { options: Partial<Record<Name, string>>; rest: string; all: [Name, string][] } {
  const all: [Name, string][] = [];
  const rest = words.replace(TOKENS, (token, given: string | undefined, value: string) => {
    const name = names.find((known) => known === given?.toLowerCase());
    if (!name) return token;
    all.push([name, value.replace(/^["“](.*)["”]$/s, "$1")]);
    return "";
  });
  return { options: Object.fromEntries(all) as Partial<Record<Name, string>>, rest: rest.trim(), all };
}

/** The text inside the quotes, if one pair of them holds all of it. */
export const withoutQuotes = (text: string): string => text.replace(/^["“]([^"”]*)["”]$/, "$1");

/** Takes a trailing `reason:…`, which runs to the end. */
export function takeReason(words: string): { reason: string; rest: string } {
  const marks = words.matchAll(new RegExp(String.raw`(?<=^|\s)(?:${QUOTED}|(reason:))`, "gi"));
  const mark = [...marks].find((found) => found[1]);
  if (!mark) return { reason: "", rest: words };
  const reason = words.slice(mark.index + "reason:".length).trim();
  return { reason: withoutQuotes(reason), rest: words.slice(0, mark.index).trim() };
}

export function choice<Value extends string>(name: string, given: string | undefined, values: readonly Value[]) {
  if (given === undefined) return undefined;
  const value = values.find((known) => known === given.toLowerCase());
  if (!value)
    throw new UsageError(`${name}:${given} is not known. Use ${values.map((one) => `${name}:${one}`).join(", ")}.`);
  return value;
}

export function duration(name: string, given: string | undefined): number | undefined {
  if (given === undefined) return undefined;
  const milliseconds = parseDuration(given);
  if (!milliseconds)
    throw new UsageError(`${name}:${given} is not a duration. Write it like ${name}:30m, ${name}:2h or ${name}:7d.`);
  return milliseconds;
}

export function pageNumber(given: string | undefined): number {
  if (given !== undefined && !/^[1-9]\d{0,6}$/.test(given)) throw new UsageError(`page:${given} is not a page number.`);
  return Number(given ?? 1);
}

/** The form of a verb that takes only `page:`. */
export function onlyAPage(words: string): number | undefined {
  const { options, rest } = takeOptions(words, ["page"]);
  return rest === "" ? pageNumber(options.page) : undefined;
}

/** The form of a verb that takes a signal's id, or at least its first four digits. */
export const anId = (words: string): string | undefined => /^(?:id:)?([0-9a-f]{4,16})$/i.exec(words)?.[1];

/** The same for a verb that also takes a theme's id, which starts with "t". */
export const anyId = (words: string): string | undefined =>
  /^(?:id:)?(t?[0-9a-f]{4,16})$/i.exec(words)?.[1]?.toLowerCase();

export const isThemeId = (id: string): boolean => /^t/i.test(id);
