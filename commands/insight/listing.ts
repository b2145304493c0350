import { type Filter, filterSignals, narrowed } from "../../src/backlog/filter.ts";
import type { Signal } from "../../src/backlog/signal.ts";
import { MOST_SIGNALS, type ThemeItem, themeItem } from "../../src/insight/theme-item.ts";
import type { Theme } from "../../src/themes/theme.ts";
import type { Context } from "../command.ts";

/** The API always gives pages. Only on the command line does `--json` print everything. */
export const getsAll = ({ json, limit, caller }: Context): boolean =>
  Boolean(json) && !limit && caller.platform === "terminal";

/** A page lists no more signals than this, however many themes it has. */
const MOST_ON_A_PAGE = 5000;

/** `onPage` is how many themes are given with it. */
export function itemFor(theme: Theme, context: Context, onPage = 1, signals?: readonly Signal[]): ThemeItem {
  const most = context.caller.platform === "terminal" ? Infinity : Math.min(MOST_SIGNALS, MOST_ON_A_PAGE / onPage);
  return themeItem(context.view, theme, context.now, signals, most);
}

/** The themes of the signals that pass, counting only those. Search words find whole themes, by any one signal. */
export async function themesPassing(
  { words, ...filter }: Filter,
  { core: { themes }, view }: Context,
): Promise<Theme[]> {
  const passing = Object.values(filter).some(Boolean) ? await filterSignals(view, filter) : undefined;
  const chosen = passing?.filter(({ subject }) => !subject.muted || filter.is === "muted" || filter.is === "any");
  const found = chosen ? await themes.all(narrowed(view, filter), chosen) : await themes.open(view);
  if (!words) return found;
  const withWords = new Set((await filterSignals(view, { ...filter, words })).map(({ subject }) => subject));
  return found.filter(({ all }) => all.some(({ subject }) => withWords.has(subject)));
}
