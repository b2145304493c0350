import { STATES } from "../src/backlog/filter.ts";
import { MARK_NAMES, TEST_NAMES, TESTS } from "../src/backlog/filter-table.ts";
import { SORTS } from "../src/backlog/rank.ts";
import { takeFilters } from "./filters.ts";

/** Words that people type for a view, and the filters of `list` that give it. */
const VIEWS = new Map<string, string>([
  ...TEST_NAMES.flatMap((name) => {
    const { takes } = TESTS[name];
    return typeof takes === "string" ? [] : takes.map((value): [string, string] => [`${value}`, `${name}:${value}`]);
  }),
  ...[...STATES, ...MARK_NAMES].map((value): [string, string] => [value, `is:${value}`]),
  ...Object.keys(SORTS).map((value): [string, string] => [value, `sort:${value}`]),
  ...Object.entries({
    "": "all top worst everything backlog signals entries issues reports ls overview summary stats assigned",
    "is:open": "unresolved unfixed pending active outstanding remaining current todo",
    "severity:major": "majors critical urgent high",
    "severity:minor": "minors low",
    "sort:recent": "latest newest last",
    "sort:frequent": "recurring repeated common",
    "before:30d": "old oldest stale quiet",
    "since:1d": "today",
    "is:resolved": "closed done fixed",
    "assignee:me": "mine me",
  }).flatMap(([filters, words]) => words.split(" ").map((word): [string, string] => [word, filters])),
]);

/** The `list` command that text with no verb may have been meant as: a lone word for a view, or filters alone. */
export function listMeantBy(text: string): string | undefined {
  const filters = VIEWS.get(text) ?? (takeFilters(text).rest === "" ? text : undefined);
  return filters === undefined ? undefined : `list ${filters}`.trim();
}
