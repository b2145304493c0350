import { narrowingsIn } from "../src/backlog/filter-table.ts";
import { itemsOf, listingOf, type Page, pageOf } from "../src/backlog/list.ts";
import { heading, note, reply, rows } from "../src/reply.ts";
import { plural } from "../src/text/words.ts";
import { problemsFor } from "./callers.ts";
import type { Command, Context } from "./command.ts";
import { FILTERS, parseFilter } from "./filters.ts";
import { takeOptions } from "./grammar.ts";
import { JSON_PAGE_SIZE, PAGE_SIZE, pager, quoted, signalRow, skippedWarning } from "./rows.ts";

/** The longest filter that fits in a button beside the verb and the id. */
const LONGEST_NARROWING = 60;

export const list: Command<string> = {
  name: "list",
  usage: "[filters] [words]",
  about:
    "Pages of signals. Filters: kind:, severity:, source:, owner:, agent:, repo:, tag:, harness:, assignee:me, since:7d, before:30d, is:new|unassigned|filed|muted|resolved, sort:recent|frequent|severe",
  right: "read",
  parse: (words) => words,
  async run(words, context) {
    const { view, json } = context;
    const { filter, sort, page } = await parseFilter(words, context);
    const size = context.limit ?? (json ? JSON_PAGE_SIZE : PAGE_SIZE);
    const found = await pageOf(view, filter, sort ?? (json ? "recent" : "severe"), {
      offset: (page - 1) * size,
      limit: size,
    });

    const state = filter.is === "any" ? "" : `${filter.is ?? "open"} `;
    const subject = `${filter.new === undefined ? "" : "new "}${state}signal`;
    const matching = filter.words ? ` with ${quoted(filter.words)}` : "";
    const occurrences = plural(found.occurrences, "occurrence");
    // A row that counts only some entries has a button that resolves only those.
    const narrowing = narrowingsIn(filter)
      .map(([name, value]) => ` ${name}:"${value}"`)
      .join("");
    const rowContext = narrowing.length > LONGEST_NARROWING ? { ...context, mayTriage: false } : context;
    const blocks = [
      heading(
        found.total > 0 ? `${plural(found.total, subject)}${matching} · ${occurrences}` : `No ${subject}s${matching}`,
      ),
      rows(found.signals.map((signal) => signalRow(signal, rowContext, narrowing))),
      ...pager(`list ${takeOptions(words, ["page"]).rest}`.trim(), page, found.total, size),
      skippedWarning(context),
      found.total === 0 &&
        /(?:^|\s)[a-z]+[:=]\w/i.test(filter.words ?? "") &&
        note(`That was searched for as text. The filters are ${FILTERS.map((name) => `${name}:`).join(" ")}`),
    ];
    return reply("done", blocks, await listingFor(context, found));
  },
};

/** What `--json` prints for a page of signals. */
export async function listingFor({ json, core, view, caller }: Context, page: Page) {
  if (!json) return undefined;
  const reader = { settings: core.settings, scope: caller.scope, warnings: problemsFor(caller, core) };
  return listingOf(await itemsOf(view, page.signals), page, reader);
}
