import { View } from "../backlog/view.ts";
import type { Core } from "../core.ts";
import type { Hint, SentReply } from "../history/answer.ts";
import { formatTime } from "../text/time.ts";
import { type Rate, ratesAround } from "../themes/rates.ts";
import { progressOf, TIMES_SHOWN } from "./answers.ts";

// Answers as scripts, the HTTP API and the console get them. Absent text is "".

export interface ReplyItem {
  text: string;
  by: string;
  at: string;
  agents: string[];
  status: string;
}

export const replyItem = (reply: SentReply): ReplyItem => ({
  text: reply.text,
  by: reply.by,
  at: formatTime(reply.time),
  agents: [...new Set(reply.to.map(({ author }) => author.agent))],
  status: progressOf(reply),
});

export interface HintItem {
  /** The signal that it was put on, in short and in full. */
  id: string;
  signal_id: string;
  /** Its theme's, as long as that has entries. */
  label: string;
  text: string;
  when: string;
  by: string;
  at: string;
  shown: number;
  rates?: { before: Rate; since: Rate };
}

export function hintItem({ backlog, themes, history }: Core, hint: Hint, now: number): HintItem {
  const [id = ""] = hint.signals;
  const present = hint.signals.map((one) => backlog.signals.withFullId(one)).find(Boolean);
  const theme = present && themes.of(new View(backlog), present.subject);
  return {
    id: backlog.signals.shortId(id),
    signal_id: id,
    label: theme?.label ?? "",
    text: hint.text,
    when: hint.when ?? "",
    by: hint.by,
    at: formatTime(hint.time),
    shown: history.fold(TIMES_SHOWN).get(hint.id) ?? 0,
    rates: theme && ratesAround(theme, hint.time, now),
  };
}
