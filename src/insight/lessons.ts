import { firstOf } from "../backlog/rank.ts";
import type { Occurrence, Subject } from "../backlog/signal.ts";
import type { View } from "../backlog/view.ts";
import type { Settings } from "../config/schema.ts";
import { startPace } from "../pace.ts";
import { NO_TIME } from "../text/time.ts";
import { readFirings } from "./firings.ts";
import { draftLesson } from "./lesson-draft.ts";
import { type Lesson, readLessons } from "./lesson-files.ts";
import { onSubjectOf } from "./lesson-subjects.ts";
import { safe } from "./markdown.ts";
import { eachSignal, mapPaced, readEntries } from "./scan.ts";
import { byAge, copyOf, type Theme, type ThemeSignal } from "./theme.ts";
import { type ThemeItem, themeItem } from "./theme-item.ts";
import { findThemes, readTexts } from "./themes.ts";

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
  signals: Set<ThemeSignal>;
  themes: Theme[];
  fired: Map<string, number>;
  followed: Set<string>;
  missed: Set<string>;
  entries: number;
  withoutSession: number;
  hasOpenEntry: boolean;
}

/** A theme is on a lesson's subject if half of its signals are, and then so are the rest. */
async function gather(
  view: View,
  signals: ThemeSignal[],
  themes: Theme[],
  fired: Map<Lesson, Map<string, number>>,
  problems: string[],
) {
  const texts = await readTexts(view, signals);
  const wholes = signals.map(({ subject, detail }) => `${subject.summary}\n${detail}`);
  const subjects = await onSubjectOf([...fired.keys()], texts, wholes, problems);
  const placeOf = new Map(signals.map(({ subject }, place) => [subject, place]));
  const pace = startPace();
  const all: Evidence[] = [];
  for (const [at, [lesson, sessions]] of [...fired].entries()) {
    const places = subjects[at] as Set<number>;
    const placesIn = (theme: Theme) => theme.signals.flatMap(({ subject }) => placeOf.get(subject) ?? []);
    const own: Theme[] = [];
    for (const theme of places.size > 0 ? themes : []) {
      if (2 * placesIn(theme).filter((place) => places.has(place)).length >= theme.signals.length) own.push(theme);
      if (pace.due()) await pace.rest();
    }
    all.push({
      lesson,
      signals: new Set([...places, ...own.flatMap(placesIn)].map((place) => signals[place] as ThemeSignal)),
      themes: own,
      fired: sessions,
      followed: new Set(),
      missed: new Set(),
      entries: 0,
      withoutSession: 0,
      hasOpenEntry: false,
    });
  }
  return all;
}

/** Reads every entry, since the backlog keeps no `session_id` in memory. */
async function joinBySession(view: View, signals: ThemeSignal[], all: Evidence[]) {
  const bySubject = new Map<Subject, Evidence[]>();
  const entries: Occurrence[] = [];
  const pace = startPace();
  for (const signal of signals) {
    const concerned = all.filter((evidence) => evidence.signals.has(signal));
    bySubject.set(signal.subject, concerned);
    for (const entry of signal.entries) entries.push(entry);
    if (pace.due()) await pace.rest();
  }
  const counts = { entries: 0, without_session: 0 };
  for await (const batch of readEntries(view, entries)) {
    for (const { entry, occurrence } of batch) {
      counts.entries++;
      if (entry.sessionId === "") counts.without_session++;
      for (const evidence of bySubject.get(occurrence.subject) ?? []) {
        const firedAt = evidence.fired.get(entry.sessionId);
        evidence.entries++;
        evidence.hasOpenEntry ||= !entry.stamp;
        if (entry.sessionId === "") evidence.withoutSession++;
        else if (firedAt === undefined) {
          // Resolved friction is often what the lesson was written for, so it is no miss.
          if (!entry.stamp) evidence.missed.add(entry.sessionId);
        } else if (entry.time >= firedAt || entry.time === NO_TIME) evidence.followed.add(entry.sessionId);
      }
    }
  }
  return counts;
}

function itemOf(evidence: Evidence, hasLogs: boolean): LessonItem {
  const { lesson, fired, followed, missed } = evidence;
  const holds: Record<Finding, boolean> = {
    not_helping: followed.size > 0,
    keywords_miss: hasLogs && (missed.size > 0 || (fired.size === 0 && evidence.hasOpenEntry)),
    works: fired.size > 0 && followed.size === 0,
  };
  const signals = firstOf(evidence.signals, MOST_SIGNALS, (a, b) => b.count - a.count || byAge(a, b));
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
    signals: signals.map(({ shortId, subject }) => ({ id: shortId, summary: subject.summary })),
  };
}

const urgencyOf = ({ findings: [first] }: LessonItem) => (first ? FINDINGS.indexOf(first) : FINDINGS.length);

/** A lesson can mend what the agent itself did wrong. */
const teachability = ({ owners, kind }: Theme) => Number(owners.includes("self")) + Number(kind === "model");

export async function reviewLessons(view: View, settings: Settings["lessons"], now: number): Promise<LessonsReport> {
  const problems: string[] = [];
  const firings = await readFirings(settings.firings, await readLessons(settings.dirs, problems), problems);
  const themes = await findThemes(view);
  const signals: ThemeSignal[] = [];
  await eachSignal(view, (signal) => void signals.push(copyOf(view, signal)));
  const evidence = await gather(view, signals, themes, firings.byLesson, problems);
  const counts = await joinBySession(view, signals, evidence);

  const taught = new Set(evidence.flatMap((one) => one.themes));
  const candidates = themes.filter((theme) => theme.count > 1 && !taught.has(theme));
  const first = firstOf(candidates, MOST_CANDIDATES, (a, b) => teachability(b) - teachability(a));
  return {
    lessons: (await mapPaced(evidence, (one) => itemOf(one, firings.count > 0))).sort(
      (a, b) => urgencyOf(a) - urgencyOf(b) || b.followed - a.followed || b.missed - a.missed || b.fired - a.fired,
    ),
    candidates: await mapPaced(first, (theme) => ({ theme: themeItem(theme, now), draft: draftLesson(theme, themes) })),
    candidate_count: candidates.length,
    firings: firings.count,
    unknown_firings: firings.unknown,
    ...counts,
    problems: problems.map(safe),
  };
}
