import { startPace } from "../pace.ts";
import { type Term, termsOf } from "./terms.ts";
import { editDistance } from "./typo.ts";

/** One shared word of several is chance. */
const MOSTLY_THERE = 0.6;
const SHARED_OPENING = 5;

/** Whether a word was meant by one that may be mistyped, or have another ending. */
function isMeant(typed: Term, { text, stem }: Term): boolean {
  if (typed.stem === stem || typed.text.slice(0, SHARED_OPENING) === text.slice(0, SHARED_OPENING)) return true;
  const { length } = typed.text;
  // A typo seldom hits the first letter, and a short word is one typo away from many others.
  if (length < 3 || !text.startsWith(typed.text.slice(0, length < 5 ? 3 : 1))) return false;
  const typos = length < 8 ? 1 : 2;
  const forms = [text, text.replace(/s$/, "")].filter((form) => Math.abs(form.length - length) <= typos);
  return forms.some((form) => editDistance(typed.text, form) <= typos);
}

/** The `most` candidates that hold most of the typed words, allowing for typos. Of equals, the shortest comes first. */
export async function likelyMeant<T>(
  typed: string,
  candidates: readonly T[],
  textOf: (candidate: T) => string,
  most: number,
): Promise<T[]> {
  const wanted = termsOf(typed);
  const weightOf = (terms: Iterable<Term>) => [...terms].reduce((sum, { weight }) => sum + weight, 0);
  const enough = MOSTLY_THERE * weightOf(wanted);
  const meantBy = new Map<string, Term[]>();
  const found = [];
  const pace = startPace();
  for (const candidate of wanted.length > 0 ? candidates : []) {
    const terms = termsOf(textOf(candidate));
    const met = new Set<Term>();
    for (const term of terms) {
      if (!meantBy.has(term.text))
        meantBy.set(
          term.text,
          wanted.filter((one) => isMeant(one, term)),
        );
      for (const one of meantBy.get(term.text) as Term[]) met.add(one);
    }
    const weight = weightOf(wanted.filter((one) => met.has(one)));
    if (weight >= enough) found.push({ candidate, weight, length: terms.length });
    if (pace.due()) await pace.rest();
  }
  found.sort((a, b) => b.weight - a.weight || a.length - b.length);
  return found.slice(0, most).map(({ candidate }) => candidate);
}
