import { firstOf } from "../backlog/rank.ts";
import type { Occurrence, Signal, Subject } from "../backlog/signal.ts";
import type { View } from "../backlog/view.ts";
import type { Settings } from "../config/schema.ts";
import { groupBy, listUnder } from "../maps.ts";
import { mapPaced, startPace } from "../pace.ts";
import { NO_TIME } from "../text/time.ts";
import { costliestFirst, type Theme } from "../themes/theme.ts";
import type { Themes } from "../themes/themes.ts";
import { readFirings } from "./firings.ts";
import { comparedWith, draftLesson } from "./lesson-draft.ts";
import { type Lesson, readLessons } from "./lesson-files.ts";
import { onSubjectOf } from "./lesson-subjects.ts";
import { safe } from "./markdown.ts";
import { type ThemeItem, themeItem } from "./theme-item.ts";
import { readEntries } from "./walk-backlog.ts";

export type Finding = "not_helping" | "keywords_miss" | "works";

export interface LessonItem {
  path: string;
  title: string;
  keywords: string[];
  /** A lesson can both work where it fires and miss elsewhere. None means that there is no evidence. */
  findings: Finding[];
  /** Sessions in which it fired, and those of them in which friction on its subject followed. */
  fired: number;
  followed: number;
  /** Sessions with open friction on its subject in which it never fired. */
  missed: number;
  /** Entries on its subject, and those of them with no `session_id`. */
  entries: number;
  without_session: number;
  /** The themes on its subject, and the most frequent of the signals. */
  theme_ids: string[];
  signals: { id: string; summary: string }[];
}

export interface LessonsReport {
  /** In the order of `Finding`, then those with none. */
  lessons: LessonItem[];
  /** The first few of `candidate_count`, each with the text of a lesson file. */
  candidates: { theme: ThemeItem; draft: string }[];
  candidate_count: number;
  firings: number;
  /** Firings of lessons that are retired, or in none of the folders. */
  unknown_firings: number;
  /** Entries on any lesson's subject, and those of them with no `session_id`. */
  entries: number;
  without_session: number;
  problems: string[];
}

const FINDINGS: Finding[] = ["not_helping", "keywords_miss", "works"];
const MOST_CANDIDATES = 10;
const MOST_SIGNALS = 10;

/** What the ledgers say of one lesson. */
interface Evidence {
  lesson: Lesson;
  signals: Map<Subject, Signal>;
  themes: Theme[];
  fired: Map<string, number>;
  /** When it is first known to have existed. A clone or a save can make its file younger than its firings. */
  since: number;
  followed: Set<string>;
  missed: Set<string>;
  entries: number;
  withoutSession: number;
  hasOpenEntry: boolean;
}

/** A theme is on a lesson's subject if half of its signals are, and then so are the rest. */
async function gather(
  subjects: Set<Subject>[],
  view: View,
  themes: Theme[],
  fired: Map<Lesson, Map<string, number>>,
): Promise<Evidence[]> {
  const pace = startPace();
  const themeOf = new Map<Subject, Theme>();
  for (const theme of subjects.some(({ size }) => size > 0) ? themes : []) {
    for (const { subject } of theme.all) themeOf.set(subject, theme);
    if (pace.due()) await pace.rest();
  }
  const all: Evidence[] = [];
  for (const [at, [lesson, sessions]] of [...fired].entries()) {
    const onSubject = subjects[at] as Set<Subject>;
    const own = [...groupBy(onSubject, (subject) => themeOf.get(subject))]
      .flatMap(([theme, { length }]) => (theme && 2 * length >= theme.all.length ? theme : []))
      .sort(costliestFirst);
    for (const theme of own) for (const { subject } of theme.all) onSubject.add(subject);
    if (pace.due()) await pace.rest();
    all.push({
      lesson,
      signals: new Map(view.of(onSubject).map((signal) => [signal.subject, signal])),
      themes: own,
      fired: sessions,
      since: [...sessions.values()].reduce((a, b) => Math.min(a, b), lesson.written),
      followed: new Set(),
      missed: new Set(),
      entries: 0,
      withoutSession: 0,
      hasOpenEntry: false,
    });
  }
  return all;
}

/** The backlog keeps no `session_id` in memory, so this reads the entries on any lesson's subject. */
async function joinBySession(view: View, all: Evidence[]) {
  const bySubject = new Map<Subject, Evidence[]>();
  const entries: Occurrence[] = [];
  const pace = startPace();
  for (const evidence of all) {
    for (const [subject, signal] of evidence.signals) {
      if (!bySubject.has(subject)) for (const entry of signal.entries) entries.push(entry);
      listUnder(bySubject, subject, evidence);
      if (pace.due()) await pace.rest();
    }
  }
  const counts = { entries: 0, without_session: 0 };
  for await (const batch of readEntries(view, entries)) {
    for (const { entry, occurrence } of batch) {
      counts.entries++;
      if (entry.sessionId === "") counts.without_session++;
      for (const evidence of bySubject.get(occurrence.subject) ?? []) {
        const firedAt = evidence.fired.get(entry.sessionId);
        // Friction that is older than a lesson, or resolved, is often what the lesson was written for, so it is no miss.
        const couldHaveHelped = !entry.stamp && entry.time >= evidence.since;
        evidence.entries++;
        evidence.hasOpenEntry ||= couldHaveHelped;
        if (entry.sessionId === "") evidence.withoutSession++;
        else if (firedAt === undefined) {
          if (couldHaveHelped) evidence.missed.add(entry.sessionId);
        } else if (entry.time >= firedAt || entry.time === NO_TIME) evidence.followed.add(entry.sessionId);
      }
    }
  }
  return counts;
}

function itemOf(view: View, evidence: Evidence, hasLogs: boolean): LessonItem {
  const { lesson, fired, followed, missed } = evidence;
  const holds: Record<Finding, boolean> = {
    not_helping: followed.size > 0,
    keywords_miss: hasLogs && (missed.size > 0 || (fired.size === 0 && evidence.hasOpenEntry)),
    works: fired.size > 0 && followed.size === 0,
  };
  const signals = firstOf(evidence.signals.values(), MOST_SIGNALS, view.order("frequent"));
  return {
    path: safe(lesson.path),
    title: safe(lesson.title),
    keywords: lesson.keywords.map(safe),
    findings: FINDINGS.filter((finding) => holds[finding]),
    fired: fired.size,
    followed: followed.size,
    missed: hasLogs ? missed.size : 0,
    entries: evidence.entries,
    without_session: evidence.withoutSession,
    theme_ids: evidence.themes.map(({ id }) => id),
    signals: signals.map((signal) => ({ id: view.shortId(signal), summary: signal.subject.summary })),
  };
}

const urgencyOf = ({ findings: [first] }: LessonItem) => (first ? FINDINGS.indexOf(first) : FINDINGS.length);

/** A lesson can mend what the agent itself did wrong. */
const teachability = ({ counted, kind }: Theme) =>
  Number(counted.some(({ owners }) => owners.includes("self"))) + Number(kind === "model");

export async function reviewLessons(
  grouped: Themes,
  view: View,
  settings: Settings["lessons"],
  now: number,
): Promise<LessonsReport> {
  const problems: string[] = [];
  const firings = await readFirings(settings.firings, await readLessons(settings.dirs, problems), problems);
  const themes = await grouped.open(view);
  const subjects = await onSubjectOf([...firings.byLesson.keys()], grouped, view, problems);
  const evidence = await gather(subjects, view, themes, firings.byLesson);
  const counts = await joinBySession(view, evidence);

  const taught = new Set(evidence.flatMap((one) => one.themes));
  const candidates = themes.filter((theme) => (theme.count > 1 || theme.regressed) && !taught.has(theme));
  const first = firstOf(
    await mapPaced(candidates, (theme) => ({ theme, worth: teachability(theme) })),
    MOST_CANDIDATES,
    (a, b) => b.worth - a.worth || costliestFirst(a.theme, b.theme),
  );
  const others = comparedWith(themes);
  return {
    lessons: (await mapPaced(evidence, (one) => itemOf(view, one, firings.count > 0))).sort(
      (a, b) => urgencyOf(a) - urgencyOf(b) || b.followed - a.followed || b.missed - a.missed || b.fired - a.fired,
    ),
    candidates: await Promise.all(
      first.map(async ({ theme }) => ({
        theme: themeItem(view, theme, now),
        draft: await draftLesson(view, theme, others),
      })),
    ),
    candidate_count: candidates.length,
    firings: firings.count,
    unknown_firings: firings.unknown,
    ...counts,
    problems: problems.map(safe),
  };
}
