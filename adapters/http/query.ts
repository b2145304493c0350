import { z } from "zod";
import { TEXT_LIMIT } from "../../commands/dispatch.ts";
import { type Asker, readFilters } from "../../commands/filters.ts";
import { type Filter, STATES } from "../../src/backlog/filter.ts";
import { MARK_NAMES, NARROWINGS, type Narrowings, TESTS } from "../../src/backlog/filter-table.ts";
import { SORTS, type Sort } from "../../src/backlog/rank.ts";
import type { Core } from "../../src/core.ts";
import type { App } from "./app.ts";
import type { Bearer } from "./auth.ts";

/** Takes what protoAgent takes for a boolean. */
export const flag = z.stringbool({
  truthy: ["true", "1", "yes", "on", "t", "y"],
  falsy: ["false", "0", "no", "off", "f", "n"],
});

export const whole = z.coerce.number().int();
export const sort = z.enum(Object.keys(SORTS) as Sort[]);
export const offset = whole.min(0).default(0);

type Texts<Names> = Record<keyof Names, z.ZodOptional<z.ZodString>>;

export const narrowings = Object.fromEntries(
  Object.entries(NARROWINGS).map(([name, { about }]) => [name, z.string().optional().describe(about)]),
) as Texts<Narrowings>;

const tests = Object.fromEntries(
  Object.entries(TESTS).map(([name, { takes, about = "" }]) => [
    name,
    typeof takes === "string" ? z.string().optional().describe(about) : z.enum(takes as readonly string[]).optional(),
  ]),
) as Texts<typeof TESTS>;

/** The filters that the list and the fleet share. */
export const filters = z.object({
  ...tests,
  ...narrowings,
  q: z
    .string()
    .max(TEXT_LIMIT)
    .optional()
    .describe("Words or quoted phrases in the summary, tool or latest detail; or an id"),
});

export const is = z
  .string()
  .optional()
  .describe(
    `One of ${STATES.join(", ")}, which overrides resolved; and any of ${MARK_NAMES.join(", ")}, with commas between`,
  );

export async function filterOf(
  query: z.output<typeof filters> & { is?: string; resolved?: boolean; ids?: string[] },
  asker: Asker,
): Promise<Filter> {
  return { is: query.resolved ? "any" : "open", ...(await readFilters(query, asker)), words: query.q, ids: query.ids };
}

export const askerOf = (core: Core, { caller }: Bearer): Asker => ({ core, caller, now: core.clock() });

/** `?kind=` means no filter, as it does to protoAgent. */
export function dropEmptyParameters(app: App): void {
  app.addHook("preValidation", (request, _reply, done) => {
    request.query = Object.fromEntries(Object.entries(request.query ?? {}).filter(([, value]) => value !== ""));
    done();
  });
}
