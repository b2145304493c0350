import { flatten } from "../summary.ts";
import { ANY_DATE, ASIDE_DATE, BOX, BYLINE, dateIn, NUMBER, OPENING_DATE, SEPARATOR, wordCount } from "./marks.ts";

export interface Title {
  /** Empty where the line only says when and by whom. */
  title: string;
  /** What stands in its place then, which is a report's last resort for a summary. */
  names?: string;
  ts?: string;
  box?: string;
  /** Words of status or severity that were attached to it. */
  flags: string[];
  /** The words in square brackets that it opened with. */
  tags: string[];
}

const FLAG =
  "(?:un)?resolved|fixed|done|closed|won['’]?t ?fix|open|blocker|critical|major|high|medium|minor|low|nit|severity:? \\w+";
const FLAGS = new RegExp(
  `^[[(](${FLAG})\\b[^()[\\]]{0,60}[\\])]|^(${FLAG})(?: [\\d-]{10})?(?=:| [-–—·] )|^(✅|✔️?)| [[(](${FLAG})\\b(?:, (${FLAG})\\b)?[^()[\\]]{0,200}[\\])]$| [-–—·] (?:✅ )?(${FLAG})(?: [\\d-]{10})?$| (✅)$`,
  "i",
);
const TAG = /^\[([a-z][a-z-]{1,20})\](?= )/;

/** Takes an entry's opening line apart. */
export function titleOf(line: string): Title {
  const found: Title = { title: flatten(line), flags: [], tags: [] };
  const isByline = onlySaysWho(found.title);
  const take = (pattern: RegExp, use?: (match: RegExpExecArray) => void) => {
    const match = pattern.exec(found.title);
    if (!match) return false;
    use?.(match);
    const rest = found.title.slice(0, match.index) + found.title.slice(match.index + match[0].length);
    found.title = rest.replace(/^[\s:·|–—,]*(?:[-.]+ )?/, "").trim();
    return true;
  };
  const date = ([text]: RegExpExecArray) => {
    found.ts ??= dateIn(text);
  };
  // Authors put the marks in any order.
  for (let round = 0; round < 3; round++) {
    const taken = [
      take(BOX, (match) => Object.assign(found, { box: match[1] })),
      take(OPENING_DATE, date),
      take(FLAGS, (match) => found.flags.push(...match.slice(1).filter(Boolean))),
      !found.ts && take(ASIDE_DATE, date),
      take(NUMBER),
      take(BYLINE),
      take(TAG, ([, tag = ""]) => found.tags.push(tag)),
    ];
    if (!taken.includes(true)) break;
  }
  return isByline ? { ...found, title: "", names: found.title, ts: dateIn(line) } : found;
}

/** A date among names, such as those of a model and a user. With no time of day, two words may be a short title. */
function onlySaysWho(line: string): boolean {
  if (line.length > 160) return false;
  const [date, , time] = ANY_DATE.exec(line) ?? [];
  if (!date) return false;
  const parts = ` ${line.replace(BOX, "").replace(date, "")} `.split(SEPARATOR).filter((part) => wordCount(part) > 0);
  if (parts.some((part) => BYLINE.test(part.trim())))
    return parts.every((part) => wordCount(part.trim().replace(BYLINE, "")) <= 3);
  return parts.every((part) => wordCount(part) <= (time ? 2 : 1));
}
