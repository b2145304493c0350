import { DETAIL_LIMIT, REPORT_LIMIT } from "../../../src/ledger/entry.ts";
import type { MASK } from "../../../src/text/secrets.ts";

/** White space before a cut is dropped, and that can be a deep indent. */
const TRIMMED = 40;
/** A copy, which its type keeps equal. Importing the value would bring every pattern for secrets into the page. */
const REDACTED: typeof MASK = "[redacted]";

/** What to say of a detail that was cut. A ledger marks a cut only by an ellipsis, so its place tells it from prose. */
export function cutNotice(detail: string, source: string): string | undefined {
  if (!detail.endsWith("…")) {
    // A captured call has its long values cut, so that it stays JSON.
    const hasCutValue = source === "auto" && /…"[,\]}]/.test(detail);
    return hasCutValue ? "Values that end in … were cut when this was recorded." : undefined;
  }
  const { length } = Array.from(detail);
  // Another writer's secrets are masked after its cut, which changes the length.
  const slack = detail.includes(REDACTED) ? DETAIL_LIMIT / 2 : 0;
  const limit = [DETAIL_LIMIT, REPORT_LIMIT].find((most) => length <= most + slack && length >= most - TRIMMED - slack);
  return limit ? `This was cut to ${limit.toLocaleString("en")} characters when it was recorded.` : undefined;
}

const TOKEN = /"(?:[^"\\]|\\.)*"|[[{]\s*[\]}]|[^\s"[\]{},:]+|\S/g;

/** Indents a JSON object or array. Only white space changes: writing out the parsed value would round long ids. */
export function prettyJson(detail: string): string | undefined {
  if (!/^\s*[[{]/.test(detail)) return undefined;
  try {
    JSON.parse(detail);
  } catch {
    return undefined;
  }
  let depth = 0;
  const lineAt = (step: number) => {
    depth += step;
    return `\n${"  ".repeat(Math.min(depth, 40))}`;
  };
  const parts = Array.from(detail.matchAll(TOKEN), ([token]) => {
    if (token === "{" || token === "[") return token + lineAt(1);
    if (token === "}" || token === "]") return lineAt(-1) + token;
    if (token === ",") return token + lineAt(0);
    return token === ":" ? ": " : token;
  });
  return parts.join("");
}
