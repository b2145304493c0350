import type { Block } from "./outline.ts";

// The marks that authors put on an entry: a date, a box, a number, a byline, labelled fields.

const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\\.?";
const DAY = `20\\d\\d[-/]\\d\\d[-/]\\d\\d|${MONTH} \\d\\d?,? 20\\d\\d|\\d\\d? ${MONTH} 20\\d\\d`;
// A zone's letters, such as CST, stand for several offsets, so they are only passed over.
const ZONE = " ?(Z|UTC|[+-]\\d\\d:?\\d\\d|\\+\\d\\d\\b)| [A-Z]{2,3}T(?= [-–—·|] |[\\])*]|$)";
const DATE = `\\b(${DAY})(?:[T ,]{1,2}(\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?)(?:${ZONE})?)?`;

export const ANY_DATE = new RegExp(DATE);
export const OPENING_DATE = new RegExp(`^[[(\`*_]{0,3}${DATE}[\\])\`*_]{0,3}(?![\\w'’])`);
/** A date that ends a title, or stands in brackets within it. */
export const ASIDE_DATE = new RegExp(` ?\\(${DATE}[^()]{0,60}\\)| [-–—·|] ${DATE}$`);

/** The first date in the text, as ISO 8601. */
export function dateIn(text: string): string | undefined {
  const [, day, time, zone = ""] = ANY_DATE.exec(text) ?? [];
  if (!day) return undefined;
  const midnight = new Date(/^\d{4}/.test(day) ? day.replaceAll("/", "-") : `${day} UTC`);
  if (Number.isNaN(midnight.getTime())) return undefined;
  const offset = zone === "UTC" ? "Z" : zone.length === 3 ? `${zone}:00` : zone;
  return `${midnight.toISOString().slice(0, 10)}T${time ?? "00:00"}${offset}`;
}

export const BOX = /^\[([ xX~-])\]\s*/;

/** "3.", "#3", "F-012:", "P1 —", "Entry 3:" and the like. */
export const NUMBER =
  /^(?:#?\d{1,3}[.):]|#\d{1,4}\b|\d{1,3} [-–—·]|\[?[A-Z]{1,10}(?:-[A-Z]{1,10})?-?\d{1,4}[a-z]?(?:\]|[.:)]| [-–—·(])|(?:entry|friction(?: log| point| entry)?|issue|papercut|finding|problem|item|log) #?\d{1,4}\b)(?=\W|$)/i;

const MODEL = "[\\w./-]{0,30}(?:claude|codex|gpt|opus|sonnet|haiku|fable|gemini|grok|deepseek|cursor|kimi|qwen|glm)";
const MODEL_NAME = `${MODEL}[\\w./-]{0,30}(?: (?:${MODEL}[\\w./-]{0,30}|[\\d.]{1,6}|\\([^()]{1,30}\\))){0,3}`;
/** The reporter's name before the report: in brackets, or set off by a dash. */
export const BYLINE = new RegExp(`^(?:[([]${MODEL}[\\w ./-]{0,30}[)\\]]|\`?${MODEL_NAME}\`?(?= [-–—·|] |$))`, "i");

export const SEPARATOR = / [-–—·|]{1,2} /;

/** Names of the parts of a report that say what went wrong, best first. */
export const PROBLEM_LABELS = [
  /^(?:title|summary)$/,
  /^(?:friction(?: point)?|(?:paper)?cut|problem|issue|symptom|what (?:happened|went wrong|got in the way|broke))$/,
  /^(?:actual(?: result| behaviou?r)?|observed|note|description|message|what)$/,
];
const OTHER_LABELS =
  /^(?:(?:possible|plausible|proposed|suggested|likely|root) )?(?:task(?: attempted)?|steps.*|expected.*|severity|priority|impact|status|state|date|when|where|context|cause|fix|solution|workaround|suggestion|resolution|repro.*|evidence|tags|labels|area|surface|cost|seen again|update|resolved|fixed|details?|notes|why.*)$/;

export const isKnownLabel = (label: string): boolean =>
  OTHER_LABELS.test(label) || PROBLEM_LABELS.some((pattern) => pattern.test(label));

export interface Field {
  /** In lower case. */
  label: string;
  value: string;
}

/** "Label: value" or "**Label.** value". Whether it is a field or a title depends on whether the label repeats. */
export function fieldOf(text: string): Field | undefined {
  const match = /^(?:\*\*([^*:\n]{2,30}?)(?:[:.]\*\*|\*\*(?::| [-–—]|$))|(\p{L}[\p{L} /-]{1,28}):(?=\s|$))/u.exec(text);
  return match
    ? { label: (match[1] ?? match[2] ?? "").toLowerCase(), value: text.slice(match[0].length).trim() }
    : undefined;
}

/** Without emphasis, comments and the addresses of links. Code stays as it is. */
export const plain = (text: string): string =>
  text.replace(
    /(`[^`]*`)|\[([^[\]]{1,200})\]\([^()\s]*\)|(?<![\w/])\*\*(?![\s/])|(?<![\s/])\*\*(?![\w/])|~~|<!--.{0,500}?-->/gs,
    (_, code, link) => code ?? link ?? "",
  );

/** Of its start, which is enough to tell a few words from many. */
export const wordCount = (text: string): number =>
  text.slice(0, 400).match(/[\p{sc=Han}]{2}|[^\s\p{sc=Han}]*[\p{L}\p{N}]\S*/gu)?.length ?? 0;

export const DONE_SECTION =
  /^\W{0,9}(?:recently |already )?(?:resolved|closed|done|fixed|archived?|completed?|addressed|swept|shipped|won['’]?t ?fix|resuelt[oa]s?|resolvid[oa]s?|résolue?s?|erledigt|решено|已解决|解決済み?)(?: (?:entries|items|issues|papercuts|frictions?|points|log))*(?:\W*$| ?[(/&—–-]| and | in | on )/i;
export const OPEN_SECTION =
  /^(?=.{0,100}$)\W*(?:(?:open|active|current|unresolved|outstanding|pending|new|inbox|backlog|entries|items|issues|log|papercuts|frictions?|points)\b\W*)+(?:\(.*\))?$/i;

export const isStateOrDay = (heading = "") =>
  DONE_SECTION.test(heading) || OPEN_SECTION.test(heading) || dateIn(heading) !== undefined;

/** It opens with a box, or has a date or a number. */
export function hasMark(block: Pick<Block, "type" | "text">): boolean {
  const text = plain(block.text.slice(0, 300));
  if (BOX.test(text) || (block.type === "section" ? ANY_DATE : OPENING_DATE).test(text)) return true;
  // "2. Setup" is a chapter.
  return ASIDE_DATE.test(text) || (NUMBER.test(text) && (wordCount(text) > 4 || /^[a-z]/i.test(text)));
}

export const isTitled = ({ text }: Block) => /^(?:~~)?\*\*/.test(text);
export const isStatement = ({ text }: Block) => wordCount(text) >= 4;
