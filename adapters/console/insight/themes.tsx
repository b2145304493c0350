import type { ThemeItem, ThemesData } from "../../../commands/insight/data.ts";
import { plural } from "../../../src/text/words.ts";
import { useData } from "../api/use-answer.ts";
import { useActions } from "../shell/actions.ts";
import { change, placeLeft, route, toSignals } from "../shell/route.ts";
import { useStore } from "../store.ts";
import { Button } from "../ui/button.tsx";
import { type Cursor, useCursor } from "../ui/cursor.ts";
import { Link } from "../ui/link.tsx";
import { LongList } from "../ui/long-list.tsx";
import { Age, Count } from "../ui/marks.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { Search, useLanding } from "../ui/search.tsx";
import { Answered, Empty } from "../ui/states.tsx";
import { showIssue } from "./issue.tsx";
import { showLessonDraft } from "./lesson-draft.tsx";
import { askToResolve } from "./resolve-theme.tsx";
import { SignalLinks, signalIds } from "./signal-links.tsx";
import { ThemeMeta, TrendPlot } from "./theme-marks.tsx";

export function ThemesPage() {
  const { q } = useStore(route);
  // The command reads only the last `page:` as an option, so one that was typed in the search box stays text.
  const asked = useData<ThemesData>(`themes search:${q} page:1`);
  const themes = asked.value?.themes ?? [];
  const cursor = useCursor(themes, q, placeLeft().row);
  const land = useLanding(!asked.isLoading, cursor.moveTo);
  const { item } = cursor;
  useActions([
    { label: "Resolve theme…", group: "Triage", keys: ["e"], run: item && (() => askToResolve(item, asked.reload)) },
    {
      label: "File or copy as issue…",
      group: "Triage",
      keys: ["f"],
      run: item && (() => showIssue(item.id, asked.reload)),
    },
  ]);
  const signals = themes.reduce((sum, theme) => sum + theme.signals.length, 0);
  return (
    <>
      <PageHead
        title="Themes"
        tally={
          asked.value &&
          `${plural(themes.length, "likely cause")} of ${plural(signals, "open signal")}, costliest first`
        }
        asked={asked}
        below={
          <search class="filter-line is-alone">
            <Search q={q} onLeave={land} />
          </search>
        }
      />
      <Answered asked={asked}>
        {({ total }) =>
          total === 0 ? (
            <NoThemes isSearch={q !== ""} />
          ) : (
            <LongList label="Themes" items={themes} total={total} cursor={cursor}>
              {(theme) => <ThemeRow theme={theme} cursor={cursor} onChange={asked.reload} />}
            </LongList>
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

function ThemeRow({ theme, cursor, onChange }: { theme: ThemeItem; cursor: Cursor<ThemeItem>; onChange(): void }) {
  const isExpanded = cursor.isExpanded(theme.id);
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
        <Button label="Resolve…" icon="check" look="quiet" onClick={() => askToResolve(theme, onChange)} />
      </div>
      {isExpanded && (
        <div class="detail is-plain">
          <SignalLinks signals={theme.signals.map((signal) => ({ ...signal, time: signal.last_seen }))} />
          <div class="buttons">
            <Link class="button" to={toSignals(signalIds(theme))}>
              Open in the backlog
            </Link>
            <Button label="Draft issue…" icon="flag" onClick={() => showIssue(theme.id, onChange)} />
            <Button label="Draft lesson…" icon="book" onClick={() => showLessonDraft(theme.id)} />
          </div>
        </div>
      )}
    </>
  );
}
