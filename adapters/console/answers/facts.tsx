import type { HintItem, ReplyItem } from "../../../src/answers/items.ts";
import { plural } from "../../../src/text/words.ts";
import { Badge } from "../ui/marks.tsx";

export const hintFigures = ({ shown, rates }: HintItem): string =>
  `Shown ${plural(shown, "time")}${rates ? ` · reports a day: ${rates.before.per_day} before, ${rates.since.per_day} since` : ""}`;

/** The latest reply and hint, for a signal's facts. */
export function answerFacts({ replies = [], hints = [] }: { replies?: ReplyItem[]; hints?: HintItem[] } = {}) {
  const [reply, hint] = [replies.at(-1), hints.at(-1)];
  return {
    Reply: reply && (
      <>
        {reply.text} <Badge text={reply.status} tone={reply.status === "delivered" ? "good" : "warn"} />
      </>
    ),
    Hint: hint && (
      <>
        {hint.text} <p class="muted">{hintFigures(hint)}</p>
      </>
    ),
  };
}
