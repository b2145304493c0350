import { asLine } from "../backlog/working-state.ts";
import type { Addressee, SentReply } from "../history/answer.ts";
import type { HintMatch } from "./match.ts";

/** Starts each line of an operator's words. `inert` takes these brackets out of all other text. */
const MARK = "⟦OPERATOR⟧";

const marked = (text: string) => text.replace(/^/gm, `${MARK} `);

export const markedReply = ({ text, resolvedAt }: SentReply): string =>
  marked(`${resolvedAt ? "Resolved" : "Reply"}: ${text}`);

/** The agent's own summary stands outside the mark. */
export const replyText = (reply: SentReply, { signal, summary }: Addressee): string =>
  `About your report [${signal.slice(0, 8)}] "${asLine(summary)}":\n${markedReply(reply)}`;

export function hintText({ hint, isSure, forId }: HintMatch): string {
  const doubt = forId ? ` for [${forId}] (which may be another problem)` : " (this may be a known problem)";
  return marked(`Hint${isSure ? "" : doubt}: ${hint.text}`);
}
