import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { number, plural } from "../../../src/text/words.ts";
import { followEvents } from "../api/events.ts";
import { regrouped } from "../insight/regroup.tsx";
import { useActions } from "../shell/actions.ts";
import { change, route as routeStore } from "../shell/route.ts";
import { useStore } from "../store.ts";
import { Button } from "../ui/button.tsx";
import { Segments } from "../ui/choice.tsx";
import { useCursor } from "../ui/cursor.ts";
import { LongList } from "../ui/long-list.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { useLanding } from "../ui/search.tsx";
import { Answered, Problem, Problems } from "../ui/states.tsx";
import { Feed, rowsOf, type Shown } from "./feed.ts";
import { Filters } from "./filters.tsx";
import { isFleet } from "./listing.ts";
import { Nothing } from "./nothing.tsx";
import { Row } from "./row.tsx";
import { useSelection } from "./selection.ts";
import { triageOf } from "./triage.ts";
import { TriageBar } from "./triage-bar.tsx";

const SCOPES = [
  ["", "This server"],
  ["fleet", "Fleet"],
] as const;

function useLiveFeed() {
  const feed = useMemo(() => new Feed({ isLoading: true }), []);
  const [link, setLink] = useState<"Connecting" | "Live" | "Reconnecting">("Connecting");
  useLayoutEffect(
    () =>
      followEvents({
        onOpen() {
          setLink("Live");
          feed.touchAll();
        },
        onLost: () => setLink("Reconnecting"),
        onSignal: (id) => feed.touch([id]),
        onUpdate: (ids) => feed.touchRows(ids),
      }),
    [],
  );
  useLayoutEffect(() => {
    const catchUp = () => feed.touchAll();
    regrouped.listeners.add(catchUp);
    return () => void regrouped.listeners.delete(catchUp);
  }, []);
  return { feed, link };
}

function reach({ members = [], unreachable = [] }: Shown): string {
  const reached = `${number(members.length)} of ${plural(members.length + unreachable.length, "member")} reached`;
  return `Read-only · ${reached}${unreachable.length > 0 ? ` · unreachable: ${unreachable.join(", ")}` : ""}`;
}

export function BacklogPage() {
  const route = useStore(routeStore);
  const { feed, link } = useLiveFeed();
  const { shown, error, isLoading } = useStore(feed);
  useLayoutEffect(() => void (route.view || feed.load(route)), [route]);

  const rows = useMemo(() => (shown ? rowsOf(shown) : []), [shown?.items, shown?.dismissed]);
  const news = useMemo(
    () => (shown ? shown.waiting.size - rows.filter(({ id }) => shown.waiting.has(id)).length : 0),
    [rows, shown?.waiting],
  );
  const cursor = useCursor(rows, shown?.route, shown?.route.ids);
  const selection = useSelection(rows, shown?.route);
  const triage = shown && !isFleet(shown.route) ? triageOf(feed, shown.route) : undefined;

  const land = useLanding(shown?.route === route, cursor.moveTo);

  async function reload(): Promise<void> {
    await feed.load(route, true);
    scrollTo(0, 0);
  }
  async function selectAll(): Promise<void> {
    selection.add(rows);
    if (shown?.isComplete) return;
    await feed.more("all");
    const now = feed.value.shown;
    if (now && now.route === shown?.route) selection.add(rowsOf(now));
  }
  const hasScopes = shown?.is_hub || isFleet(route);
  const setScope = (scope: string) => change({ scope, agent: "", repo: "", tag: "", harness: "", is: "", ids: "" });
  useActions([
    {
      label: "Switch fleet and this server",
      group: "Filter",
      run: hasScopes && (() => setScope(route.scope ? "" : "fleet")),
    },
  ]);

  const asked = { value: shown, error, isLoading, reload };
  return (
    <>
      <PageHead
        title={isFleet(route) ? "Fleet" : "Backlog"}
        tally={shown && `${plural(shown.total, "signal")} · ${plural(shown.occurrences, "occurrence")}`}
        asked={asked}
        below={<Filters route={route} agents={shown?.agents ?? []} onLeave={land} />}
      >
        {!isFleet(route) && <span class={link === "Live" ? "link is-live" : "link"}>{link}</span>}
        {hasScopes && <Segments label="Scope" value={route.scope} options={SCOPES} onChange={setScope} />}
      </PageHead>
      {shown && (
        <div class="list-head">
          {triage ? (
            <TriageBar {...{ rows, cursor, selection, triage, selectAll }} />
          ) : (
            <span class="muted">{reach(shown)}</span>
          )}
          <div class="news" aria-live="polite">
            {news > 0 && (
              <Button label={`Show ${number(news)} new`} icon="up" look="primary" hint="r" onClick={reload} />
            )}
          </div>
        </div>
      )}
      <Problems texts={shown?.warnings ?? []} />
      <Problem text={shown && error}>
        <Button label="Try again" onClick={reload} />
      </Problem>
      <Answered asked={asked}>
        {({ route, total, agents, isComplete }) => (
          <>
            <LongList label="Signals" items={rows} total={total} cursor={cursor} onNearEnd={() => feed.more()}>
              {(signal) => <Row {...{ signal, cursor, selection, triage }} />}
            </LongList>
            {rows.length === 0 && isComplete && (
              <Nothing route={route} hasNews={news > 0} hasAgents={agents.length > 0} />
            )}
          </>
        )}
      </Answered>
    </>
  );
}
