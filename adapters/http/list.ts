import { z } from "zod";
import type { Filter } from "../../src/backlog/filter.ts";
import { narrowingsIn } from "../../src/backlog/filter-table.ts";
import { itemsOf, listingOf, pageOf } from "../../src/backlog/list.ts";
import { plotOf } from "../../src/backlog/plot.ts";
import { entryPage } from "../../src/backlog/ungrouped.ts";
import { View } from "../../src/backlog/view.ts";
import type { Core } from "../../src/core.ts";
import { markOf, type ThemeMark } from "../../src/themes/mark.ts";
import type { App } from "./app.ts";
import { Refusal } from "./errors.ts";
import { ledgerProblems, warningsFor } from "./problems.ts";
import { askerOf, filterOf, filters, flag, is, offset, sort, whole } from "./query.ts";
import { described, entry, item, plot, signalId, warnings } from "./shapes.ts";

const USUAL_LIMIT = 100;
const MOST_ITEMS = 500;

const querystring = filters.extend({
  grouped: flag.default(true).describe("false lists entries in place of signals"),
  resolved: flag.default(false).describe("true includes what is resolved"),
  is,
  ids: z
    .string()
    .transform((ids) => ids.split(","))
    .pipe(z.array(signalId))
    .optional()
    .describe("Only these signals, with commas between"),
  sort: sort.default("recent"),
  limit: whole
    .default(USUAL_LIMIT)
    .transform((limit) => Math.max(1, Math.min(limit || USUAL_LIMIT, MOST_ITEMS)))
    .describe(`At most ${MOST_ITEMS} are returned`),
  offset,
  plot: whole.min(1).max(100).optional().describe("Adds a histogram with this many bars to each signal"),
  themes: flag.default(false).describe("Adds its theme to each signal that is not alone in it, or has a title"),
  agents: flag.default(false).describe("Adds the names of all agents, whatever the filters"),
});
type Query = z.output<typeof querystring>;

const themeMark = z.object({
  id: z.string(),
  label: z.string(),
  signals: z.int(),
  reports: z.int().describe("Its entries, open or not"),
  merged_with: z.int().describe("How many other signals this one is merged with"),
}) satisfies z.ZodType<ThemeMark>;

export const listing = z.object({
  items: z.array(z.union([item.extend({ plot: plot.optional(), theme: themeMark.optional() }), entry])),
  total: z.int(),
  returned: z.int(),
  grouped: z.boolean(),
  issue_repo: z.string(),
  counts: z.object({ harness: z.int(), model: z.int() }).describe("Entries that pass every filter but kind"),
  occurrences: z.int().describe("The counts of all the items that pass, added up"),
  offset: z.int(),
  is_hub: z.boolean().describe("Whether this caller has a fleet to look at"),
  time_zone: z.string().optional().describe("The zone in which a filter's date was read"),
  narrowed_by: z.array(z.string()).optional().describe("Which of agent, repo, tag and harness were applied"),
  agents: z.array(z.string()).optional(),
  warnings,
});

export function addList(app: App, core: Core): void {
  const schema = { ...described("List the backlog", listing), querystring };
  app.get("/", { schema, config: { access: "operator or agent" } }, async ({ query, bearer }) => {
    await core.catchUpBriefly();
    const view = new View(core.backlog, bearer.caller.scope);
    const asker = askerOf(core, bearer);
    const filter = await filterOf(query, asker);
    const page = await (query.grouped ? signalPage(core, view, filter, query) : entryPage(view, filter, query));

    const unreadable = page.total === 0 ? ledgerProblems(core, bearer) : [];
    if (unreadable.length > 0 && view.overview().signals === 0) throw new Refusal(503, unreadable.join("\n"));
    const reader = { settings: core.settings, scope: bearer.caller.scope, warnings: warningsFor(core, bearer) };
    const narrowedBy = narrowingsIn(filter).map(([name]) => name);
    return {
      ...listingOf<(typeof page.items)[number]>(page.items, page, reader, query.grouped),
      time_zone: asker.zone,
      narrowed_by: narrowedBy.length > 0 ? narrowedBy : undefined,
      agents: query.agents ? agentNames(view) : undefined,
    };
  });
}

async function signalPage(core: Core, view: View, filter: Filter, query: Query) {
  if (query.themes) await core.themes.readySoon();
  const { signals, ...figures } = await pageOf(view, filter, query.sort, query);
  const now = core.clock();
  const extras = signals.map((signal) => ({
    plot: query.plot ? plotOf(signal, query.plot, now) : undefined,
    theme: query.themes ? markOf(core, view, signal.subject) : undefined,
  }));
  const items = await itemsOf(view, signals);
  return { ...figures, items: items.map((one, index) => ({ ...one, ...extras[index] })) };
}

function agentNames(view: View): string[] {
  const names = new Set<string>();
  for (const { agents } of view.signals()) for (const name of agents.keys()) names.add(name);
  return [...names].sort();
}
