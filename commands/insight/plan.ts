import { narrowed } from "../../src/backlog/filter.ts";
import { firstOf } from "../../src/backlog/rank.ts";
import { type Draft, draftIssue } from "../../src/insight/draft.ts";
import { configuredRepos } from "../../src/insight/issue-address.ts";
import { type Plan, planFor, REASONS, type Reason } from "../../src/insight/plan.ts";
import { mapPaced } from "../../src/pace.ts";
import { type Block, code, heading, note, type Reply, reply, rows } from "../../src/reply.ts";
import { plural } from "../../src/text/words.ts";
import { costliestFirst, type Theme } from "../../src/themes/theme.ts";
import type { Context } from "../command.ts";
import { parseFilter } from "../filters.ts";
import { allClear, andMore, JSON_PAGE_SIZE, skippedWarning } from "../rows.ts";
import { themeRow } from "../theme-rows.ts";
import type { PlanData } from "./data.ts";
import { isInChat, issueData, trackerFor } from "./file.ts";
import { getsAll, itemFor, themesPassing } from "./listing.ts";

const MOST_BELOW = 3;

type Drafts = { theme: Theme; draft: Draft }[];

/** A chat message has no room for the drafts' text, so there it is behind each row's button. */
function draftBlocks(drafts: Drafts, context: Context): Block[] {
  const ranked = drafts.map(({ theme }) =>
    themeRow(theme, context.now, { label: "File issue", command: `file ${theme.wholeId}` }),
  );
  if (isInChat(context)) return [rows(ranked)];
  return drafts.flatMap(({ draft }, at) => [rows(ranked.slice(at, at + 1)), code(draft.body)]);
}

function belowBlocks({ below }: Plan, context: Context): (Block | false)[] {
  const most = isInChat(context) ? 1 : (context.limit ?? MOST_BELOW);
  return (Object.keys(REASONS) as Reason[]).flatMap((reason) => {
    const themes = below[reason];
    if (themes.length === 0) return [];
    return [
      heading(`Below the line: ${REASONS[reason]} (${plural(themes.length, "theme")})`),
      rows(firstOf(themes, most, costliestFirst).map((theme) => ({ ...themeRow(theme, context.now), notes: [] }))),
      !isInChat(context) && andMore(themes.length - most),
    ];
  });
}

async function dataOf(
  drafts: Drafts,
  { reasonAgainst, ...plan }: Plan,
  page: number,
  context: Context,
): Promise<PlanData> {
  const below = Object.values(plan.below).flat();
  const size = context.limit ?? (getsAll(context) && page === 1 ? below.length : JSON_PAGE_SIZE);
  return {
    drafts: drafts.map(({ theme, draft }) => ({ ...issueData(theme, draft, context), theme: itemFor(theme, context) })),
    below: await mapPaced(firstOf(below, page * size, costliestFirst).slice((page - 1) * size), (theme) => ({
      theme: itemFor(theme, context, size),
      reason: reasonAgainst(theme),
      why: REASONS[reasonAgainst(theme)],
    })),
    below_count: below.length,
    can_create: trackerFor(context) !== undefined && configuredRepos(context.core.settings).length > 0,
  };
}

export async function runPlan(filters: string, context: Context): Promise<Reply> {
  const { filter, page } = await parseFilter(filters, context);
  const plan = planFor(await themesPassing(filter, context), context.now);
  const view = narrowed(context.view, filter);
  const drafts = await Promise.all(
    plan.worthFiling.map(async (theme) => ({ theme, draft: await draftIssue(view, theme) })),
  );
  const [first] = drafts;
  return reply(
    "done",
    [
      first ? heading(`${plural(drafts.length, "issue")} worth filing`) : allClear("Nothing is worth filing", context),
      ...draftBlocks(drafts, context),
      ...belowBlocks(plan, context),
      first && note(`Nothing was filed. ${context.prefix} file ${first.theme.id} takes up the first draft.`),
      skippedWarning(context),
    ],
    context.json ? await dataOf(drafts, plan, page, context) : undefined,
  );
}
