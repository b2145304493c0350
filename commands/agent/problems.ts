import type { Core } from "../../src/core.ts";

const UNNAMED = "A ledger can't be read, so entries may be missing or stale.";

/** `core.problems()` for an agent. It is not told the paths of other agents' ledgers, nor any path through a token. */
export function agentProblems(core: Core, { hasToken = false } = {}): string[] {
  const failing = core.backlog.ledgers.filter(({ store }) => store.health().error);
  if (hasToken) return failing.length > 0 ? [UNNAMED] : [];
  const others = failing.filter(({ role }) => role === "other").map(({ store }) => store.health().error);
  return [...core.problems().filter((problem) => !others.includes(problem)), ...(others.length > 0 ? [UNNAMED] : [])];
}
