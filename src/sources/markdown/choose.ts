import { ANY_DATE, BOX, DONE_SECTION, hasMark, isStatement, isStateOrDay, isTitled } from "./marks.ts";
import type { Block } from "./outline.ts";

/** A block that is one entry, and the headings above it. */
export interface Unit {
  block: Block;
  headings: string[];
}

export interface Candidate extends Unit {
  /** The first of the unbroken run of blocks of its type that it is in. */
  run: Block;
  /** It has a date, a box, a number or fields, which instructions and essays lack. */
  isMarked: boolean;
}

/**
 * Which of the blocks that could be entries are. Where some are marked, they and their like beside them are. Where none
 * is, the file is a log only if it is mostly made of one kind of block.
 */
export function choose(candidates: Candidate[], root: Block, hasOpenSection: boolean): Unit[] {
  // Beside other entries, a table only sums them up.
  const blocks = candidates.filter(({ block }) => block.type !== "row");
  const marked = withoutStrays(blocks.filter(({ isMarked }) => isMarked));
  if (marked.length === 0)
    return blocks.length < candidates.length
      ? candidates.filter(({ block }) => block.type === "row")
      : bulkOf(blocks, root);

  // A tick, a note or a move to "Resolved" marks one entry of an unmarked log, and the others must stay entries.
  const bulk = hasOpenSection || marked.some(isMarkedFromTheStart) ? [] : bulkOf(blocks, root);
  const withNotes = marked.filter((one) => !isDone(one));
  const wasUnmarked = bulk[0]?.block.type === marked[0]?.block.type && 2 * withNotes.length <= bulk.length;
  const kept = new Set([...marked, ...(wasUnmarked ? bulk : [])]);

  const runs = new Set(marked.map(({ run }) => run));
  const runsWithMarks = new Set(marked.filter(({ block }) => hasMark(block)).map(({ run }) => run));
  const hasItems = marked.some(({ block }) => block.type === "item");
  return blocks.filter((candidate) => {
    const { block, run, headings, isMarked } = candidate;
    if (isMarked || kept.has(candidate)) return kept.has(candidate);
    // Among headings with dates or numbers, one without is an afterword.
    if (block.type === "section") return runs.has(run) && !runsWithMarks.has(run) && isStatement(block);
    return runs.has(run) || (hasItems && headings.length > 0 && isTitled(block) && !block.isNumbered);
  });
}

const isDone = ({ block, headings }: Candidate) =>
  /^\[x\]/i.test(block.text) || headings.some((one) => DONE_SECTION.test(one));

const isMarkedFromTheStart = ({ block, headings }: Candidate) =>
  hasMark({ text: block.text.replace(/^\[x\] */i, ""), type: block.type }) ||
  headings.some((one) => ANY_DATE.test(one));

/** The items or the sections, if they read as reports and make up most of the file. */
function bulkOf(blocks: Candidate[], root: Block): Candidate[] {
  // Numbered lists with no titles are steps, and short headings are the topics of an essay.
  const items = blocks.filter(({ block }) => block.type === "item" && (!block.isNumbered || isTitled(block)));
  const sections = blocks.filter(({ block }) => block.type === "section");
  const best = sizeOfAll(items) > sizeOfAll(sections) ? items : sections;
  const areReports = 2 * best.filter(({ block }) => isStatement(block)).length > best.length;
  return areReports && sizeOfAll(best) > 0.6 * sizeOf(root, best[0]?.block.start) ? best : [];
}

/** Where nearly all entries are of one type, a block of another is a legend or a summary, unless it has a date or a box. */
function withoutStrays(marked: Candidate[]): Candidate[] {
  const sections = marked.filter(({ block }) => block.type === "section").length;
  const isStray = ({ type }: Block) =>
    (type === "section" ? sections : marked.length - sections) < 0.25 * marked.length;
  return marked.filter(
    ({ block, headings }) =>
      !isStray(block) ||
      BOX.test(block.text) ||
      ANY_DATE.test(block.text.slice(0, 200)) ||
      isStateOrDay(headings.at(-1)),
  );
}

const sizeOf = (block: Block, fromLine = 0): number =>
  block.children.reduce((sum, child) => sum + sizeOf(child, fromLine), block.start < fromLine ? 0 : block.text.length);
const sizeOfAll = (units: Unit[]) => units.reduce((sum, { block }) => sum + sizeOf(block), 0);
