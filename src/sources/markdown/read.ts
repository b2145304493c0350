import { groupBy } from "../../maps.ts";
import { type Reader, type SourceReport, severityOf } from "../source.ts";
import { firstSentence, flatten, lettersOf, paragraphs } from "../summary.ts";
import type { Unit } from "./choose.ts";
import { ANY_DATE, DONE_SECTION, dateIn, type Field, fieldOf, isKnownLabel, PROBLEM_LABELS, plain } from "./marks.ts";
import { type Block, outline } from "./outline.ts";
import { titleOf } from "./title.ts";
import { unitsOf } from "./units.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with one
const COLOURS = /\x1b(?:\[[\d;:]{0,64}[mK]|\(B)/g;

/** A log that a person or an agent keeps as Markdown or plain text. */
export const read: Reader = (saved) => {
  // Pasted text brings colour codes and no-break spaces, beside which Markdown sees no heading or bullet.
  const text = saved.replace(COLOURS, "").replaceAll("\u00a0", " ");
  const lines = text.split("\n");
  const reports = unitsOf(outline(text)).flatMap((unit) => reportOf(unit, lines) ?? []);
  return { reports: distinct(reports).flatMap(occurrences), skipped: [] };
};

/** Where a note that was added later starts, in the middle of a paragraph. */
const NOTE =
  /(?<=\S)\s+(?:[-–—] )?[([]?(?:✅ ?)?(?:(?<!NOT )(?:RESOLVED|FIXED)\b|[Ss]een again\b|(?:Update|UPDATE|Note|Resolved|Fixed)(?: [\d-]{10})?:)/;

function reportOf({ block, headings }: Unit, lines: string[]): SourceReport | undefined {
  const fields = fieldsOf(block);
  const field = (...labels: RegExp[]) =>
    labels.map((label) => fields.find((one) => label.test(one.label) && one.value)?.value).find(Boolean);
  const isRow = block.type === "row";
  // A byline may have its report on the very next line.
  const [firstLine = "", ...otherLines] = isRow ? [] : block.text.split("\n");
  const hasByline = otherLines.length > 0 && /\d:\d\d/.test(firstLine) && titleOf(plain(firstLine)).title === "";
  const head = titleOf(plain(hasByline ? firstLine : isRow ? "" : block.text));
  const own = hasByline ? otherLines.join("\n") : head.title;
  const problem = field(...PROBLEM_LABELS);
  // Beside a field that says what went wrong, any other labelled paragraph is a field too.
  const isField = (label = "") => (problem ? label !== "" : isKnownLabel(label));
  const prose = block.children.find(({ type, text }) => type === "paragraph" && !isField(fieldOf(text)?.label));
  const allFields = () => fields.map(({ value }) => value).join(" → ");
  const opening = flatten(plain(own || prose?.text || problem || allFields() || head.names || ""));
  if (!/\p{L}/u.test(opening)) return undefined;

  const isTitle = own !== "" && block.type === "section";
  const body = isRow
    ? fields
        .filter(({ value }) => value)
        .map(({ label, value }) => `${label}: ${value}`)
        .join("\n")
    : bodyOf(block, lines, own ? undefined : prose);
  const beforeNote = opening.slice(0, NOTE.exec(opening)?.index);
  const boldTitle = flatten(plain(/\*\*([^*]{12,})\*\*/.exec(block.text)?.[1] ?? ""));
  const hasParagraphs = block.children.some((child) => child.type === "paragraph" && (own !== "" || child !== prose));
  const summary = isTitle
    ? opening
    : boldTitle.split(" ").length > 3 && opening.startsWith(boldTitle) && !boldTitle.endsWith(":")
      ? boldTitle
      : hasParagraphs
        ? firstSentence(beforeNote)
        : beforeNote;
  const ts =
    head.ts ??
    dateIn(field(/^(?:date|when|time|logged|found|(?:first|last) seen)/) ?? "") ??
    dateIn(headings.findLast(dateIn) ?? "");
  const severity = [
    field(/^severity/, /^priority/),
    ...head.flags,
    ...headings.filter((one) => /^\W*\w+\W*$/.test(one)),
  ];
  return {
    id: `${ts ?? ""} ${lettersOf(firstSentence(summary))}`,
    line: block.start + 1,
    ts,
    summary,
    detail: paragraphs([opening.slice(summary.length), body]),
    severity: severity.some((word) => severityOf(word) === "major") ? "major" : "minor",
    tags: field(/^(?:tags|labels)$/)?.match(/[\p{L}\p{N}][^\s,`]*/gu) ?? (head.tags.length > 0 ? head.tags : undefined),
    done: doneOf(block, head, headings, field(/^(?:status|state)$/)),
  };
}

/** The entry's text after its opening, as it was written. */
function bodyOf({ children }: Block, lines: string[], opening: Block | undefined): string {
  const blocks = children.filter((child) => child !== opening && child.type !== "rule");
  const text = blocks.flatMap(({ start, end }, index) => [
    ...(start > (blocks[index - 1]?.end ?? start) ? [""] : []),
    ...lines.slice(start, end),
  ]);
  const indent = text[0]?.search(/\S|$/) ?? 0;
  return text.map((line) => line.slice(Math.min(indent, line.search(/\S|$/)))).join("\n");
}

function fieldsOf(block: Block): Field[] {
  const cells = block.text.split("\t");
  if (block.type === "row")
    return (block.columns ?? []).map((label, index) => ({
      label: plain(label).toLowerCase(),
      value: plain(cells[index] ?? ""),
    }));
  return block.children.flatMap((child): Field[] => {
    const [label = "", value = ""] =
      child.type === "row" ? child.text.split("\t") : [child.text, child.children[0]?.text];
    if (child.type === "row" || child.type === "section")
      return [{ label: plain(label).replace(/:$/, "").toLowerCase(), value }];
    // Several fields may share a paragraph, or even a line.
    return child.type === "code"
      ? []
      : child.text.split(/\s(?=\*\*[^*\n]{2,30}(?::\*\*|\*\*:))/).flatMap((part) => fieldOf(part) ?? []);
  });
}

const DONE_WORD = /^\W*(?:resolved|fixed|done|closed|addressed|recovered|won['’]?t ?fix|✅|✔)/i;
const DONE_NOTE =
  /(?<!(?:NOT|not|PARTIALLY|PARTLY|[Pp]artially|[Pp]artly|YET|yet) |[\w-])(?:RESOLVED|FIXED)(?![\w-]).*|(?<=^|[.!)✅—] |\()(?:Resolved|Fixed)(?:(?: \([^()]{1,40}\))?:| \(?20\d\d-| (?:in|on|upstream|locally)\b|\.).*/m;

function doneOf(block: Block, head: ReturnType<typeof titleOf>, headings: string[], status = ""): SourceReport["done"] {
  const textOf = ({ type, text, children }: Block): string[] =>
    type === "code" ? [] : [...(type === "row" ? text.split("\t") : [text]).map(flatten), ...children.flatMap(textOf)];
  const text = plain(textOf(block).join("\n"));
  // Code can quote the word, but the reason keeps its code.
  const at =
    /resolved|fixed/i.test(text) && DONE_NOTE.exec(text.replace(/`[^`\n]*`/g, (code) => "_".repeat(code.length)));
  const note =
    at && (head.box !== " " || /^[A-Z]{5}/.test(at[0])) ? text.slice(at.index, at.index + at[0].length) : undefined;
  const section = headings.find((heading) => DONE_SECTION.test(heading));
  const isStruck = /^[^~]{0,40}~~/.test(block.text) && /~~.{8,}~~/s.test(block.text);
  const isTicked = /x/i.test(head.box ?? "") || isStruck || head.flags.some((flag) => DONE_WORD.test(flag));
  if (
    status
      ? !DONE_WORD.test(status) && !isTicked && !section && !/^[A-Z]{5}/.test(note ?? "")
      : !note && !isTicked && !section
  )
    return undefined;
  const said = note ?? (DONE_WORD.test(status) ? flatten(status) : undefined);
  const reason = said ? `: ${said}` : section && !isTicked ? `, under "${section}".` : ".";
  return { reason: `Marked done at the source${reason}`, at: dateIn(said?.slice(0, 40) ?? "") };
}

/** A union merge can leave two copies of an entry, of which one has a tick or a note. */
function distinct(reports: SourceReport[]): SourceReport[] {
  const wholeOf = ({ summary, detail }: SourceReport) => lettersOf(summary + detail);
  const byId = groupBy(reports, ({ id }) => id);
  return [...byId.values()].flatMap((alike) => {
    if (alike.length === 1) return alike;
    const kept: { whole: string; report: SourceReport }[] = [];
    const sorted = alike
      .map((report) => ({ whole: wholeOf(report), report }))
      .sort((a, b) => a.whole.localeCompare(b.whole));
    for (const { whole, report } of sorted) {
      const last = kept.at(-1);
      if (last && whole.startsWith(last.whole)) last.report = { ...report, done: report.done ?? last.report.done };
      else kept.push({ whole, report });
    }
    return kept.map(({ whole, report }) => (kept.length === 1 ? report : { ...report, id: `${report.id} ${whole}` }));
  });
}

const SEEN_AGAIN = new RegExp(`seen\\s+again\\W{0,9}(?:on\\s+)?((?:${ANY_DATE.source}(?:,|\\s+and|;)?\\s*)+)`, "gi");

/** Each dated "seen again" is one more occurrence, which is open if it came after the fix. */
function occurrences(report: SourceReport): SourceReport[] {
  const lists = Array.from(report.detail.matchAll(SEEN_AGAIN), (match) => match[1] ?? "");
  const dates = new Set(lists.flatMap((list) => list.match(new RegExp(ANY_DATE, "g")) ?? []).map(dateIn));
  const { id, done } = report;
  const again = (ts = "") => ({
    ...report,
    id: `${id} again ${ts}`,
    ts,
    done: done?.at && done.at < ts ? undefined : done,
  });
  return [report, ...Array.from(dates, (ts) => again(ts))];
}
