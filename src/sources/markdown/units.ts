import { countUnder } from "../../maps.ts";
import { type Candidate, choose, type Unit } from "./choose.ts";
import {
  ANY_DATE,
  BOX,
  DONE_SECTION,
  fieldOf,
  hasMark,
  isKnownLabel,
  isStatement,
  isStateOrDay,
  isTitled,
  NUMBER,
  OPEN_SECTION,
  OPENING_DATE,
  PROBLEM_LABELS,
  plain,
  wordCount,
} from "./marks.ts";
import type { Block } from "./outline.ts";
import { titleOf } from "./title.ts";

const NOT_ENTRIES =
  /^(?=.{0,100}$)\W*(?:\d+\W+)?(?:(?:\w+ )?(?:format|template|legend|instructions|conventions|rules|guidelines|summary|takeaways|scale)|how (?:to|this|it)\b.*|when to\b.*|what (?:to log|belongs|goes|counts|worked|went well|works)\b.*|usage|purpose|about|overview|introduction|conclusions?|tl;dr|(?:table of )?contents|index|examples?|next steps|references|see also)\W*(?:\(.*\))?$/i;
const PLACEHOLDER =
  /YYYY-MM|^\W*(?:<[^<>]+>|\[(?:short |brief )?(?:title|date|description)\])\W*$|^\W*(?:none|nothing)\b.{0,20}$/i;

/** Finds the unit that repeats, by going down through the sections that group entries. */
export function unitsOf(root: Block): Unit[] {
  const isLabel = labelsIn(root);
  const isField = (block: Block) => isLabel(labelOf(block));
  const candidates: Candidate[] = [];
  let hasOpenSection = false;

  const isMarked = (block: Block) => hasMark(block) || hasFields(block);

  function hasFields({ children }: Block): boolean {
    const lines = (child: Block) => (child.type === "paragraph" ? child.text.split("\n").slice(1) : []);
    const labels = children.flatMap((child) => [labelOf(child), ...lines(child).map((line) => fieldOf(line)?.label)]);
    return labels.some((label) => isKnownLabel(label ?? "")) || labels.filter(isLabel).length > 1;
  }

  /** Whether a section holds entries, as opposed to being one. */
  function isGroup(section: Block, isAmongReports: boolean): boolean {
    const heading = plain(section.text);
    hasOpenSection ||= OPEN_SECTION.test(heading);
    if (DONE_SECTION.test(heading) || OPEN_SECTION.test(heading)) return true;
    const parts = section.children.filter((child) => !isField(child));
    const subsections = parts.filter(({ type }) => type === "section");
    if (subsections.some((part) => isMarked(part) && !/^\W*(?:update|note|seen again)/i.test(part.text))) return true;
    if (BOX.test(heading) || (NUMBER.test(heading) && isMarked(section)) || hasFields(section)) return false;
    // Dated lines after a report's own text are notes on it.
    const isReport = (isAmongReports || ANY_DATE.test(heading)) && wordCount(titleOf(heading).title) > 3;
    if (
      isReport &&
      parts[0]?.type === "paragraph" &&
      !startsEntry(parts[0]) &&
      !parts.some((part) => part.type === "item" && isTitled(part))
    )
      return false;
    if (subsections.length > 0 || parts.some(isEntryRow) || parts.some(startsEntry)) return true;
    const items = parts.filter(({ type }) => type === "item");
    if (items.length === 0) return false;
    if (items.every(isMarked) || items.every(isTitled)) return true;
    // Under a date and a title, plain bullets are the report's own.
    if (ANY_DATE.test(heading)) return parts[0] === items[0] && titleOf(heading).title === "";
    return wordCount(heading) <= 4 && !isAmongReports;
  }

  function visit(parent: Block, headings: string[]): void {
    let run = parent;
    const sections = parent.children.filter(({ type }) => type === "section");
    const isAmongReports = sections.filter(isStatement).length > 0.6 * sections.length && sections.length > 2;
    for (const block of withParagraphEntries(parent.children)) {
      if (run === parent || run.type !== block.type) run = block;
      if (PLACEHOLDER.test(plain(block.text).replace(BOX, "").slice(0, 80))) continue;
      if (block.type === "section") {
        const heading = plain(block.text);
        if (NOT_ENTRIES.test(heading)) continue;
        const isTitle = parent === root && block === sections[0];
        if ((isTitle && namesLog(heading)) || isGroup(block, isAmongReports)) {
          // The date in a document's title is not that of the entries that are added later.
          visit(block, isTitle && namesLog(heading) ? headings : [...headings, heading]);
          continue;
        }
      } else if (block.type === "item" ? isInstruction(block) : !isEntryRow(block) && !startsEntry(block)) continue;
      const isFiled = isStateOrDay(headings.at(-1));
      const isMarkedHere = block.type === "paragraph" || isMarked(block) || (isFiled && !block.isNumbered);
      candidates.push({ block, headings, run, isMarked: isMarkedHere });
    }
  }

  /** A list that spells out the fields of an entry. */
  const isInstruction = (item: Block) => isKnownLabel(labelOf(item) ?? "") && item.children.length === 0;

  visit(root, []);
  return choose(candidates, root, hasOpenSection);
}

const namesLog = (heading: string) =>
  /friction|paper ?cuts/i.test(heading) && !NUMBER.test(heading) && !OPENING_DATE.test(heading);

const isEntryRow = ({ columns }: Block) =>
  columns !== undefined &&
  columns.filter(Boolean).length > 1 &&
  columns.some((column) => PROBLEM_LABELS.slice(0, 2).some((label) => label.test(plain(column).toLowerCase())));

/** A paragraph that opens with a date, or with a number in bold. */
const startsEntry = ({ type, text }: Block) =>
  type === "paragraph" && (OPENING_DATE.test(text) || (text.startsWith("**") && NUMBER.test(text.slice(2))));

/** Gives a paragraph that starts an entry the blocks that follow it. In plain text, each dated line starts one. */
function withParagraphEntries(blocks: Block[]): Block[] {
  const result: Block[] = [];
  let entry: Block | undefined;
  for (const block of blocks.flatMap(datedLines)) {
    if (block.type === "section" || block.type === "rule" || OPENING_DATE.test(block.text)) entry = undefined;
    if (startsEntry(block)) entry = { ...block, children: [] };
    else if (entry) {
      entry.children.push(block);
      entry.end = block.end;
      continue;
    }
    result.push(entry ?? block);
  }
  return result;
}

function datedLines(block: Block): Block[] {
  if (block.type !== "paragraph") return [block];
  const parts: Block[] = [];
  for (const [index, line] of block.text.split("\n").entries()) {
    const last = parts.at(-1);
    const at = block.start + index;
    // A sentence that was wrapped before a date goes on with a word or a full stop, not with a separator.
    const isNew = OPENING_DATE.test(line) && /^(?::|\s+[-–—·|[A-Z]|$)/.test(line.replace(OPENING_DATE, ""));
    if (!last || isNew) parts.push({ ...block, text: line, start: at, end: at + 1 });
    else Object.assign(last, { text: `${last.text}\n${line}`, end: at + 1 });
  }
  return parts;
}

function labelOf({ type, text, columns }: Block): string | undefined {
  if (type === "section" || (type === "row" && columns?.length === 3))
    return plain(text.split("\t")[0] ?? "")
      .replace(/[:?]$/, "")
      .toLowerCase();
  return type === "item" || type === "paragraph" ? fieldOf(text)?.label : undefined;
}

/** A label is a field's name if it is a usual one, or if it comes once in each of several places. */
function labelsIn(root: Block): (label: string | undefined) => boolean {
  const places = new Map<string, number>();
  const repeatsInOne = new Set<string>();
  (function count({ children }: Block) {
    const here = new Set<string>();
    for (const child of children) {
      const label = labelOf(child);
      count(child);
      if (!label || /\d/.test(label) || DONE_SECTION.test(label) || OPEN_SECTION.test(label)) continue;
      if (here.has(label)) repeatsInOne.add(label);
      else countUnder(places, label);
      here.add(label);
    }
  })(root);
  return (label = "") => isKnownLabel(label) || ((places.get(label) ?? 0) > 1 && !repeatsInOne.has(label));
}
