import { oneLine } from "./clip.ts";

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: these patterns exist to find them
const ESCAPE_SEQUENCES =
  /(?:\x1b\[|\x9b)[0-?]{0,64}[ -/]{0,8}[@-~]|\x1b[\]PX^_][^\x07\x1b\x9c]{0,2048}(?:\x07|\x1b\\|\x9c)/g;
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: as above

/**
 * Drops what would act instead of show: terminal sequences, control characters other than tab and newline, and
 * overrides of text direction. Lone surrogates, which platforms refuse, become U+FFFD. The brackets that mark an
 * operator's words to an agent, and those that look like them, become plain ones.
 */
export function inert(text: string): string {
  return text
    .replace(ESCAPE_SEQUENCES, "")
    .replace(CONTROLS, "")
    .replace(/[⟦〚⟬]/g, "[")
    .replace(/[⟧〛⟭]/g, "]")
    .toWellFormed();
}

/** `inert` text with no line break. */
export const inertLine = (text: string): string => inert(oneLine(text));
