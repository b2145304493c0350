import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { attempt, fileError } from "../errors.ts";
import { startPace } from "../pace.ts";
import { NO_TIME, parseTime } from "../text/time.ts";
import { plural } from "../text/words.ts";
import { filesIn, type Lesson } from "./lesson-files.ts";

export interface Firings {
  /** When each lesson first fired in each session. */
  byLesson: Map<Lesson, Map<string, number>>;
  /** Lines read, and the lessons named on them that are not among those in force. */
  count: number;
  unknown: number;
}

interface Fired {
  path?: unknown;
  title?: unknown;
}

const partsOf = (path: string) => path.split(/[\\/]/).reverse();

/** A log may come from another machine, so a path is matched by its longest ending, and failing that the title is. */
function finderAmong(lessons: readonly Lesson[]): (fired: Fired) => Lesson | undefined {
  const known = new Map<string, Lesson | undefined>();
  return ({ path, title }) => {
    const key = `${path}\n${title}`;
    if (known.has(key)) return known.get(key);
    const wanted = partsOf(String(path));
    let best = { lesson: undefined as Lesson | undefined, score: 0 };
    for (const lesson of lessons) {
      const shared = [...partsOf(lesson.path), undefined].findIndex((part, at) => !part || part !== wanted[at]);
      const score = shared + (lesson.title === title ? 0.5 : 0);
      if (score > best.score) best = { lesson, score };
    }
    known.set(key, best.lesson);
    return best.lesson;
  };
}

function firingOn(line: string): { time: number; session: string; lessons: Fired[] } | undefined {
  const { ts, session_id: session, lessons } = attempt(() => JSON.parse(line)) ?? {};
  const time = parseTime(ts);
  const isWhole = time !== NO_TIME && /^(string|number)$/.test(typeof session) && Array.isArray(lessons);
  return isWhole ? { time, session: String(session), lessons } : undefined;
}

export async function readFirings(paths: readonly string[], lessons: readonly Lesson[], problems: string[]) {
  const firings: Firings = { byLesson: new Map(lessons.map((lesson) => [lesson, new Map()])), count: 0, unknown: 0 };
  const find = finderAmong(lessons);
  const pace = startPace();
  for (const path of await filesIn(paths, ".jsonl", "lessons.firings", problems)) {
    let [place, skipped, firstSkipped] = [0, 0, 0];
    try {
      for await (const line of createInterface({ input: createReadStream(path), crlfDelay: Infinity })) {
        place++;
        if (pace.due()) await pace.rest();
        if (line.trim() === "") continue;
        const firing = firingOn(line.trim());
        if (!firing) {
          firstSkipped ||= place;
          skipped++;
          continue;
        }
        firings.count++;
        for (const fired of firing.lessons) {
          const sessions = firings.byLesson.get(find(fired ?? {}) as Lesson);
          if (!sessions) firings.unknown++;
          sessions?.set(firing.session, Math.min(firing.time, sessions.get(firing.session) ?? Infinity));
        }
      }
    } catch (error) {
      problems.push(fileError("read", path, error).message);
    }
    if (skipped === 0) continue;
    const wanted = "A firing is one line of UTF-8 JSON with ts, session_id and lessons.";
    problems.push(`${path}: skipped ${plural(skipped, "line")}, the first at line ${firstSkipped}. ${wanted}`);
  }
  return firings;
}
