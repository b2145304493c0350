import { repliesTo } from "../../src/answers/answers.ts";
import { markedReply } from "../../src/answers/words.ts";
import { filterSignals } from "../../src/backlog/filter.ts";
import { type Item, itemsOf, pageAmong } from "../../src/backlog/list.ts";
import { ownedBy } from "../../src/backlog/ownership.ts";
import { firstOf } from "../../src/backlog/rank.ts";
import type { Signal } from "../../src/backlog/signal.ts";
import type { Kind } from "../../src/ledger/entry.ts";
import { parseFilter } from "../filters.ts";
import { type AgentContext, asCaller, catchUp, problemsOf, viewOf } from "./context.ts";

export interface ReviewOptions {
  kind?: Kind;
  includeResolved?: boolean;
  /** What `friction list` takes, such as "severity:major since:7d timeout". */
  filter?: string;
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

/** `apart` has the ids of the replies that the caller passes on by itself. */
export async function review(
  context: AgentContext,
  { kind, includeResolved, filter: typed = "", limit = 50 }: ReviewOptions = {},
  apart: readonly string[] = [],
): Promise<Review> {
  const { enabled } = await catchUp(context);
  const { core, agent } = context;
  const view = viewOf(context);
  const { filter, sort, page } = await parseFilter(typed, { core, caller: asCaller(agent), now: core.clock() });
  const passing = enabled ? await filterSignals(view, { kind, is: includeResolved ? "any" : "open", ...filter }) : [];
  const inOrder = view.order(sort);
  const order = (a: Signal, b: Signal) => Number(b.open) - Number(a.open) || inOrder(a, b);
  const { counts, total, signals } = pageAmong(
    passing,
    firstOf(passing, page * limit, order).slice((page - 1) * limit),
  );
  const owns = ownedBy(agent);
  const answers = signals.flatMap((signal) => {
    const own = repliesTo(core.history, [signal.subject.id]).filter(
      ({ id, to }) => !apart.includes(id) && to.some(({ author }) => owns(author)),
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
