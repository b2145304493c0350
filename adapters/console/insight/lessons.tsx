import type { Finding, LessonItem, LessonsData } from "../../../commands/insight/data.ts";
import { number, plural } from "../../../src/text/words.ts";
import { useData } from "../api/use-answer.ts";
import { Button } from "../ui/button.tsx";
import { Facts } from "../ui/facts.tsx";
import { Badge, Count } from "../ui/marks.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { Answered, Problems } from "../ui/states.tsx";
import { showLessonDraft } from "./lesson-draft.tsx";
import { SignalLinks } from "./signal-links.tsx";
import { ThemeMeta } from "./theme-marks.tsx";

const FINDINGS: Record<Finding, { text: string; tone: "bad" | "warn" | "good"; advice: string }> = {
  not_helping: { text: "not helping enough", tone: "bad", advice: "Rewrite it, or fix the tool." },
  keywords_miss: { text: "keywords miss", tone: "warn", advice: "Add keywords from the signals below." },
  works: { text: "working", tone: "good", advice: "Keep it." },
};

export function LessonsPage() {
  const asked = useData<LessonsData>("lessons");
  const report = asked.value;
  const tally = report && `${plural(report.lessons.length, "lesson")} · ${plural(report.firings, "firing")}`;
  return (
    <>
      <PageHead title="Lessons" tally={tally} asked={asked} />
      <Problems texts={report?.problems ?? []} />
      <Answered asked={asked}>
        {({ lessons, candidates, candidate_count, firings, entries, without_session }) => (
          <div class="sheet">
            {(lessons.length === 0 || firings === 0) && (
              <section class="card">
                <h2>{lessons.length === 0 ? "No lessons were found" : "No firings were found"}</h2>
                <p class="muted">
                  To see which lessons help, set <code>lessons.dirs</code> to the folders that hold them and{" "}
                  <code>lessons.firings</code> to the firing logs, in the config file.
                </p>
              </section>
            )}
            {lessons.map((lesson) => (
              <Lesson key={lesson.path} lesson={lesson} />
            ))}
            {candidates.length > 0 && (
              <section class="card">
                <h2>
                  Recurring, with no lesson{" "}
                  <span class="muted">
                    {number(candidates.length)} of {number(candidate_count)}
                  </span>
                </h2>
                <ul class="links">
                  {candidates.map(({ theme }) => (
                    <li key={theme.id}>
                      <div>
                        <h3>{theme.label}</h3>
                        <ThemeMeta theme={theme} />
                      </div>
                      <Count count={theme.count} />
                      <Button label="Draft lesson…" onClick={() => showLessonDraft(theme.id)} />
                    </li>
                  ))}
                </ul>
              </section>
            )}
            {entries > 0 && (
              <p class="muted">
                {number(without_session)} of {plural(entries, "entry", "entries")} on the lessons' subjects had no{" "}
                <code>session_id</code> to join on.
              </p>
            )}
          </div>
        )}
      </Answered>
    </>
  );
}

function Lesson({ lesson }: { lesson: LessonItem }) {
  const { findings, fired, followed, missed } = lesson;
  return (
    <article class="card">
      <div>
        <h2>{lesson.title}</h2>
        <div class="meta">
          {findings.map((finding) => (
            <Badge key={finding} {...FINDINGS[finding]} />
          ))}
          {findings.length === 0 && <Badge text="no evidence yet" />}
          <span class="note">{lesson.path}</span>
        </div>
      </div>
      <Facts
        facts={{
          Keywords: lesson.keywords.join(", "),
          Fired: fired === 0 ? "Never" : `In ${plural(fired, "session")}; friction followed in ${number(followed)}`,
          Missed: missed > 0 && `${plural(missed, "session")} with friction on its subject`,
          Entries: `${number(lesson.entries)} on its subject, ${number(lesson.without_session)} with no session_id`,
          "Next step": findings[0] && FINDINGS[findings[0]].advice,
        }}
      />
      <SignalLinks signals={lesson.signals} atFirst={3} />
    </article>
  );
}
