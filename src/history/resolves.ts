import type { Stamp } from "../ledger/entry.ts";
import { parseTime } from "../text/time.ts";
import type { NewDecision } from "./decisions.ts";
import type { Fold, History } from "./history.ts";

export interface PastResolve extends Stamp {
  time: number;
}

/** The resolves of each signal that we have not reopened, by its id. They outlast the lines that bore their stamps. */
export const RESOLVES: Fold<Map<string, PastResolve[]>, "resolve" | "reopen"> = {
  kinds: ["resolve", "reopen"],
  start: () => new Map(),
  step(resolves, decision) {
    const isResolve = decision.type === "resolve";
    const replaced = new Set(isResolve ? [decision.at] : decision.removed.map(({ stamp }) => stamp.at));
    const { by, reason = "" } = decision;
    const added = isResolve ? [{ at: decision.at, time: parseTime(decision.at), by, reason }] : [];
    for (const id of decision.signals) {
      resolves.set(id, [...(resolves.get(id) ?? []).filter(({ at }) => !replaced.has(at)), ...added]);
    }
  },
};

/** `stamp` must be masked. */
export function resolveDecision({ at, by, reason }: Stamp, signals: Iterable<string>, now: number) {
  return {
    type: "resolve",
    time: now,
    by,
    reason: reason || undefined,
    at,
    signals: [...signals],
  } satisfies NewDecision;
}

/** Who took this stamp off a signal, if it was done through us. A reopened line is as it was, and can't say. */
export async function reopenerOf(history: History, id: string, { at }: { at: string }): Promise<string | undefined> {
  await history.refresh();
  return history.decisions.findLast(
    (one) => one.type === "reopen" && one.removed.some(({ stamp }) => stamp.at === at) && one.signals.includes(id),
  )?.by;
}
