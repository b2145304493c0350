import type { Signal } from "../src/backlog/signal.ts";
import type { CommandAction, Row } from "../src/reply.ts";
import { clip } from "../src/text/clip.ts";
import { ago } from "../src/text/time.ts";
import { number, plural, someOf } from "../src/text/words.ts";
import { type Trend, trendOf } from "../src/themes/rates.ts";
import type { Theme } from "../src/themes/theme.ts";

const showTrend = ({ direction, recent, before }: Trend): string =>
  direction === "rising" || direction === "falling"
    ? `${direction} from ${number(before)} to ${number(recent)} a week`
    : direction;

export const detailsAction = ({ wholeId }: Theme): CommandAction => ({ label: "Details", command: `show ${wholeId}` });

export function themeRow(theme: Theme, now: number, action?: CommandAction): Row {
  const { id, severity, count, label, size, owners, open, resolution } = theme;
  const agents = theme.agents.map(({ name }) => clip(name, 40));
  const notes = [
    plural(size, "signal"),
    someOf(agents, 3),
    owners.length > 0 && `owner ${owners.join(", ")}`,
    open && (theme.regressed ? "regressed" : showTrend(trendOf(theme, now))),
    ago(theme.lastSeen, now),
    !open && `resolved${resolution ? ` ${ago(resolution.time, now)}` : ""}`,
    theme.issueUrl !== "" && "filed",
  ];
  return { id, severity, count, title: label, notes: notes.filter((note) => note !== false), action };
}

/** Those that its figures count, and then the muted and resolved ones. */
export const everySignal = ({ signals, all }: Theme): Signal[] => [...new Set([...signals, ...all])];
