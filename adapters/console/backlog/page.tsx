import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { number, plural } from "../../../src/text/words.ts";
import { request } from "../api/client.ts";
import { followEvents } from "../api/events.ts";
import { useAnswer } from "../api/use-answer.ts";
import { regrouped } from "../insight/regroup.tsx";
import { useActions } from "../shell/actions.ts";
import { undone } from "../shell/notices.tsx";
import { change, placeLeft, placeNow, route as routeStore } from "../shell/route.ts";
import { useListener, useStore } from "../store.ts";
import { Button } from "../ui/button.tsx";
import { Segments } from "../ui/choice.tsx";
import { useCursor } from "../ui/cursor.ts";
import { Link } from "../ui/link.tsx";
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
  useListener(regrouped, () => feed.touchAll());
  // What an undo brings back may have no row, and only the server knows where it belongs.
  useListener(undone, () => feed.load(routeStore.value, { rows: placeNow().first?.number }));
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
  useLayoutEffect(() => void (route.view || feed.load(route, { rows: placeLeft().first?.number })), [route]);

  const rows = useMemo(() => (shown ? rowsOf(shown) : []), [shown?.items, shown?.dismissed]);
  const news = useMemo(
    () => (shown ? shown.waiting.size - rows.filter(({ id }) => shown.waiting.has(id)).length : 0),
    [rows, shown?.waiting],
  );
  const assignees = useMemo(() => [...new Set(rows.flatMap(({ assignee }) => assignee || []))].sort(), [rows]);
  const cursor = useCursor(rows, shown?.route, shown?.route.ids);
  const selection = useSelection(route, shown);
  const triage = shown && !isFleet(shown.route) && !isFleet(route) ? triageOf(feed, shown.route) : undefined;

  const land = useLanding(shown?.route === route, cursor.moveTo);

  async function reload(): Promise<void> {
    await feed.load(route, { force: true });
    scrollTo(0, 0);
  }
  const hasScopes = shown?.is_hub || isFleet(route);
  const setScope = (scope: string) =>
    change({ scope, agent: "", repo: "", tag: "", harness: "", is: "", assignee: "", ids: "" });
  useActions([
    {
      label: "Switch fleet and this server",
      group: "Filter",
      run: hasScopes && (() => setScope(route.scope ? "" : "fleet")),
    },
  ]);

  const unseen = useAnswer("look", () => request<{ new: number }>("/look", { method: "POST", body: {} })).value?.new;
  const asked = { value: shown, error, isLoading, reload };
  return (
    <>
      <div class="heads">
        <PageHead
          title={isFleet(route) ? "Fleet" : "Backlog"}
          tally={shown && `${plural(shown.total, "signal")} · ${plural(shown.occurrences, "occurrence")}`}
          asked={asked}
          below={<Filters route={route} agents={shown?.agents ?? []} assignees={assignees} onLeave={land} />}
        >
          {!isFleet(route) && route.is !== "new" && Boolean(unseen) && (
            <Link class="see-all" to={{ is: "new" }}>
              {number(unseen ?? 0)} new since your last visit
            </Link>
          )}
          {!isFleet(route) && <span class={link === "Live" ? "link is-live" : "link"}>{link}</span>}
          {hasScopes && <Segments label="Scope" value={route.scope} options={SCOPES} onChange={setScope} />}
        </PageHead>
        {shown && (
          <div class="list-head">
            {triage ? (
              <TriageBar
                rows={shown.route === route ? rows : []}
                total={shown.total}
                {...{ cursor, selection, triage }}
              />
            ) : (
              <span class="muted">{isFleet(shown.route) ? reach(shown) : "Asking the members…"}</span>
            )}
            <div class="news" aria-live="polite">
              {news > 0 && (
                <Button label={`Show ${number(news)} new`} icon="up" look="primary" hint="r" onClick={reload} />
              )}
            </div>
          </div>
        )}
      </div>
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
