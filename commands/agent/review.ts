import { type Item, itemsOf, pageAmong } from "../../src/backlog/list.ts";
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
  return { counts, total, signals: await itemsOf(view, signals), problems: problemsOf(context) };
}
