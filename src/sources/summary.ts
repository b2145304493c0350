/** A paragraph as one line, however it was wrapped. */
export const flatten = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, " ").trim();

// Four words come first, so that "1." or "e.g." is not taken for a sentence.
const SENTENCE = /^(?:\S+ ){3}.*?(?<!\b(?:e\.g|i\.e|vs|etc|cf)|\.\.| )[.!?]["”)]?(?= )|^[^。]+。/;

/** Of flattened text. */
export const firstSentence = (text: string): string => SENTENCE.exec(text)?.[0] ?? text;

/** One paragraph is a summary as it stands. Several give their first sentence, and the rest as detail. */
export function summarise(text: string): { summary: string; detail: string } {
  const [first = "", ...others] = text.trim().split(/\n[ \t]*\n/);
  const opening = flatten(first);
  const summary = others.length === 0 ? opening : firstSentence(opening);
  return { summary, detail: paragraphs([opening.slice(summary.length), ...others]) };
}

export const paragraphs = (parts: string[]): string =>
  parts
    .map((part) => part.trim())
    .filter(Boolean)
    .join("\n\n");

/** The letters and digits alone, which wrapping, emphasis and punctuation leave as they are. */
export const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
