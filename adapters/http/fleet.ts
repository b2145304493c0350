import { z } from "zod";
import type { Core } from "../../src/core.ts";
import type { Fleet } from "../../src/fleet/fleet.ts";
import { fleetListing, fleetPage } from "../../src/fleet/list.ts";
import type { App } from "./app.ts";
import { Refusal } from "./errors.ts";
import { askerOf, filterOf, filters, flag, offset, sort, whole } from "./query.ts";
import { described, item, warnings } from "./shapes.ts";

const querystring = filters.extend({
  force: flag.default(false).describe("Asks the members again, in spite of the cache"),
  sort: sort.default("severe"),
  limit: whole.min(1).optional().describe("All items unless given"),
  offset,
});

export const rollup = z.object({
  items: z.array(item),
  members: z.array(z.string()).describe("Those that were reached"),
  unreachable: z.array(z.string()),
  is_hub: z.boolean(),
  cached: z.boolean(),
  total: z.int(),
  occurrences: z.int(),
  agents: z.array(z.string()),
  warnings,
});

export function addFleet(app: App, core: Core, fleet: Fleet): void {
  const schema = { ...described("List the fleet's open signals", rollup), querystring };
  app.get("/fleet", { schema }, async ({ query, bearer }) => {
    const { sort, offset, limit = Number.POSITIVE_INFINITY } = query;
    const filter = await filterOf(query, askerOf(core, bearer));
    if (filter.assignee)
      throw new Refusal(400, "Members keep their own assignees, so the fleet has no assignee: filter.");
    await core.catchUpBriefly();
    const all = await fleet.rollup(query.force, filter);
    const listing = fleetListing(all, await fleetPage(all, { filter, sort, offset, limit }));
    return { ...listing, warnings: [...listing.warnings, ...core.problems()] };
  });
}
