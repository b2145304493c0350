import { stemmer } from "stemmer";
import { COMPLAINT_WORDS, GRAMMAR_WORDS } from "./filler.ts";
import { normalise } from "./normalise.ts";

/** A word, a number, or two neighbouring characters of a script that has no spaces. */
export interface Term {
  /** Normalised. */
  text: string;
  /** A hash of its stem, which its inflections share. */
  stem: number;
  /** How much it says about the subject; 1 for most words. */
  weight: number;
  /** What it is, if it is apt to differ from one report of a problem to the next. */
  variable?: "path" | "number";
}

/** A report has named its subject by here. The rest is its aftermath, or a pasted log. */
export const LONGEST_TEXT = 1000;
const COMPLAINT_WEIGHT = 0.1;
/** Each character is in two pairs. At full weight, a stock phrase in Chinese would drown the names around it. */
const UNSPACED_WEIGHT = 0.5;
/** A remembered piece keeps the whole text that it was cut from in memory. */
const MOST_REMEMBERED = 10_000;

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const UNSPACED_RUN = new RegExp(`([${UNSPACED}]+)`, "u");
const BEYOND_ASCII = /[^ -~]/;
const PATH = /^\W*[\\/]\w|[\\/].*[\\/]|[\w/]\w\.[a-z]{1,5}(?![\w(]|\.\w)/i;
const UUID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/gi;
const LETTERS_AND_DIGITS = /[\p{L}\p{M}\p{N}]+/gu;
/** Letters, perhaps numbered (python3) or abbreviated (e2e, i18n). Any other mix with digits is a number or an id. */
const WORD = /^(?:(?![a-f]+\d)([\p{L}\p{M}]{2,})\d*|(\p{L}\d\d?\p{L}|[g-z]\d|\p{L}+))$/iu;
/** The numbers that name a fault, and so count as words: HTTP statuses, and codes such as TS2307. */
const FAULT_CODE = /^\W*([45]\d\d|[A-Z]{1,3}\d{4})\W*$/;

function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 2;
}

/** The terms in a run of letters and digits. A camel-cased name has several. */
function termsIn(run: string, variable?: "path"): Term[] {
  const match = WORD.exec(run);
  if (!match) return [literal(run.toLowerCase(), 1, "number")];
  return normalise((match[1] ?? run).replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2"))
    .split(" ")
    .filter((text) => !GRAMMAR_WORDS.has(text))
    .map((text) => {
      const weight = COMPLAINT_WORDS.has(text) ? COMPLAINT_WEIGHT : 1;
      return { text, stem: hashOf(stemmer(text)), weight, variable };
    });
}

function literal(text: string, weight: number, variable?: "number"): Term {
  return { text, stem: hashOf(text), weight, variable };
}

const unspacedTerms = (run: string): Term[] =>
  Array.from({ length: Math.max(1, run.length - 1) }, (_, at) => literal(run.slice(at, at + 2), UNSPACED_WEIGHT));

type Reader = (text: string) => Term[];

/** Reads a text piece by piece, and a piece that it has seen before from memory. */
function piecewise(piecesOf: (text: string) => readonly string[], readPiece: Reader): Reader {
  const known = new Map<string, Term[]>();
  return (text) => {
    if (known.size > MOST_REMEMBERED) known.clear();
    const terms: Term[] = [];
    for (const piece of piecesOf(text)) {
      let found = known.get(piece);
      if (!found) {
        found = readPiece(piece);
        known.set(piece, found);
      }
      for (const term of found) terms.push(term);
    }
    return terms;
  };
}

const runsOf = (text: string) => text.replace(UUID, " ").match(LETTERS_AND_DIGITS) ?? [];
const readProse = piecewise(runsOf, (run) => termsIn(run));
const readPath = piecewise(runsOf, (run) => termsIn(run, "path"));

function readSpaced(chunk: string): Term[] {
  const code = FAULT_CODE.exec(chunk)?.[1];
  return code ? [literal(code.toLowerCase(), 1)] : (PATH.test(chunk) ? readPath : readProse)(chunk);
}

function readChunk(chunk: string): Term[] {
  if (!BEYOND_ASCII.test(chunk)) return readSpaced(chunk);
  const parts = chunk.normalize("NFKC").split(UNSPACED_RUN);
  return parts.flatMap((part, at) => (at % 2 ? unspacedTerms(part) : readSpaced(part)));
}

/** The terms of a text in order, without its grammar. */
export const allTermsOf: Reader = piecewise(
  (text) =>
    text
      .slice(0, LONGEST_TEXT)
      .replace(/[\t\n\r]/g, " ")
      .split(" "),
  readChunk,
);

/** The same without numbers and ids. */
export const termsOf: Reader = (text) => allTermsOf(text).filter(({ variable }) => variable !== "number");

/** Equal for texts that differ only in grammar, numbers, ids and paths. Undefined if nothing else is in it. */
export function wordingOf(terms: readonly Term[]): number | undefined {
  let [high, low, words] = [0, 0, 0];
  for (const { stem, variable } of terms) {
    if (variable) continue;
    high = Math.imul(high ^ stem, 0x2c1b3c6d) >>> 0;
    low = Math.imul(low + stem, 0x297a2d39) >>> 0;
    words++;
  }
  return words > 0 ? (high >>> 11) * 2 ** 32 + low : undefined;
}
