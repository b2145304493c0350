import { clipCodePoints } from "./clip.ts";
import { inert } from "./inert.ts";
import { findSecrets, type Span } from "./secrets/find.ts";
import { MASK } from "./secrets/values.ts";

export { MASK };

/** A mask is shorter than most secrets, so it can bring another within reach of a name. That ends after a few rounds. */
const MOST_ROUNDS = 12;

/** Replaces credentials with `[redacted]`, in time that is linear in the text. Masking twice changes nothing more. */
export function mask(text: string): string {
  if (!text.includes("\x1b")) return maskPlain(text);
  // Colours can stand inside a secret or its name, and are dropped before the text is shown.
  const shown = inert(text);
  const masked = maskPlain(shown);
  if (masked !== shown) return masked;
  // A secret can also stand inside a sequence. No escape may stay beside its mask, or the two would read as a new one.
  const written = maskPlain(text);
  return written === text ? text : maskPlain(written.replaceAll("\x1b", " "));
}

/** A secret that starts within what is kept is seen whole, or far enough to be known. */
const LOOK_PAST = 2000;

/** The start of a text, masked and cut to `limit` code points. It costs the same however long the text is. */
export function maskedStart(text: string, limit: number): string {
  const read = 2 * limit + LOOK_PAST;
  return clipCodePoints(text.length > read ? `${mask(text.slice(0, read)).toWellFormed()}…` : mask(text), limit);
}

function maskPlain(text: string): string {
  let masked = text;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const spans = findSecrets(masked);
    const next = spans.length === 0 ? masked : without(masked, spans);
    if (next === masked) break;
    masked = next;
  }
  return masked;
}

/** Spans that overlap become one mask. */
function without(text: string, spans: Span[]): string {
  let [result, copied] = ["", 0];
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    if (start >= copied) result += text.slice(copied, start) + MASK;
    copied = Math.max(copied, end);
  }
  return result + text.slice(copied);
}
