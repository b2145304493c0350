import { parseDuration } from "../../src/text/time.ts";
import type { Command } from "../command.ts";
import { FILTER_NAMES, FILTERS } from "../filters.ts";
import { anyId, pageNumber, takeOptions, withoutQuotes } from "../grammar.ts";
import type { DigestArgs } from "./digest.ts";
import type { FileArgs } from "./file.ts";
import type { ThemesArgs } from "./themes.ts";

// The forms are here and the work is loaded on demand, so that the other verbs start no slower.

const RESOLVE = /^resolve\s+(?:id:)?t?([0-9a-f]{4,16}(?:\s+(?:except|reason|page):.*)?)$/is;
/** Marked, because bare words after the verb are text to resolve. */
const TEXT = /^(.*?)(?:^|\s)(like|search):(.*)$/is;
/** Only at the end is a filter no part of that text, which may be a pasted report. */
const LAST_FILTER = new RegExp(
  String.raw`(?<=\s)(?:page:\d+|(?:${FILTER_NAMES.join("|")}|sort):(?:["“][^"”]*["”]|[^\s"“”]+))$`,
  "i",
);

/** Parts `[filters] like:TEXT [filters]`, and the same with `search:`. */
function takeText(words: string): { rest: string; like?: string; search?: string } {
  let [, rest = words, mark, text = ""] = TEXT.exec(words) ?? [];
  for (let last = LAST_FILTER.exec(text); last; last = LAST_FILTER.exec(text)) {
    [rest, text] = [`${last[0]} ${rest}`, text.slice(0, last.index).trimEnd()];
  }
  if (!mark) return { rest };
  return mark.toLowerCase() === "like" ? { rest, like: withoutQuotes(text.trim()) } : { rest, search: text.trim() };
}

/** Whether the words are filters of `list` and nothing else. */
const areFilters = (words: string) => takeOptions(words, FILTERS).rest === "";

const themes: Command<ThemesArgs> = {
  name: "themes",
  usage: "[<id> | [filters] [search:WORDS | like:TEXT]] [page:N]",
  about: "Open signals grouped by likely cause, costliest first; or the themes nearest to a text",
  right: (words) => (RESOLVE.test(words) ? "triage" : "read"),
  parse(words) {
    const resolving = RESOLVE.exec(words)?.[1];
    if (resolving) return { resolve: `id:t${resolving}` };
    const { rest, ...text } = takeText(words);
    const { options, rest: filters } = takeOptions(rest, ["page"]);
    const id = rest === words ? anyId(filters) : undefined;
    if (id) return { id, page: pageNumber(options.page) };
    if (!areFilters(filters)) return undefined;
    return { filters, ...text, page: options.page ? pageNumber(options.page) : undefined };
  },
  run: async (args, context) => (await import("./themes.ts")).runThemes(args, context),
};

const plan: Command<string> = {
  name: "plan",
  usage: "[filters]",
  about: "The costliest themes as issue drafts, and why the rest are not worth filing",
  right: "read",
  parse: (words) => (areFilters(words) ? words : undefined),
  run: async (filters, context) => (await import("./plan.ts")).runPlan(filters, context),
};

const file: Command<FileArgs> = {
  name: "file",
  usage: "<id> [except:IDS] [copy]",
  about: "A signal or theme as a GitHub issue: created, as a prefilled link, or as Markdown to copy",
  // Only creating needs more, and whoever may not create gets the link.
  right: "read",
  completes: "open",
  parse(words) {
    const { options, rest } = takeOptions(words, ["except", "page"]);
    const named = rest.replace(/\s+copy$/i, "");
    const id = anyId(named);
    return id ? { id, except: options.except, page: pageNumber(options.page), copy: named !== rest } : undefined;
  },
  run: async (args, context) => (await import("./file.ts")).runFile(args, context),
};

const lessons: Command<{ id?: string }> = {
  name: "lessons",
  usage: "[<theme id>]",
  about: "Which lessons help, which miss, and which to write; drafts one for a theme",
  right: "read",
  operatorsOnly: true,
  parse: (words) => (words === "" || anyId(words) ? { id: anyId(words) } : undefined),
  run: async ({ id }, context) => (await import("./lessons.ts")).runLessons(id, context),
};

const digest: Command<DigestArgs> = {
  name: "digest",
  usage: "[7d] [filters]",
  about: "What got worse, and what was new, regressed and resolved, against the period before",
  right: "read",
  parse(words) {
    const { options, rest: typed } = takeOptions(words, ["signals", "page"]);
    const { rest: period } = takeOptions(typed, FILTERS);
    const length = period ? parseDuration(period) : undefined;
    if (period && !length) return undefined;
    const filters = typed.replace(new RegExp(`(?:^|\\s)${period}(?=\\s|$)`), "").trim();
    return { length, filters, signals: options.signals, page: pageNumber(options.page) };
  },
  run: async (args, context) => (await import("./digest.ts")).runDigest(args, context),
};

export const INSIGHT_COMMANDS: Command[] = [themes, plan, file, lessons, digest];
