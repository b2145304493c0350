import type { Signal } from "../backlog/signal.ts";
import { View } from "../backlog/view.ts";
import type { Core } from "../core.ts";
import { clip } from "../text/clip.ts";
import { Theme } from "../themes/theme.ts";
import type { ThemeNote } from "./record.ts";
import { type Destination, router, TERMINAL, traitsOf } from "./routing.ts";

const QUOTE_LIMIT = 200;

/** What an alert says of a signal's theme, from what has been grouped so far. */
export function themeNote(core: Core, id: string, to: Pick<Destination, "id">): ThemeNote | undefined {
  const signal = core.backlog.signals.withFullId(id);
  const theme = signal && core.themes.of(new View(core.backlog), signal.subject);
  if (!signal || !theme) return undefined;
  // Routes keep one team's words out of another's channel, so only the signals that would go there are quoted.
  const route = router(core.settings);
  const isRouted = core.settings.alerts.routes.length > 0 && to.id !== TERMINAL.id;
  const goesThere = (one: Signal) => one === signal || route(traitsOf(one.newest)).some((other) => other.id === to.id);
  const quotable = isRouted ? theme.all.filter(goesThere) : theme.all;
  const { label } = quotable.length === theme.all.length ? theme : new Theme(theme, quotable);
  const note = { id: theme.id, label, reports: theme.reports, isAlone: theme.all.length === 1 && theme.title === "" };
  const { resolution } = theme;
  if (!resolution || !theme.isBack(signal)) return note;
  const resolved = quotable.find((one) => one.resolution?.at === resolution.at);
  const of = theme.title || (resolved?.subject.summary ?? label);
  const reason = resolved ? resolution.reason : "";
  return { ...note, back: { of: clip(of, QUOTE_LIMIT), resolution: { ...resolution, reason } } };
}
