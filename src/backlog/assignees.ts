import { FrictionError } from "../errors.ts";
import type { Fold, History } from "../history/history.ts";
import { inertLine } from "../text/inert.ts";
import { mask } from "../text/secrets.ts";
import { nameOf } from "./people.ts";
import type { Subject } from "./signal.ts";

/** Who has each signal, by its id. It outlasts a resolve, so a signal that comes back is still theirs. */
export const ASSIGNEES: Fold<Map<string, string>, "assign" | "unassign"> = {
  kinds: ["assign", "unassign"],
  start: () => new Map(),
  step(assignees, decision) {
    for (const id of decision.signals) {
      if (decision.type === "assign") assignees.set(id, decision.to);
      else assignees.delete(id);
    }
  },
};

/** The name of whoever has the signal with this whole id, even if its entries are gone. */
export function assigneeOf(history: History, id: string): string | undefined {
  const assignee = history.fold(ASSIGNEES).get(id);
  return assignee && nameOf(assignee);
}

export const ASSIGNEE_LIMIT = 120;

/** Gives the signals to a name or signature, or with "" to nobody, as one decision. Returns those that changed. */
export async function assign(
  { history, clock }: { history: History; clock(): number },
  subjects: readonly Subject[],
  assignee: string,
  by: string,
): Promise<Subject[]> {
  const to = mask(inertLine(assignee)).trim();
  if (to.length > ASSIGNEE_LIMIT) throw new FrictionError(`A name has at most ${ASSIGNEE_LIMIT} characters.`);
  const changed = subjects.filter((subject) => (subject.assignee ?? "") !== to);
  const common = { time: clock(), by: mask(by), signals: changed.map(({ id }) => id) };
  if (changed.length > 0)
    await history.record([to ? { type: "assign", to, ...common } : { type: "unassign", ...common }]);
  return changed;
}
