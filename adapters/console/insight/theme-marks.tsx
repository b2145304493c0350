import type { ThemeItem } from "../../../commands/insight/data.ts";
import { number, plural, someOf } from "../../../src/text/words.ts";
import { Badge, KindBadge, Plot, SeverityBadge } from "../ui/marks.tsx";

const TONES = { new: "accent", rising: "warn", falling: "good", steady: undefined, quiet: undefined } as const;

export function ThemeMeta({ theme }: { theme: ThemeItem }) {
  const { signal_count, agents, owners, trend } = theme;
  const notes = [
    plural(signal_count, "signal"),
    someOf(
      agents.map(({ name }) => name),
      2,
    ),
    owners.length > 0 && `owner ${owners.join(", ")}`,
  ];
  return (
    <div class="meta">
      {!theme.open && <Badge text="resolved" tone="good" />}
      {theme.regressed && <Badge text="regressed" tone="warn" />}
      <SeverityBadge severity={theme.severity} />
      <KindBadge kind={theme.kind} />
      <Badge text={trend.direction} tone={TONES[trend.direction]} />
      {theme.issue_url && <Badge text="filed" tone="good" />}
      <span class="note">{notes.filter(Boolean).join(" · ")}</span>
    </div>
  );
}

export const TrendPlot = ({ theme: { trend } }: { theme: ThemeItem }) => (
  <Plot
    counts={trend.daily}
    label={`${number(trend.recent)} in the last 7 days, ${number(trend.before)} in the 7 before`}
  />
);
