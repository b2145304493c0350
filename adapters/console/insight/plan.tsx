import type { PlanData } from "../../../commands/insight/data.ts";
import { number, plural } from "../../../src/text/words.ts";
import { toSignals } from "../shell/route.ts";
import { Button } from "../ui/button.tsx";
import { Facts } from "../ui/facts.tsx";
import { Link } from "../ui/link.tsx";
import { Payload } from "../ui/marks.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { Answered, Empty } from "../ui/states.tsx";
import { IssueLinks, showIssue } from "./issue.tsx";
import { isFirstPage, Pager, usePage } from "./pager.tsx";
import { SignalLinks, signalIds, themeLink } from "./signal-links.tsx";
import { ThemeMeta, TrendPlot } from "./theme-marks.tsx";

export function PlanPage() {
  const asked = usePage<PlanData>("plan");
  const plan = asked.value;
  const tally =
    plan && `${plural(plan.drafts.length, "issue")} worth filing · ${number(plan.below_count)} below the line`;
  return (
    <>
      <PageHead title="Plan" tally={tally} asked={asked} />
      <Answered asked={asked}>
        {({ drafts, below, below_count, can_create }) => (
          <div class="sheet">
            {drafts.length === 0 && (
              <Empty icon="flag" title="Nothing is worth filing">
                <p>A theme gets a draft here once it is major or recurs.</p>
              </Empty>
            )}
            {isFirstPage() && drafts[0]?.repo === "" && (
              <p class="muted">
                Set the issue repository in <Link to={{ view: "settings" }}>Settings</Link> to file these with a link.
              </p>
            )}
            {(isFirstPage() ? drafts : []).map(({ theme, ...draft }, at) => (
              <article key={theme.id} class={`card is-${theme.severity}`}>
                <div class="card-head">
                  <span class="rank">{at + 1}</span>
                  <div>
                    <h2>{draft.title}</h2>
                    <ThemeMeta theme={theme} />
                  </div>
                  <TrendPlot theme={theme} />
                </div>
                <Facts
                  facts={{
                    Symptom: draft.symptom,
                    Frequency: draft.frequency,
                    Where: draft.where,
                    Remedy: draft.remedies.join("\n"),
                    "Next step": draft.next_step,
                  }}
                />
                {draft.payload && <Payload text={draft.payload} />}
                <div class="buttons">
                  {can_create && (
                    <Button
                      label="Create issue…"
                      look="primary"
                      onClick={() => showIssue(theme.id, asked.reload, theme.signals)}
                    />
                  )}
                  <IssueLinks issue={draft} filed={theme.issue_url} />
                  <Link class="button is-quiet" to={toSignals(signalIds(theme))}>
                    Open in the backlog
                  </Link>
                </div>
              </article>
            ))}
            {Array.from(
              Map.groupBy(below, ({ why }) => why),
              ([why, some]) => (
                <section key={why} class="card">
                  <h2>
                    Below the line: {why}{" "}
                    <span class="muted">
                      {number(some.length)}
                      {below_count > below.length && " on this page"}
                    </span>
                  </h2>
                  <SignalLinks signals={some.map(({ theme }) => themeLink(theme))} />
                </section>
              ),
            )}
            <Pager total={below_count} />
          </div>
        )}
      </Answered>
    </>
  );
}
