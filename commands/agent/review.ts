import { repliesTo } from "../../src/answers/answers.ts";
import { markedReply } from "../../src/answers/words.ts";
import { type Item, itemsOf, pageAmong } from "../../src/backlog/list.ts";
import { ownedBy } from "../../src/backlog/ownership.ts";
import { firstOf } from "../../src/backlog/rank.ts";
import type { Signal } from "../../src/backlog/signal.ts";
import type { Kind } from "../../src/ledger/entry.ts";
import { type AgentContext, catchUp, problemsOf, viewOf } from "./context.ts";

export interface ReviewOptions {
  kind?: Kind;
  includeResolved?: boolean;
  /** 50 unless given. */
  limit?: number;
}

export interface Review {
  /** Entries of each kind, and signals in all, before the limit. */
  counts: Record<Kind, number>;
  total: number;
  /** Worst first, the open before the resolved. */
  signals: Item[];
  /** By a signal's id, the last replies that the agent was sent about it, marked as the operator's. */
  answers: Record<string, string[]>;
  /** Why the backlog may be incomplete, such as a ledger that can't be read. */
  problems: string[];
}

export async function review(
  context: AgentContext,
  { kind, includeResolved, limit = 50 }: ReviewOptions = {},
): Promise<Review> {
  const { enabled } = await catchUp(context);
  const view = viewOf(context);
  const passing = view
    .signals((subject) => enabled && (!kind || subject.kind === kind))
    .filter(({ open }) => open || includeResolved);
  const worstFirst = view.order();
  const order = (a: Signal, b: Signal) => Number(b.open) - Number(a.open) || worstFirst(a, b);
  const { counts, total, signals } = pageAmong(passing, firstOf(passing, limit, order));
  const owns = ownedBy(context.agent);
  const answers = signals.flatMap((signal) => {
    const own = repliesTo(context.core.history, [signal.subject.id]).filter(({ to }) =>
      to.some(({ author }) => owns(author)),
    );
    return own.length > 0 ? [[view.shortId(signal), own.slice(-3).map(markedReply)]] : [];
  });
  return {
    counts,
    total,
    signals: await itemsOf(view, signals),
    answers: Object.fromEntries(answers),
    problems: problemsOf(context),
  };
}
