import { progressOf, repliesTo } from "../src/answers/answers.ts";
import { hintsOn } from "../src/answers/decide.ts";
import { type HintItem, hintItem, replyItem } from "../src/answers/items.ts";
import type { Signal } from "../src/backlog/signal.ts";
import type { CommandAction, Row } from "../src/reply.ts";
import { clip } from "../src/text/clip.ts";
import { ago, parseTime } from "../src/text/time.ts";
import { plural } from "../src/text/words.ts";
import type { Rate } from "../src/themes/rates.ts";
import type { Context } from "./command.ts";

export const showRate = ({ per_day, reports, days }: Rate): string =>
  `${per_day} a day (${plural(reports, "report")} in ${plural(Math.round(days), "day")})`;

export const replyAction = (id: string): CommandAction => ({ label: "Reply", command: `reply id:${id}` });
export const hintAction = (id: string): CommandAction => ({ label: "Hint", command: `hint id:${id}` });

export function hintRow({ id, label, text, when, at, shown, rates }: HintItem, now: number): Row {
  const notes = [
    label && `for “${clip(label, 80)}”`,
    when && `when:"${when}"`,
    ago(parseTime(at), now),
    `shown ${plural(shown, "time")}`,
    rates && `reports a day: ${rates.before.per_day} before, ${rates.since.per_day} since`,
  ];
  return { id, title: text, notes: notes.filter((note) => !!note) as string[] };
}

/** How the latest reply to a signal's open entries stands, such as "waiting". Undefined if they have had none. */
export function replyStatus({ core }: Context, { subject, firstSeen }: Signal): string | undefined {
  const latest = repliesTo(core.history, [subject.id]).findLast(({ resolvedAt }) => !resolvedAt);
  return latest?.to.some(({ reportedAt }) => reportedAt >= firstSeen) ? progressOf(latest) : undefined;
}

/** What `show` says of the answers to these signals. It tells of other agents, so an agent gets none of it. */
export function answersShown({ core, caller, now }: Context, signals: readonly Signal[], theme = signals) {
  if (caller.agent !== undefined) return { facts: {}, data: {} };
  const ids = signals.map(({ subject }) => subject.id);
  const replies = repliesTo(core.history, ids).slice(-10).map(replyItem);
  const hints = hintsOn(core, { all: theme }).map((one) => hintItem(core, one, now));
  const [reply, hint] = [replies.at(-1), hints.at(-1)];
  const facts = {
    Reply: reply && `${reply.text} (${reply.status})`,
    Hint: hint && `${hint.text}${hint.when && ` when:"${hint.when}"`} (shown ${plural(hint.shown, "time")})`,
    "Before the hint": hint?.rates && showRate(hint.rates.before),
    "Since the hint": hint?.rates && showRate(hint.rates.since),
  };
  return { facts, data: { replies, hints } };
}
