import { plural } from "../../../src/text/words.ts";
import { ThemeLink } from "../insight/signal-theme.tsx";
import { Button } from "../ui/button.tsx";
import type { Cursor } from "../ui/cursor.ts";
import { Age, Badge, Count, exactTime, KindBadge, Plot, SeverityBadge } from "../ui/marks.tsx";
import { agentCounts, Detail } from "./detail.tsx";
import type { Signal } from "./listing.ts";
import type { Selection } from "./selection.ts";
import { only, type Triage } from "./triage.ts";

interface Props {
  signal: Signal;
  cursor: Cursor<Signal>;
  selection: Selection;
  /** Absent where the list is read-only. */
  triage: Triage | undefined;
}

export function Row({ signal, cursor, selection, triage }: Props) {
  const { id, summary, count, agents, plot } = signal;
  const [isExpanded, isResolved] = [cursor.isExpanded(id), signal.resolved_at !== ""];
  const marks = [`is-${signal.severity}`, isResolved && "is-resolved", selection.has(id) && "is-selected"];
  return (
    <>
      <div class={["row", ...marks.filter(Boolean)].join(" ")}>
        {triage && (
          <input
            type="checkbox"
            aria-label={`Select ${summary}`}
            checked={selection.has(id)}
            onClick={({ shiftKey }) => selection.toggle(id, shiftKey)}
          />
        )}
        <button type="button" class="summary" aria-expanded={isExpanded} onClick={() => cursor.toggle(id)}>
          <span>{summary}</span>
        </button>
        <div class="meta">
          {isResolved && <Badge text="resolved" tone="good" />}
          {signal.regressed && <Badge text="regressed" tone="warn" />}
          <SeverityBadge severity={signal.severity} />
          <KindBadge kind={signal.kind} />
          <Badge text={signal.source} />
          <Badge text={signal.tool} tone="code" />
          {signal.muted && <Badge text="muted" tone="warn" />}
          {signal.dropped === signal.count && <Badge text="no longer in its ledger" tone="warn" />}
          {signal.issue_url && <Badge text="filed" tone="good" />}
          {signal.assignee && <Badge text={`@${signal.assignee}`} tone="accent" />}
          <span class="note" title={agentCounts(agents)}>
            {agents.length === 1 ? agents[0]?.name : plural(agents.length, "agent")}
            {signal.owners.length > 0 && ` · owner ${signal.owners.join(", ")}`}
          </span>
          {signal.theme && <ThemeLink theme={signal.theme} />}
        </div>
        {plot && (
          <Plot
            counts={plot.counts}
            label={`${plural(count, "occurrence")} from ${exactTime(plot.from)} to ${exactTime(plot.to)}`}
          />
        )}
        <Count count={count} />
        <Age first={signal.first_seen} last={signal.last_seen} />
        {triage && (
          <Button
            label={isResolved ? "Reopen" : "Resolve"}
            icon={isResolved ? "reopen" : "check"}
            look="quiet"
            onClick={() => triage[isResolved ? "reopen" : "resolve"](only(signal))}
          />
        )}
      </div>
      {isExpanded && <Detail signal={signal} triage={triage} />}
    </>
  );
}
