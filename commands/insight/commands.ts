import { DAY, parseDuration } from "../../src/text/time.ts";
import { type Command, nothing } from "../command.ts";
import { anId, pageNumber, takeOptions, takeReason } from "../grammar.ts";
import type { FileArgs } from "./file.ts";
import type { ThemesArgs } from "./themes.ts";

// The forms are here and the work is loaded on demand, so that the other verbs start no slower.

/** A theme is named by any of its signals: "t" and that signal's id. */
const aThemeId = (words: string): string | undefined => /^(?:id:)?t([0-9a-f]{4,16})$/i.exec(words)?.[1];
const anyId = (words: string) => aThemeId(words) ?? anId(words);

const RESOLVE = /^resolve\s+/i;
/** Marked, because bare words after the verb are text to resolve. It runs to the end, or to a last `page:N`. */
const SEARCH = /^search:(.*?)(?:\spage:(\d+))?$/is;

const themes: Command<ThemesArgs> = {
  name: "themes",
  usage: "[<id> | search:WORDS | resolve <id> [reason:…]] [page:N]",
  about: "Open signals grouped by likely cause, costliest first; shows or resolves one theme",
  right: (words) => (RESOLVE.test(words) ? "triage" : "read"),
  parse(words) {
    if (RESOLVE.test(words)) {
      const { reason, rest } = takeReason(words.replace(RESOLVE, ""));
      const id = anyId(rest);
      return id ? { resolve: id, reason } : undefined;
    }
    const searched = SEARCH.exec(words);
    if (searched) return { search: searched[1]?.trim(), page: pageNumber(searched[2]) };
    const { options, rest } = takeOptions(words, ["page"]);
    const id = anyId(rest);
    return id || rest === "" ? { id, page: pageNumber(options.page) } : undefined;
  },
  run: async (args, context) => (await import("./themes.ts")).runThemes(args, context),
};

const plan: Command<true> = {
  name: "plan",
  usage: "",
  about: "The costliest themes as issue drafts, and why the rest are not worth filing",
  right: "read",
  parse: nothing,
  run: async (_, context) => (await import("./plan.ts")).runPlan(context),
};

const file: Command<FileArgs> = {
  name: "file",
  usage: "<id> [copy]",
  about: "A signal or theme as a GitHub issue: created, as a prefilled link, or as Markdown to copy",
  // Only creating needs more, and whoever may not create gets the link.
  right: "read",
  completes: "open",
  parse(words) {
    const named = words.replace(/\s+copy$/i, "");
    const id = anyId(named);
    return id ? { id, isTheme: aThemeId(named) !== undefined, copy: named !== words } : undefined;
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

const digest: Command<number> = {
  name: "digest",
  usage: "[7d]",
  about: "What was new, regressed and resolved in a period, against the period before",
  right: "read",
  parse: (words) => (words === "" ? 7 * DAY : parseDuration(words.replace(/^since:/i, "")) || undefined),
  run: async (length, { view, now }) =>
    (await import("./digest.ts")).digestReply(view, { from: now - length, to: now }),
};

export const INSIGHT_COMMANDS: Command[] = [themes, plan, file, lessons, digest];
