import { ownedBy } from "../backlog/ownership.ts";
import type { Occurrence } from "../backlog/signal.ts";
import { asLine } from "../backlog/working-state.ts";
import type { Core } from "../core.ts";
import type { Addressee, SentReply } from "../history/answer.ts";
import { JsonlStore } from "../ledger/jsonl/store.ts";
import { SECOND } from "../text/time.ts";
import { repliesTo } from "./answers.ts";
import { answersIn } from "./source.ts";
import { claim, dueReplies, type Listener } from "./tell.ts";
import { replyText } from "./words.ts";

/** A look at a file is two `stat` calls, and one at a database is two queries. */
const LOOK_EVERY = { file: 25, database: 250 };
/** A resolve reaches the ledger a moment before the history, which says whether its reason is an operator's. */
const REASON_LAG = SECOND;

/** The replies that an agent was sent since it made this entry, each with the agent's place in it. */
export function repliesSince(core: Core, { agent }: Listener, entry: Occurrence): [SentReply, Addressee][] {
  const owns = ownedBy(agent);
  return repliesTo(core.history, [entry.subject.id]).flatMap((reply): [SentReply, Addressee][] => {
    // A hub's clock may differ from ours, so this goes by the time of the newest entry that the operator had seen.
    const own = reply.to.find(({ author, reportedAt }) => owns(author) && reportedAt >= entry.time);
    return own ? [[reply, { ...own, signal: entry.subject.id, summary: entry.subject.summary }]] : [];
  });
}

/** What the operator said to this entry, once there is a reply or a resolve. Undefined if none came in time. */
export async function waitForAnswer(
  core: Core,
  listener: Listener,
  entry: Occurrence,
  { ms, signal }: { ms: number; signal?: AbortSignal },
): Promise<string | undefined> {
  const { ledger } = entry.origin;
  const pause = ledger.store instanceof JsonlStore ? LOOK_EVERY.file : LOOK_EVERY.database;
  const deadline = Date.now() + ms;
  let resolvedAt: number | undefined;
  for (;;) {
    await Promise.all([core.history.refresh(), ledger.store.refresh()]);
    // A caller that has gone must not use up the reply.
    if (signal?.aborted) return undefined;
    const replies = repliesSince(core, listener, entry);
    if (replies.length > 0) {
      const sent = replies.map(([reply]) => reply);
      const due = dueReplies(sent, { ...listener, isStarting: true }, core.clock());
      await claim(answersIn(core), due).catch(() => {});
      return replies.map((one) => replyText(...one)).join("\n\n");
    }
    const { resolution } = core.backlog.occurrence(ledger, entry.key) ?? {};
    resolvedAt = resolution && (resolvedAt ?? Date.now());
    const isLate = Date.now() >= deadline;
    if (resolution && (!resolution.reason || isLate || Date.now() - (resolvedAt ?? 0) >= REASON_LAG)) {
      const { by, reason } = resolution;
      return `Resolved${by && ` by ${asLine(by)}`}.${reason && ` The ledger gives the reason: ${asLine(reason)}`}`;
    }
    if (isLate) return undefined;
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}
