import { createContext, Script } from "node:vm";
import { attempt } from "../errors.ts";
import { startPace } from "../pace.ts";
import type { Lesson } from "./lesson-files.ts";

const STUCK_MS = 250;

/** Nothing but a script's timeout can interrupt a regular expression. */
const CALL = new Script("work()");
const context = createContext();

const PYTHON_FORMS: Record<string, string> = { "\\A": "(?<![^])", "\\Z": "(?![^])", "(?P<": "(?<" };

/** Patterns are written for Python, and gptme ignores case. */
function compile(pattern: string): RegExp {
  const [opening = "", flags = ""] = /^\(\?([imsu]+)\)/.exec(pattern) ?? [];
  const source = pattern
    .slice(opening.length)
    .replace(/\\.|\(\?P<|\(\?P=(\w+)\)/g, (form, name) => (name ? `\\k<${name}>` : (PYTHON_FORMS[form] ?? form)));
  return new RegExp(source, `i${flags.replace(/[iu]/g, "")}`);
}

async function placesOf(pattern: RegExp, texts: readonly string[]): Promise<number[]> {
  const pace = startPace();
  const places: number[] = [];
  let at = 0;
  const work = () => {
    do if (pattern.test(texts[at] as string)) places.push(at);
    while (++at < texts.length && !pace.due());
  };
  while (at < texts.length) {
    CALL.runInContext(Object.assign(context, { work }), { timeout: STUCK_MS });
    if (at < texts.length) await pace.rest();
  }
  return places;
}

/** Gives the places of the texts that any of a lesson's patterns match. One that can't be run is named in `problems`, once. */
export function patternMatcher({ path, patterns }: Lesson, problems: string[]) {
  const usable = new Map<string, RegExp>();
  const skip = (pattern: string, why: string) => {
    usable.delete(pattern);
    problems.push(`${path}: skipped the pattern ${pattern}, since ${why}.`);
    return [];
  };
  for (const pattern of patterns) {
    const compiled = attempt(() => compile(pattern));
    if (compiled) usable.set(pattern, compiled);
    else skip(pattern, "it is not a regular expression that JavaScript can read");
  }
  return async (texts: readonly string[]): Promise<Set<number>> => {
    const found = new Set<number>();
    for (const [pattern, compiled] of usable) {
      const places = await placesOf(compiled, texts).catch(() => skip(pattern, "it takes too long"));
      for (const place of places) found.add(place);
    }
    return found;
  };
}
