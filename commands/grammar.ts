import type { Filter } from "../src/backlog/filter.ts";
import {
  NARROWING_NAMES,
  type Narrowings,
  narrowingsIn,
  TEST_NAMES,
  TESTS,
  type Tests,
} from "../src/backlog/filter-table.ts";
import { SORTS, type Sort } from "../src/backlog/rank.ts";
import { FrictionError } from "../src/errors.ts";
import { NO_TIME, parseDuration, parseTime } from "../src/text/time.ts";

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
): { options: Partial<Record<Name, string>>; rest: string } {
  const options: Partial<Record<Name, string>> = {};
  const rest = words.replace(TOKENS, (token, given: string | undefined, value: string) => {
    const name = names.find((known) => known === given?.toLowerCase());
    if (!name) return token;
    options[name] = value.replace(/^["“](.*)["”]$/s, "$1");
    return "";
  });
  return { options, rest: rest.trim() };
}

/** Takes a trailing `reason:…`, which runs to the end. */
export function takeReason(words: string): { reason: string; rest: string } {
  const marks = words.matchAll(new RegExp(String.raw`(?<=^|\s)(?:${QUOTED}|(reason:))`, "gi"));
  const mark = [...marks].find((found) => found[1]);
  if (!mark) return { reason: "", rest: words };
  const reason = words.slice(mark.index + "reason:".length).trim();
  return { reason: reason.replace(/^["“]([^"”]*)["”]$/, "$1"), rest: words.slice(0, mark.index).trim() };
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

export const FILTERS = [...TEST_NAMES, ...NARROWING_NAMES, "is", "sort", "page"] as const;
const STATES = ["open", "resolved", "muted", "regressed", "any"] as const;

/** Reads the filters, sort and search words of `list`. */
export function parseFilter(words: string, now: number): { filter: Filter; sort: Sort | undefined; page: number } {
  const { options, rest } = takeOptions(words, FILTERS);
  return {
    filter: {
      ...readFilters(options, now),
      is: choice("is", options.is, STATES),
      words: rest,
    },
    sort: choice("sort", options.sort, Object.keys(SORTS) as Sort[]),
    page: pageNumber(options.page),
  };
}

/** Reads the value of each filter in the tables, as it was typed or sent. */
export function readFilters(given: Partial<Record<keyof Tests | keyof Narrowings, string>>, now: number): Filter {
  const tests = TEST_NAMES.map((name) => {
    const [{ takes }, value] = [TESTS[name], given[name]];
    return [
      name,
      takes === "time" && value !== undefined
        ? timeOf(name, value, now)
        : choice(name, value, takes as readonly string[]),
    ];
  });
  return Object.fromEntries([...tests, ...narrowingsIn(given)]);
}

/** The form of a verb that takes only `page:`. */
export function onlyAPage(words: string): number | undefined {
  const { options, rest } = takeOptions(words, ["page"]);
  return rest === "" ? pageNumber(options.page) : undefined;
}

/** A date, or a duration back from now. */
function timeOf(name: string, given: string, now: number): number {
  const date = parseTime(given);
  return date === NO_TIME ? now - (duration(name, given) as number) : date;
}

/** The form of a verb that takes a signal's id, or at least its first four digits. */
export const anId = (words: string): string | undefined => /^(?:id:)?([0-9a-f]{4,16})$/i.exec(words)?.[1];

/** The same for a verb that also takes a theme's id, which starts with "t". */
export const anyId = (words: string): string | undefined =>
  /^(?:id:)?(t?[0-9a-f]{4,16})$/i.exec(words)?.[1]?.toLowerCase();

export const isThemeId = (id: string): boolean => /^t/i.test(id);
