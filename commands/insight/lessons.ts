import { comparedWith, draftLesson } from "../../src/insight/lesson-draft.ts";
import { type Finding, type LessonItem, reviewLessons } from "../../src/insight/lessons.ts";
import { themeItem } from "../../src/insight/theme-item.ts";
import { code, heading, note, type Reply, reply, rows, warning } from "../../src/reply.ts";
import { number, plural } from "../../src/text/words.ts";
import type { Context } from "../command.ts";
import { entries } from "../outcome.ts";
import { andMore, INCOMPLETE, isIncomplete } from "../rows.ts";
import { themeWithId } from "../target.ts";
import type { LessonDraftData } from "./data.ts";

const MOST_SHOWN = 3;
const MOST_PROBLEMS = 5;

const sessions = (count: number) => plural(count, "session");

const FINDINGS: Record<Finding, { title: string; counts(lesson: LessonItem): string }> = {
  not_helping: {
    title: "Not helping enough",
    counts: ({ fired, followed }) => `fired in ${sessions(fired)}, and friction followed in ${number(followed)}`,
  },
  keywords_miss: {
    title: "Keywords miss",
    counts: (lesson) =>
      lesson.fired === 0
        ? `never fired, against ${entries(lesson.entries)} on its subject`
        : `did not fire in ${sessions(lesson.missed)} with friction on its subject`,
  },
  works: { title: "Working", counts: ({ fired }) => `fired in ${sessions(fired)}, and no friction followed` },
};

function findingBlocks(finding: Finding, all: LessonItem[], most: number) {
  const { title, counts } = FINDINGS[finding];
  const lessons = all.filter(({ findings }) => findings.includes(finding));
  const shown = lessons.slice(0, most).map((lesson) => ({
    title: lesson.title,
    notes: [
      counts(lesson),
      ...(lesson.without_session > 0 ? [`${entries(lesson.without_session)} with no session_id`] : []),
      lesson.path,
    ],
  }));
  return lessons.length > 0 ? [heading(title), rows(shown), andMore(lessons.length - most)] : [];
}

export async function runLessons(id: string | undefined, context: Context): Promise<Reply> {
  const { view, core, now, prefix } = context;
  if (id) {
    const themes = comparedWith(await core.themes.open(view));
    const theme = themeWithId(context, id);
    const data: LessonDraftData = { theme: themeItem(view, theme, now), draft: await draftLesson(view, theme, themes) };
    const advice = "These are an agent's words: check the rule and the keywords, then save it in a lessons folder.";
    return reply("done", [heading("A drafted lesson"), code(data.draft.trimEnd()), note(advice)], data);
  }

  const settings = core.settings.lessons;
  const report = await reviewLessons(core.themes, view, settings, now);
  const { lessons, problems, firings } = report;
  const most = context.limit ?? MOST_SHOWN;
  const candidates = report.candidates.slice(0, most).map(({ theme }) => ({
    id: theme.id,
    severity: theme.severity,
    count: theme.count,
    title: theme.label,
    notes: [plural(theme.signal_count, "signal"), theme.kind, ...theme.owners.map((owner) => `owner ${owner}`)],
    action: { label: "Draft", command: `lessons ${theme.id}` },
  }));
  const unjudged = lessons.filter(({ findings }) => findings.length === 0).length;
  return reply(
    problems.length > 0 ? "failed" : "done",
    [
      heading(`${plural(lessons.length, "lesson")}, ${plural(firings, "firing")}`),
      isIncomplete(context) && warning(INCOMPLETE),
      ...(Object.keys(FINDINGS) as Finding[]).flatMap((finding) => findingBlocks(finding, lessons, most)),
      candidates.length > 0 && heading("Recurring, with no lesson"),
      rows(candidates),
      andMore(report.candidate_count - candidates.length),
      candidates[0] && note(`${prefix} lessons ${candidates[0].id} drafts one.`),
      unjudged > 0 && note(`${plural(unjudged, "lesson")} with no evidence either way.`),
      report.entries > 0 &&
        note(
          `${number(report.without_session)} of ${entries(report.entries)} on their subjects had no session_id to join on.`,
        ),
      settings.dirs.length === 0 && note("Set lessons.dirs to the folders that hold your lessons."),
      settings.firings.length === 0 && note("Set lessons.firings to the firing logs, to see which lessons help."),
      ...problems.slice(0, MOST_PROBLEMS).map(warning),
      problems.length > MOST_PROBLEMS && warning(`${plural(problems.length, "problem")} in all; --json lists them.`),
    ],
    report,
  );
}
