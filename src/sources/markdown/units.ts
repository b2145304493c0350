import {
  ANY_DATE,
  ASIDE_DATE,
  BOX,
  dateIn,
  fieldOf,
  isKnownLabel,
  NUMBER,
  OPENING_DATE,
  PROBLEM_LABELS,
  plain,
  wordCount,
} from "./marks.ts";
import type { Block } from "./outline.ts";
import { titleOf } from "./title.ts";

/** A block that is one entry, and the headings above it. */
export interface Unit {
  block: Block;
  headings: string[];
}

interface Candidate extends Unit {
  /** The first of the unbroken run of blocks of its type that it is in. */
  run: Block;
  /** It has a date, a box, a number or fields, which instructions and essays lack. */
  isMarked: boolean;
}

export const DONE_SECTION =
  /^\W*(?:recently |already )?(?:resolved|closed|done|fixed|archived?|completed?|addressed|swept|shipped|won['’]?t ?fix)(?: (?:entries|items|issues|papercuts|frictions?|points|log))*(?:\W*$| ?[(/&—–-]| and | in | on )/i;
const OPEN_SECTION =
  /^\W*(?:(?:open|active|current|unresolved|outstanding|pending|new|inbox|backlog|entries|items|issues|log|papercuts|frictions?|points)\b\W*)+(?:\(.*\))?$/i;
const NOT_ENTRIES =
  /^\W*(?:\d+\W+)?(?:(?:\w+ )?(?:format|template|legend|instructions|conventions|rules|guidelines|summary|takeaways|scale)|how (?:to|this|it)\b.*|when to\b.*|what (?:to log|belongs|goes|counts|worked|went well|works)\b.*|usage|purpose|about|overview|introduction|conclusions?|tl;dr|(?:table of )?contents|index|examples?|next steps|references|see also)\W*(?:\(.*\))?$/i;
const PLACEHOLDER =
  /YYYY-MM|^\W*(?:<[^<>]+>|\[(?:short |brief )?(?:title|date|description)\])\W*$|^\W*(?:none|nothing)\b.{0,20}$/i;

/**
 * Finds the unit that repeats. Where some blocks are marked as entries, they and their like beside them are the
 * entries. Where none is, the file is a log only if it is mostly made of one kind of block.
 */
export function unitsOf(root: Block): Unit[] {
  const isLabel = labelsIn(root);
  const isField = (block: Block) => isLabel(labelOf(block));
  const candidates: Candidate[] = [];

  const isMarked = (block: Block) => hasMark(block) || hasFields(block);

  function hasFields({ children }: Block): boolean {
    const lines = (child: Block) => (child.type === "paragraph" ? child.text.split("\n").slice(1) : []);
    const labels = children.flatMap((child) => [labelOf(child), ...lines(child).map((line) => fieldOf(line)?.label)]);
    return labels.some((label) => isKnownLabel(label ?? "")) || labels.filter(isLabel).length > 1;
  }

  /** Whether a section holds entries, as opposed to being one. */
  function isGroup(section: Block): boolean {
    const heading = plain(section.text);
    if (DONE_SECTION.test(heading) || OPEN_SECTION.test(heading)) return true;
    const parts = section.children.filter((child) => !isField(child));
    const subsections = parts.filter(({ type }) => type === "section");
    if (subsections.some(isMarked)) return true;
    if (BOX.test(heading) || (NUMBER.test(heading) && isMarked(section)) || hasFields(section)) return false;
    if (subsections.length > 0 || parts.some(isEntryRow) || parts.some(startsEntry)) return true;
    const items = parts.filter(({ type }) => type === "item");
    if (items.length === 0) return false;
    if (items.every(isMarked) || items.every(isTitled)) return true;
    // Under a date and a title, plain bullets are the report's own.
    if (ANY_DATE.test(heading)) return parts[0] === items[0] && titleOf(heading).title === "";
    return wordCount(heading) <= 4;
  }

  function visit(parent: Block, headings: string[]): void {
    let run = parent;
    for (const block of withParagraphEntries(parent.children)) {
      if (run === parent || run.type !== block.type) run = block;
      if (PLACEHOLDER.test(plain(block.text).replace(BOX, "").slice(0, 80))) continue;
      if (block.type === "section") {
        const heading = plain(block.text);
        if (NOT_ENTRIES.test(heading)) continue;
        const isTitle = parent === root && block === root.children.find(({ type }) => type === "section");
        if ((isTitle && namesLog(heading)) || isGroup(block)) {
          // The date in a document's title is not that of the entries that are added later.
          visit(block, isTitle && namesLog(heading) ? headings : [...headings, heading]);
          continue;
        }
      } else if (block.type === "item" ? isInstruction(block) : !isEntryRow(block) && !startsEntry(block)) continue;
      const above = headings.at(-1) ?? "";
      const isFiled = DONE_SECTION.test(above) || OPEN_SECTION.test(above) || dateIn(above) !== undefined;
      const isMarkedHere = block.type === "paragraph" || isMarked(block) || (isFiled && !block.isNumbered);
      candidates.push({ block, headings, run, isMarked: isMarkedHere });
    }
  }

  /** A list that spells out the fields of an entry. */
  const isInstruction = (item: Block) => isKnownLabel(labelOf(item) ?? "") && item.children.length === 0;

  visit(root, []);
  return chosen(candidates, root);
}

function chosen(candidates: Candidate[], root: Block): Unit[] {
  // Beside other entries, a table only sums them up.
  const blocks = candidates.filter(({ block }) => block.type !== "row");
  const marked = blocks.filter(({ isMarked }) => isMarked);
  if (marked.length > 0) {
    const runs = new Set(marked.map(({ run }) => run));
    const runsWithMarks = new Set(marked.filter(({ block }) => hasMark(block)).map(({ run }) => run));
    const hasItems = marked.some(({ block }) => block.type === "item");
    // Among headings with dates or numbers, one without is an afterword.
    return blocks.filter(({ block, run, headings, isMarked }) => {
      if (isMarked) return true;
      if (block.type === "section") return runs.has(run) && !runsWithMarks.has(run) && isStatement(block);
      return runs.has(run) || (hasItems && headings.length > 0 && isTitled(block) && !block.isNumbered);
    });
  }
  if (blocks.length < candidates.length) return candidates.filter(({ block }) => block.type === "row");

  // Numbered lists with no titles are steps, and short headings are the topics of an essay.
  const items = blocks.filter(({ block }) => block.type === "item" && (!block.isNumbered || isTitled(block)));
  const sections = blocks.filter(({ block }) => block.type === "section");
  const best = sizeOfAll(items) > sizeOfAll(sections) ? items : sections;
  const areReports = 2 * best.filter(({ block }) => isStatement(block)).length > best.length;
  return areReports && sizeOfAll(best) > 0.6 * sizeOf(root, best[0]?.block.start) ? best : [];
}

/** It opens with a box, or has a date or a number. */
function hasMark(block: Block): boolean {
  const text = plain(block.text.slice(0, 300));
  if (BOX.test(text) || (block.type === "section" ? ANY_DATE : OPENING_DATE).test(text)) return true;
  // "2. Setup" is a chapter.
  return ASIDE_DATE.test(text) || (NUMBER.test(text) && (wordCount(text) > 4 || /^[a-z]/i.test(text)));
}

const sizeOf = (block: Block, fromLine = 0): number =>
  block.children.reduce((sum, child) => sum + sizeOf(child, fromLine), block.start < fromLine ? 0 : block.text.length);
const sizeOfAll = (units: Unit[]) => units.reduce((sum, { block }) => sum + sizeOf(block), 0);

const isTitled = ({ text }: Block) => /^(?:~~)?\*\*/.test(text);
const isStatement = ({ text }: Block) => wordCount(text) >= 4;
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
      else places.set(label, (places.get(label) ?? 0) + 1);
      here.add(label);
    }
  })(root);
  return (label = "") => isKnownLabel(label) || ((places.get(label) ?? 0) > 1 && !repeatsInOne.has(label));
}
