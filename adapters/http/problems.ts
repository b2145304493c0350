import { agentProblems } from "../../commands/agent/problems.ts";
import type { Core } from "../../src/core.ts";
import type { Bearer } from "./auth.ts";

/** Why the entries that this caller reaches may be incomplete. An agent is not told the server's paths. */
export function ledgerProblems(core: Core, { grant }: Bearer): string[] {
  if (grant) return agentProblems(core, { hasToken: true });
  return core.backlog.ledgers.flatMap(({ store }) => store.health().error ?? []);
}

export const warningsFor = (core: Core, bearer: Bearer): string[] =>
  bearer.grant ? ledgerProblems(core, bearer) : core.problems();
