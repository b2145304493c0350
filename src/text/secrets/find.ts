// Applies the tables of shapes, names and syntaxes to a text.
import { NAME_STEM, type Strength, strengthOf } from "./names.ts";
import { NAME_KEYWORD, SHAPES, type Shape } from "./shapes.ts";
import { SYNTAXES, TRUST } from "./syntax.ts";
import { isCommitHash, isHex, isPath, isRandom, JUDGED, TESTS, type Value, valueAt } from "./values.ts";

export type Span = Pick<Value, "start" | "end">;

const groups = SHAPES.map(([keyword, shapes]) => ({
  keyword,
  // With the `d` flag, a match tells where its groups are.
  shapes: shapes.map(({ pattern, when = TESTS.any }) => ({ pattern: new RegExp(pattern, `${pattern.flags}d`), when })),
}));
const syntaxes = SYNTAXES.map((syntax) => ({ ...syntax, between: new RegExp(syntax.between, "y") }));

/** Where the secrets stand, in no order. They can overlap. */
export function findSecrets(text: string): Span[] {
  let spans: Span[] = [];
  for (const { keyword, shapes } of groups) {
    if (!keyword.test(text)) continue;
    spans = [...spans, ...byShape(text, shapes)];
    if (keyword === NAME_KEYWORD) spans = [...spans, ...byName(text), ...byColumn(text)];
  }
  return spans;
}

function* byShape(text: string, shapes: Required<Omit<Shape, "example">>[]): Generator<Span> {
  for (const { pattern, when } of shapes) {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const [start, end] = match.indices?.groups?.secret ?? [pattern.lastIndex];
      const value =
        end === undefined
          ? argumentAt(text, start, match[0])
          : { start, end, text: text.slice(start, end), isQuoted: true };
      if (!value || !when(value, match)) continue;
      const whole = end === undefined ? (argumentAt(text, start, match[0], true) as Value) : value;
      pattern.lastIndex = Math.max(pattern.lastIndex, whole.end);
      yield whole;
    }
  }
}

/** In `-u 'me:two words'`, the quote that the value ends with opens before the user's name. */
function argumentAt(text: string, at: number, context: string, isWhole = false): Value | undefined {
  const opened = /(?<=[ =])\\*["'][\w.@+\\-]*[:%=]$/.exec(context)?.[0].length ?? 0;
  const value = valueAt(text, at - opened, isWhole);
  if (!value || opened === 0) return value;
  return value.end > at ? { ...value, start: at, text: text.slice(at, value.end) } : undefined;
}

const NAME_END = /(?:[.-]?\w){0,64}/y;
const isInName = (character = "") => /[\w.-]/.test(character);

/** Each name that suggests a secret, then its value in any syntax, or else random text nearby. */
function* byName(text: string): Generator<Span> {
  let searchedTo = 0;
  NAME_STEM.lastIndex = 0;
  for (let stem = NAME_STEM.exec(text); stem; stem = NAME_STEM.exec(text)) {
    let start = stem.index;
    while (start > stem.index - 64 && isInName(text[start - 1])) start--;
    // In JSON text, the letter of a `\n` is no part of the name after it.
    if (text[start - 1] === "\\" && start < stem.index) start++;
    NAME_END.lastIndex = NAME_STEM.lastIndex;
    if (isInName(stem[0].at(-1))) NAME_END.test(text);
    const end = NAME_END.lastIndex;
    NAME_STEM.lastIndex = end;
    const before = text.slice(Math.max(0, start - 60), start);
    const strength = strengthOf(text.slice(start, end), before, text.slice(end, end + 12));
    if (!strength) continue;
    const value = valueAfter(text, end, before, strength);
    if (value) {
      NAME_STEM.lastIndex = value.end;
      yield value;
    }
    if (end + REACH / 2 < searchedTo) continue;
    searchedTo = end + REACH;
    yield* randomNear(text, start, end);
  }
}

function valueAfter(text: string, nameEnd: number, textBefore: string, strength: Strength): Span | undefined {
  for (const { between, before, after, trust } of syntaxes) {
    between.lastIndex = nameEnd;
    if (!between.test(text) || before?.test(textBefore) === false) continue;
    const value = valueAt(text, between.lastIndex);
    if (!value || (value.text.length < JUDGED && after?.test(text.slice(value.end, value.end + 48)) === false))
      continue;
    if (TESTS[TRUST[trust][strength]](value)) return valueAt(text, between.lastIndex, true);
  }
  return undefined;
}

/** How far from a name random text counts as near it. */
const REACH = 80;
const LONG_RUN = /(?<=^|[^\w+/%\\-]|\\[nrt]|%\w\w|:-)(?!-)[\w+/-]{20}[\w+/.~-]*(?<!\.)=*/g;
/** Random text that is labelled as something else, by the words before it or by its own prefix. */
const LABEL =
  /(?:id|ID|Id|sha\d*|hash|commit|rev|revision|digest|checksum|integrity|etag|fingerprint|request|trace|span|run|job|build|session|nonce|version|public key|ssh-\w+|[/#@.])\W{0,4}$/i;
const ID_PREFIX = /^(?:sha\d+-|[a-z]{2,8}[_-])/;
const INTRODUCES = /(?:[:=,]|\bis|\bwas)\s*["'`]?$|(?:token|key|secret|password)\W{1,40}$/i;

function* randomNear(text: string, nameStart: number, nameEnd: number): Generator<Span> {
  const from = Math.max(0, nameStart - REACH - 60);
  const around = text.slice(from, nameEnd + REACH + 200);
  for (const { 0: run, index } of around.matchAll(LONG_RUN)) {
    const [start, end] = [from + index, from + index + run.length];
    if (start > nameEnd + REACH || (index === 0 && from > 0) || (start < nameEnd && end > nameStart)) continue;
    const lead = text.slice(Math.max(0, start - 48), start);
    if (!isRandom(run) || isPath(run) || ID_PREFIX.test(run) || LABEL.test(lead)) continue;
    // Hex is mostly a hash or an id, so it must be given as the name's value.
    if (isHex(run) && !(start > nameEnd && !isCommitHash(run) && INTRODUCES.test(lead))) continue;
    yield index + run.length < around.length ? { start, end } : (valueAt(text, start, true) ?? { start, end });
  }
}

const HEADING = /password|secret|token|api.?key/i;
const WHOLE_HEADING = new RegExp(String.raw`^\W*(?:\w+[ _])?(?:${HEADING.source})\W*$`, "i");

/** The cells under a heading such as "password", in a Markdown table or in CSV. */
function* byColumn(text: string): Generator<Span> {
  if (!text.includes("\n") || !HEADING.test(text)) return;
  let columns: number[] = [];
  let [divider, width, at] = ["", 0, 0];
  for (const line of text.split("\n")) {
    const cells = divider ? line.split(divider) : [];
    if (cells.length === width && width > 1) {
      let start = at;
      for (const [index, cell] of cells.entries()) {
        const value = columns.includes(index) && valueAt(cell.trimEnd(), cell.length - cell.trimStart().length, true);
        if (value && TESTS.noName(value)) yield { start: start + value.start, end: start + value.end };
        start += cell.length + 1;
      }
    } else {
      divider = line.length < 400 ? (/[|\t,]/.exec(line)?.[0] ?? "") : "";
      const names = divider ? line.split(divider) : [];
      columns = names.flatMap((name, index) => (WHOLE_HEADING.test(name) ? index : []));
      width = columns.length > 0 ? names.length : 0;
    }
    at += line.length + 1;
  }
}
