import type { Subject } from "../backlog/signal.ts";
import type { View } from "../backlog/view.ts";
import { batches } from "../batches.ts";
import { startPace } from "../pace.ts";
import { LONGEST_TEXT } from "../text/terms.ts";
import type { Themes } from "../themes/themes.ts";
import type { Lesson } from "./lesson-files.ts";
import { patternMatcher } from "./lesson-patterns.ts";

/** How alike a report and a lesson's own words must be. It is what finds the reports that its keywords miss. */
const ON_SUBJECT = 0.2;
const MOST_ALIKE = 500;
const AT_ONCE = 1000;

/** Whether lower-case text holds a keyword, in which `*` stands for any run of word characters. */
export function keywordMatcher(keywords: readonly string[]): (lowerText: string) => boolean {
  const forms = keywords
    .map((keyword) => keyword.trim().toLowerCase().split("*").filter(Boolean))
    .filter((pieces) => pieces.length > 0);
  return (text) => forms.some((pieces) => text.includes(pieces[0] as string) && holdsInTurn(text, pieces));
}

/** Keeps every place at which the pieces so far can end. A regular expression with many stars could take for ever. */
function holdsInTurn(text: string, pieces: string[]): boolean {
  let ends: number[] | undefined;
  for (const piece of pieces) {
    const found: number[] = [];
    for (let at = text.indexOf(piece); at >= 0; at = text.indexOf(piece, at + 1)) {
      const before = ends?.findLast((end) => end <= at);
      const follows = !ends || (before !== undefined && !/[^\p{L}\p{N}_]/u.test(text.slice(before, at)));
      if (follows) found.push(at + piece.length);
    }
    if (found.length === 0) return false;
    ends = found;
  }
  return true;
}

const wordsOf = ({ title, keywords, patterns, rule }: Lesson) =>
  [title, ...keywords, ...patterns.map((pattern) => pattern.replace(/\\\w/g, " ")), rule].join(" ");

/** For each lesson, the signals in view that are on its subject. */
export async function onSubjectOf(
  lessons: readonly Lesson[],
  themes: Themes,
  view: View,
  problems: string[],
): Promise<Set<Subject>[]> {
  const searches = [];
  for (const lesson of lessons) {
    const alike = await themes.similar(view, wordsOf(lesson), MOST_ALIKE);
    const found = new Set(alike.flatMap(({ signal, score }) => (score >= ON_SUBJECT ? signal.subject : [])));
    searches.push({ found, hasKeyword: keywordMatcher(lesson.keywords), matches: patternMatcher(lesson, problems) });
  }
  const pace = startPace();
  for (const batch of batches(lessons.length > 0 ? view.signals() : [], AT_ONCE)) {
    const texts = (await view.latest(batch)).map(({ detail }, at) =>
      `${batch[at]?.subject.summary}\n${detail}`.slice(0, LONGEST_TEXT).toLowerCase(),
    );
    for (const { found, hasKeyword, matches } of searches) {
      const matched = await matches(texts);
      for (const [at, { subject }] of batch.entries()) {
        if (matched.has(at) || hasKeyword(texts[at] as string)) found.add(subject);
      }
      if (pace.due()) await pace.rest();
    }
  }
  return searches.map(({ found }) => found);
}
