import { withPlaces } from "../../src/insight/draft-places.ts";
import { type Plan, planFor, REASONS, type Reason } from "../../src/insight/plan.ts";
import { mapPaced } from "../../src/insight/scan.ts";
import { themeItem } from "../../src/insight/theme-item.ts";
import { findThemes } from "../../src/insight/themes.ts";
import { type Block, code, heading, note, type Reply, reply, rows } from "../../src/reply.ts";
import { plural } from "../../src/text/words.ts";
import type { Context } from "../command.ts";
import { andMore } from "../rows.ts";
import type { PlanData } from "./data.ts";
import { isInChat, issueData, trackerFor } from "./file.ts";
import { themeRow, wholeId } from "./theme-rows.ts";

const MOST_BELOW = 3;

/** A chat message has no room for the drafts' text, so there it is behind each row's button. */
function draftBlocks({ drafts }: Plan, context: Context): Block[] {
  const ranked = drafts.map(({ theme }) =>
    themeRow(theme, context.now, { label: "File issue", command: `file ${wholeId(theme)}` }),
  );
  if (isInChat(context)) return [rows(ranked)];
  return drafts.flatMap(({ draft }, at) => [rows(ranked.slice(at, at + 1)), code(draft.body)]);
}

function belowBlocks({ below }: Plan, context: Context): (Block | false)[] {
  const most = isInChat(context) ? 1 : (context.limit ?? MOST_BELOW);
  return (Object.keys(REASONS) as Reason[]).reverse().flatMap((reason) => {
    const themes = below.filter((one) => one.reason === reason).map(({ theme }) => theme);
    if (themes.length === 0) return [];
    return [
      heading(`Below the line: ${REASONS[reason]} (${plural(themes.length, "theme")})`),
      rows(themes.slice(0, most).map((theme) => ({ ...themeRow(theme, context.now), notes: [] }))),
      !isInChat(context) && andMore(themes.length - most),
    ];
  });
}

async function dataOf({ drafts, below }: Plan, context: Context): Promise<PlanData> {
  const { now } = context;
  const { friction, agents } = context.core.settings;
  return {
    drafts: await mapPaced(drafts, ({ theme, draft }) => ({
      ...issueData(theme, draft, context),
      theme: themeItem(theme, now),
    })),
    below: await mapPaced(below, ({ theme, reason }) => ({
      theme: themeItem(theme, now),
      reason,
      why: REASONS[reason],
    })),
    can_create:
      trackerFor(context) !== undefined && [friction, ...Object.values(agents)].some(({ issue_repo }) => issue_repo),
  };
}

export async function runPlan(context: Context): Promise<Reply> {
  const plan = planFor(await findThemes(context.view), context.now);
  for (const one of plan.drafts) one.draft = await withPlaces(one.draft, one.theme, context.view);
  const [first] = plan.drafts;
  return reply(
    "done",
    [
      heading(first ? `${plural(plan.drafts.length, "issue")} worth filing` : "Nothing is worth filing"),
      ...draftBlocks(plan, context),
      ...belowBlocks(plan, context),
      first && note(`Nothing was filed. ${context.prefix} file ${first.theme.id} takes up the first draft.`),
    ],
    context.json ? await dataOf(plan, context) : undefined,
  );
}
