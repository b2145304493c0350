import { type Filter, STATES } from "../src/backlog/filter.ts";
import { MARK_NAMES, NARROWING_NAMES, narrowingsIn, TEST_NAMES, TESTS } from "../src/backlog/filter-table.ts";
import { SORTS, type Sort } from "../src/backlog/rank.ts";
import type { Core } from "../src/core.ts";
import { parseDuration } from "../src/text/time.ts";
import { inZone, isZone, typedDate } from "../src/text/zone.ts";
import { signatureOf } from "./callers.ts";
import type { Caller } from "./chat.ts";
import { choice, pageNumber, takeOptions, UsageError } from "./grammar.ts";
import { newSince } from "./looks.ts";

/** Dates, `me` and `is:new` depend on who asks, and when. */
export interface Asker {
  core: Core;
  caller: Caller;
  now: number;
  /** Set once a date has been read in it, so that the answer can name it. */
  zone?: string;
}

export const FILTER_NAMES = [...TEST_NAMES, ...NARROWING_NAMES, "is"] as const;
export const FILTERS = [...FILTER_NAMES, "sort", "page"] as const;
export type GivenFilters = Partial<Record<(typeof FILTER_NAMES)[number], string>>;

/** Takes the filters out of the words, with their values still unread. */
export function takeFilters(words: string) {
  const { options, rest, all } = takeOptions(words, FILTERS);
  const is = all.flatMap(([name, value]) => (name === "is" ? value : []));
  if (is.length > 0) options.is = is.join();
  const [twice] = all.find(([name, value]) => name !== "is" && value !== options[name]) ?? [];
  return { options, rest, twice };
}

/** Reads the filters, sort and search words of `list`. */
export async function parseFilter(words: string, asker: Asker) {
  const { options, rest, twice } = takeFilters(words);
  // Dropping either value would select what the caller did not ask for.
  if (twice) throw new UsageError(`${twice}: is given twice. It takes one value.`);
  const [empty] = Object.entries(options).find(([, value]) => value === "") ?? [];
  if (empty) throw new UsageError(`${empty}: has no value.`);
  const filter: Filter = { ...(await readFilters(options, asker)), words: rest };
  return { filter, sort: choice("sort", options.sort, Object.keys(SORTS) as Sort[]), page: pageNumber(options.page) };
}

/** Reads the value of each filter in the tables, as it was typed or sent. */
export async function readFilters(given: GivenFilters, asker: Asker): Promise<Filter> {
  const filter: Record<string, unknown> = Object.fromEntries(narrowingsIn(given));
  for (const name of TEST_NAMES) {
    const [{ takes }, value] = [TESTS[name], given[name]];
    if (value === undefined) continue;
    if (takes === "time") filter[name] = await timeOf(name, value, asker);
    else filter[name] = takes === "person" ? personNamed(value, asker.caller) : choice(name, value, takes as string[]);
  }
  for (const word of given.is?.split(",") ?? []) {
    const value = choice("is", word, [...STATES, ...MARK_NAMES]);
    const mark = MARK_NAMES.find((name) => name === value);
    if (mark) filter[mark] = mark === "new" ? await newSince(asker.core, asker.caller) : true;
    else if (filter.is && filter.is !== value) throw new UsageError(`Give one of is:${filter.is} and is:${value}.`);
    else filter.is = value;
  }
  return filter;
}

/** "me", a name, or a mention as Slack or Discord sends it. */
export function personNamed(typed: string, caller: Caller): string {
  const id = /^<@!?(\d+)>$/.exec(typed)?.[1];
  if (typed.toLowerCase() === "me" || id === caller.id) return signatureOf(caller);
  return id ? `${caller.platform}:${id}` : typed.replace(/^@/, "");
}

/** A date, or a duration back from now. */
async function timeOf(name: string, given: string, asker: Asker): Promise<number> {
  const duration = parseDuration(given);
  if (duration) return asker.now - duration;
  const date = typedDate(given);
  if (!date) {
    const what = /^\d{4}[-/]/.test(given) ? "a date on the calendar" : "a duration or a date";
    throw new UsageError(
      `${name}:${given} is not ${what}. Write it like ${name}:2h, ${name}:7d or ${name}:2026-03-01.`,
    );
  }
  if (!date.needsZone) return date.time;
  const zone = (await asker.caller.zone?.()) ?? asker.core.settings.digest.timezone;
  if (!isZone(zone)) throw new UsageError(`"${zone}" is not a time zone, so ${name}:${given} can't be read.`);
  asker.zone = zone;
  return inZone(date.time, zone);
}
