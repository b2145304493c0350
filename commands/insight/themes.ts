import { filterSignals, narrowed } from "../../src/backlog/filter.ts";
import { firstOf } from "../../src/backlog/rank.ts";
import { mapPaced } from "../../src/pace.ts";
import { heading, note, type Reply, reply, rows } from "../../src/reply.ts";
import { plural } from "../../src/text/words.ts";
import { nearestThemes } from "../../src/themes/nearest.ts";
import { costliestFirst, type Theme } from "../../src/themes/theme.ts";
import type { Context } from "../command.ts";
import { parseFilter } from "../filters.ts";
import { resolve } from "../resolve.ts";
import { allClear, JSON_PAGE_SIZE, PAGE_SIZE, pager, quoted, skippedWarning } from "../rows.ts";
import { showTheme } from "../show-theme.ts";
import { themeWithId } from "../target.ts";
import { detailsAction, everySignal, themeRow } from "../theme-rows.ts";
import type { ThemesData } from "./data.ts";
import { getsAll, itemFor, themesPassing } from "./listing.ts";

/** `filters` are those of `list` as typed, without `page:`. */
type Listing = { filters: string; search?: string; like?: string; page: number | undefined };
export type ThemesArgs = Listing | { id: string; page: number } | { resolve: string };

const ORDERS = {
  severe: costliestFirst,
  frequent: (a: Theme, b: Theme) => b.count - a.count || costliestFirst(a, b),
  recent: (a: Theme, b: Theme) => b.lastSeen - a.lastSeen || costliestFirst(a, b),
};

export async function runThemes(args: ThemesArgs, context: Context): Promise<Reply> {
  await context.core.themes.ready();
  if ("resolve" in args) return resolve.run(args.resolve, context);
  if ("filters" in args)
    return args.like === undefined ? listThemes(args, context) : listNearest(args, args.like, context);
  const theme = themeWithId(context, args.id);
  const data: ThemesData = { themes: [itemFor(theme, context)], total: 1 };
  return { ...(await showTheme(theme, args.page, context)), data };
}

async function listThemes({ filters, search = "", page: asked }: Listing, context: Context): Promise<Reply> {
  const { now, limit, json, prefix } = context;
  const { filter, sort = "severe" } = await parseFilter(filters, context);
  const themes = await themesPassing({ ...filter, words: search }, context);
  const page = asked ?? 1;
  const onCommandLine = Math.max(PAGE_SIZE, asked === undefined ? themes.length : 0);
  const size = limit ?? (getsAll(context) ? onCommandLine : json ? JSON_PAGE_SIZE : PAGE_SIZE);
  const shown = firstOf(themes, page * size, ORDERS[sort]).slice((page - 1) * size);
  const matching = search && ` with ${quoted(search)}`;
  const signals = themes.reduce((sum, theme) => sum + theme.size, 0);
  const state = filter.is === "any" ? "" : `${filter.is ?? "open"} `;
  const none = search || filters ? `No themes${matching || " pass those filters"}` : "No open friction";
  return reply(
    "done",
    [
      signals > 0
        ? heading(`${plural(themes.length, "theme")}${matching} in ${plural(signals, `${state}signal`)}`)
        : allClear(none, context),
      rows(shown.map((theme) => themeRow(theme, now, detailsAction(theme)))),
      shown[0] && note(`${prefix} show ${shown[0].id} shows a theme's signals.`),
      ...pager(["themes", filters, search && `search:${search}`].filter(Boolean).join(" "), page, themes.length, size),
      skippedWarning(context),
    ],
    {
      themes: await mapPaced(shown, (theme) => itemFor(theme, context, shown.length)),
      total: themes.length,
      signal_count: signals,
    } satisfies ThemesData,
  );
}

async function listNearest({ filters }: Listing, text: string, context: Context): Promise<Reply> {
  const { core, view, now, limit = PAGE_SIZE } = context;
  const { filter } = await parseFilter(filters, context);
  const passing = filters ? await filterSignals(view, { ...filter, is: filter.is ?? "any" }) : undefined;
  const wanted = passing && new Set(passing.map(({ subject }) => subject));
  const near = await nearestThemes(core.themes, narrowed(view, filter), text, {
    most: limit,
    isWanted: wanted && ((subject) => wanted.has(subject)),
  });
  const themes = near.map(({ theme, signal, score }) => ({
    ...itemFor(theme, context, near.length, [...new Set([signal, ...everySignal(theme)])]),
    score: Math.round(100 * score) / 100,
  }));
  return reply(
    "done",
    [
      near.length > 0 ? heading(`Themes like ${quoted(text)}`) : allClear(`No theme is like ${quoted(text)}`, context),
      rows(near.map(({ theme }) => themeRow(theme, now, detailsAction(theme)))),
    ],
    { themes, total: themes.length } satisfies ThemesData,
  );
}
