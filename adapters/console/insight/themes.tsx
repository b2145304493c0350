import type { ThemeItem, ThemesData } from "../../../commands/insight/data.ts";
import { plural } from "../../../src/text/words.ts";
import { useActions } from "../shell/actions.ts";
import { change, route, toSignals } from "../shell/route.ts";
import { useStore } from "../store.ts";
import { Button } from "../ui/button.tsx";
import { type Cursor, useCursor } from "../ui/cursor.ts";
import { Facts } from "../ui/facts.tsx";
import { Link } from "../ui/link.tsx";
import { LongList } from "../ui/long-list.tsx";
import { Age, Count, exactTime } from "../ui/marks.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { Search, useLanding } from "../ui/search.tsx";
import { Answered, Empty } from "../ui/states.tsx";
import { showIssue } from "./issue.tsx";
import { showLessonDraft } from "./lesson-draft.tsx";
import { Pager, usePage } from "./pager.tsx";
import { askTitle, split } from "./regroup.tsx";
import { askToResolve } from "./resolve-theme.tsx";
import { SignalLinks, signalIds } from "./signal-links.tsx";
import { showSimilar } from "./similar.tsx";
import { ThemeMeta, TrendPlot } from "./theme-marks.tsx";

export function ThemesPage() {
  const { q, ids, page } = useStore(route);
  // A link names one theme, which is shown whether or not it is open. A search looks at them all again.
  const linked = q === "" && /^t[0-9a-f]{8,16}$/.test(ids) ? ids : "";
  const asked = usePage<ThemesData>(`themes ${linked || `search:${q}`}`);
  const themes = asked.value?.themes ?? [];
  const cursor = useCursor(themes, `${q} ${linked} ${page}`);
  const land = useLanding(!asked.isLoading, cursor.moveTo);
  const { item } = cursor;
  useActions([
    {
      label: "Resolve theme…",
      group: "Triage",
      keys: ["e"],
      run: item?.open && (() => askToResolve(item, asked.reload)),
    },
    {
      label: "File or copy as issue…",
      group: "Triage",
      keys: ["f"],
      run: item && (() => showIssue(item.id, asked.reload, item.signals)),
    },
    { label: "Retitle theme…", group: "Triage", keys: ["t"], run: item && (() => askTitle(item)) },
    { label: "Find similar signals…", group: "Triage", keys: ["s"], run: item && (() => findSimilar(item)) },
  ]);
  const signals = asked.value?.signal_count ?? 0;
  return (
    <>
      <PageHead
        title="Themes"
        tally={
          linked
            ? undefined
            : asked.value &&
              `${plural(asked.value.total, "likely cause")} of ${plural(signals, "open signal")}, costliest first`
        }
        asked={asked}
        below={
          <search class="filter-line is-alone">
            <Search q={q} onLeave={land} />
            {linked && <Button label="Show all themes" look="quiet" onClick={() => change({ ids: "" })} />}
          </search>
        }
      />
      <Answered asked={asked}>
        {({ total }) =>
          total === 0 ? (
            <NoThemes isSearch={q !== ""} />
          ) : (
            <>
              <LongList label="Themes" items={themes} total={themes.length} cursor={cursor}>
                {(theme) => <ThemeRow theme={theme} cursor={cursor} isLinked={linked !== ""} onChange={asked.reload} />}
              </LongList>
              <Pager total={total} />
            </>
          )
        }
      </Answered>
    </>
  );
}

function NoThemes({ isSearch }: { isSearch: boolean }) {
  return isSearch ? (
    <Empty icon="search" title="No theme matches">
      <p>One of a theme's signals must have all the words. Try fewer.</p>
      <Button label="Clear search" onClick={() => change({ q: "" })} />
    </Empty>
  ) : (
    <Empty icon="layers" title="No open friction">
      <p>Once agents record some, signals with a likely common cause are grouped here.</p>
    </Empty>
  );
}

/** A theme's first signal is the one that its label quotes. */
const findSimilar = ({ signals: [lead] }: ThemeItem) => lead && showSimilar(lead);

function fixFacts({ resolved_at, resolved_by, resolved_reason, rates, open }: ThemeItem) {
  return {
    [open ? "Last resolved" : "Resolved"]:
      resolved_at && `${exactTime(resolved_at)}${resolved_by && ` by ${resolved_by}`}`,
    Reason: resolved_reason,
    "Reports a day": rates && `${rates.before.per_day} before, ${rates.since.per_day} since`,
  };
}

interface RowProps {
  theme: ThemeItem;
  cursor: Cursor<ThemeItem>;
  /** It is the only one on the page, and starts expanded. */
  isLinked: boolean;
  onChange(): void;
}

function ThemeRow({ theme, cursor, isLinked, onChange }: RowProps) {
  const isExpanded = cursor.isExpanded(theme.id) !== isLinked;
  const unlisted = theme.signal_count - theme.signals.length;
  return (
    <>
      <div class={`row is-${theme.severity}`}>
        <button type="button" class="summary" aria-expanded={isExpanded} onClick={() => cursor.toggle(theme.id)}>
          <span>{theme.label}</span>
        </button>
        <ThemeMeta theme={theme} />
        <TrendPlot theme={theme} />
        <Count count={theme.count} />
        <Age first={theme.first_seen} last={theme.last_seen} />
        {theme.open && (
          <Button label="Resolve…" icon="check" look="quiet" onClick={() => askToResolve(theme, onChange)} />
        )}
      </div>
      {isExpanded && (
        <div class="detail is-plain">
          {theme.resolved_at && <Facts facts={fixFacts(theme)} />}
          <SignalLinks
            signals={theme.signals.map((signal) => ({ ...signal, time: signal.last_seen }))}
            action={theme.signal_count > 1 ? { label: "Split", run: split } : undefined}
          />
          {unlisted > 0 && <p class="muted">It has {plural(unlisted, "more signal")}.</p>}
          <div class="buttons">
            <Link class="button" to={toSignals(signalIds(theme))}>
              Open in the backlog
            </Link>
            <Button label="Draft issue…" icon="flag" onClick={() => showIssue(theme.id, onChange, theme.signals)} />
            <Button label="Draft lesson…" icon="book" onClick={() => showLessonDraft(theme.id)} />
            <Button label="Find similar…" icon="search" onClick={() => findSimilar(theme)} />
            <Button label="Retitle…" onClick={() => askTitle(theme)} />
          </div>
        </div>
      )}
    </>
  );
}
