import { useEffect, useState } from "preact/hooks";
import type { FileData } from "../../../commands/insight/data.ts";
import type { ShowData } from "../../../commands/show.ts";
import { number } from "../../../src/text/words.ts";
import { answered, askFor } from "../answers/dialog.tsx";
import { answerFacts } from "../answers/facts.tsx";
import { command } from "../api/client.ts";
import { useAnswer, useData } from "../api/use-answer.ts";
import { IssueLinks } from "../insight/issue.tsx";
import { ThemeButtons, themeFacts } from "../insight/signal-theme.tsx";
import { undone } from "../shell/notices.tsx";
import { useStore } from "../store.ts";
import { Button } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy.tsx";
import { Facts } from "../ui/facts.tsx";
import { exactTime } from "../ui/marks.tsx";
import { ask, assigning, resolving } from "./ask.tsx";
import { cutNotice, prettyJson } from "./detail-text.ts";
import type { Signal } from "./listing.ts";
import { placeFacts } from "./places.tsx";
import { only, type Triage } from "./triage.ts";

/** How often to ask whether a reply has been delivered. */
const WAITING_MS = 2000;

export const agentCounts = (agents: Signal["agents"]): string =>
  agents.map(({ name, count }) => (count > 1 ? `${name} ×${number(count)}` : name)).join(", ");

export function Detail({ signal, triage }: { signal: Signal; triage: Triage | undefined }) {
  // A new entry must not swap the text while it is being read.
  const [detail, setDetail] = useState(signal.detail);
  const json = prettyJson(detail);
  const cut = cutNotice(detail, signal.source);
  // A fleet member's signal is not ours to ask about.
  const { value: shown, reload } = useAnswer(
    [
      signal.id,
      signal.count,
      signal.resolved_at,
      signal.muted,
      signal.assignee,
      useStore(answered),
      useStore(undone),
    ].join(),
    async () => (triage ? (await command<ShowData | undefined>(`show id:${signal.id}`)).data : undefined),
  );
  const isWaiting = (shown?.replies?.at(-1)?.status ?? "delivered") !== "delivered";
  useEffect(() => {
    const timer = isWaiting ? setInterval(reload, WAITING_MS) : undefined;
    return () => clearInterval(timer);
  }, [isWaiting]);
  const timeline = shown?.timeline ?? [];
  const isToldAbove = timeline.length < 2 && timeline.every(({ type }) => type === "resolve");
  const { resolved_at, resolved_by, resolved_reason } = signal;
  return (
    <div class="detail">
      <div class="payload">
        <div class="payload-head">
          <span>{json ? "Detail · JSON" : "Detail"}</span>
          {detail !== signal.detail && (
            <Button label="Show newer detail" look="quiet" onClick={() => setDetail(signal.detail)} />
          )}
          {detail && <CopyButton text={json ?? detail} look="quiet" />}
        </div>
        {detail ? <pre>{json ?? detail}</pre> : <p class="muted">No detail was recorded.</p>}
        {cut && <p class="cut">{cut}</p>}
      </div>
      <Facts
        facts={{
          Id: signal.id,
          ...themeFacts(signal.theme),
          "First seen": signal.count > 1 && exactTime(signal.first_seen),
          "Last seen": exactTime(signal.last_seen),
          Agents: agentCounts(signal.agents),
          ...placeFacts(shown?.places),
          Assignee: signal.assignee,
          Owner: signal.owners.join(", "),
          "Better tool": signal.suggest,
          Resolved: resolved_at && exactTime(resolved_at),
          [signal.regressed ? "Once resolved by" : "By"]: resolved_by,
          Reason: resolved_reason,
          ...answerFacts(shown),
          Timeline: !isToldAbove && (
            <ol class="timeline">
              {timeline.map(({ at, what, by, reason }, index) => (
                <li key={index}>
                  {`${what}${by && ` by ${by}`}${reason && `: ${reason}`} `}
                  <span class="muted">{at && exactTime(at)}</span>
                </li>
              ))}
            </ol>
          ),
        }}
      />
      {triage && <DetailActions signal={signal} triage={triage} />}
    </div>
  );
}

function DetailActions({ signal, triage }: { signal: Signal; triage: Triage }) {
  // Drafted ahead, because a browser follows a link or copies only during the click itself.
  const { value: issue } = useData<FileData>(`file ${signal.id} copy`);
  const [chosen, isOpen] = [only(signal), !signal.resolved_at];
  return (
    <div class="buttons">
      {isOpen && (
        <Button label="Resolve with a reason…" icon="check" onClick={() => ask(resolving(triage, chosen), chosen)} />
      )}
      {isOpen && <Button label="Reply…" icon="reply" onClick={() => askFor("reply", signal.id)} />}
      <Button label="Hint…" icon="bulb" onClick={() => askFor("hint", signal.id)} />
      {isOpen && !signal.muted && <Button label="Mute 24h" icon="mute" onClick={() => triage.mute(chosen, "24h")} />}
      {signal.muted && <Button label="Unmute" icon="mute" onClick={() => triage.unmute(chosen)} />}
      {isOpen && !signal.assignee && (
        <Button label="I'm on it" icon="person" onClick={() => triage.assign(chosen, "me")} />
      )}
      {isOpen && <Button label="Assign…" look="quiet" onClick={() => ask(assigning(triage), chosen)} />}
      {signal.assignee && <Button label="Unassign" look="quiet" onClick={() => triage.assign(chosen, "")} />}
      {issue?.can_create && !signal.issue_url && (
        <Button label="Create issue…" icon="flag" onClick={() => triage.file(signal)} />
      )}
      {issue && <IssueLinks issue={issue} filed={signal.issue_url} />}
      {issue && !issue.can_create && <Button label="Preview issue" look="quiet" onClick={() => triage.file(signal)} />}
      <ThemeButtons signal={signal} />
    </div>
  );
}
