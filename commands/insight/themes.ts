import { filterSignals } from "../../src/backlog/filter.ts";
import { isOpen, select } from "../../src/backlog/triage.ts";
import type { View } from "../../src/backlog/view.ts";
import { current, mapPaced } from "../../src/insight/scan.ts";
import type { Theme } from "../../src/insight/theme.ts";
import { themeItem } from "../../src/insight/theme-item.ts";
import { findThemes } from "../../src/insight/themes.ts";
import { actions, heading, note, type Reply, reply, rows } from "../../src/reply.ts";
import { plural } from "../../src/text/words.ts";
import type { Context } from "../command.ts";
import { previewReply } from "../outcome.ts";
import { resolveSelection } from "../resolve.ts";
import { PAGE_SIZE, pager, quoted, signalRow } from "../rows.ts";
import type { ThemesData } from "./data.ts";
import { themeRow, themeWith, wholeId } from "./theme-rows.ts";

export type ThemesArgs = { id?: string; search?: string; page: number } | { resolve: string; reason: string };

export function runThemes(args: ThemesArgs, context: Context): Promise<Reply> {
  if ("resolve" in args) return resolveTheme(args.resolve, args.reason, context);
  return args.id ? showTheme(args.id, args.page, context) : listThemes(args.search ?? "", args.page, context);
}

/** Whole themes, of which any one signal has all the words. */
async function themesWith(words: string, view: View): Promise<Theme[]> {
  const themes = await findThemes(view);
  if (words === "") return themes;
  const found = new Set((await filterSignals(view, { words })).map(({ subject }) => subject));
  return themes.filter(({ signals }) => signals.some(({ subject }) => found.has(subject)));
}

async function listThemes(words: string, page: number, { view, now, limit, json, prefix }: Context): Promise<Reply> {
  const themes = await themesWith(words, view);
  const matching = words && ` with ${quoted(words)}`;
  const none = words ? `No themes${matching}` : "No open friction";
  const size = limit ?? PAGE_SIZE;
  const shown = themes.slice((page - 1) * size, page * size);
  const signals = themes.reduce((sum, theme) => sum + theme.signals.length, 0);
  const items = await mapPaced(json && !limit && page === 1 ? themes : shown, (theme) => themeItem(theme, now));
  return reply(
    "done",
    [
      heading(signals > 0 ? `${plural(themes.length, "theme")}${matching} in ${plural(signals, "open signal")}` : none),
      rows(shown.map((theme) => themeRow(theme, now, { label: "Show", command: `themes ${wholeId(theme)}` }))),
      shown[0] && note(`${prefix} themes ${shown[0].id} shows a theme's signals.`),
      ...pager(words ? `themes search:${words}` : "themes", page, themes.length, size),
    ],
    { themes: items, total: themes.length } satisfies ThemesData,
  );
}

async function showTheme(id: string, page: number, context: Context): Promise<Reply> {
  const { now, mayTriage } = context;
  const theme = await themeWith(id, context);
  const size = context.limit ?? PAGE_SIZE;
  const named = wholeId(theme);
  return reply(
    "done",
    [
      rows([themeRow(theme, now)]),
      heading("Its signals"),
      rows(theme.signals.slice((page - 1) * size, page * size).map((signal) => signalRow(signal, context))),
      ...pager(`themes ${named}`, page, theme.signals.length, size),
      actions(...(mayTriage ? [{ label: "Resolve theme", command: `themes resolve ${named}` }] : []), {
        label: "File issue",
        command: `file ${named}`,
      }),
    ],
    { themes: [themeItem(theme, now)], total: 1 } satisfies ThemesData,
  );
}

async function resolveTheme(id: string, reason: string, context: Context): Promise<Reply> {
  if (context.previewed) return resolveSelection(context.previewed, reason, context);
  const theme = await themeWith(id, context);
  const ids = theme.signals.map(({ subject }) => subject.id);
  const signals = current(context.view, ids).filter(({ open }) => open);
  const selection = select(context.view, signals, isOpen);
  if (context.confirmed) return resolveSelection(selection, reason, context);
  const command = `themes resolve ${wholeId(theme)}${reason && ` reason:${reason}`}`;
  return previewReply(
    { verb: "Resolve", signals, why: "a theme is a guess at one cause", command, selection },
    context,
  );
}
