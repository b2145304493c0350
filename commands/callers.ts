import { isPlatform } from "../src/config/platforms.ts";
import type { Core } from "../src/core.ts";
import { code, type Reply, reply, text } from "../src/reply.ts";
import { agentProblems } from "./agent/problems.ts";
import type { Caller, Right } from "./chat.ts";

/** The most that the caller may do. That is nothing, unless a rule here or the config says otherwise. */
export async function rightOf(caller: Caller, { settings }: Core): Promise<Right | undefined> {
  const { platform } = caller;
  // Whoever has the terminal or the operator's token could edit the ledgers and the config anyway.
  if (platform === "terminal" || platform === "http") return "triage";
  // An agent's name is what confines it to its own entries.
  if (platform === "agent") return caller.agent === undefined ? undefined : "triage";
  if (!isPlatform(platform)) return undefined;
  const { operators, viewers } = settings[platform];
  if (await isAmong(caller, operators)) return "triage";
  return (await isAmong(caller, viewers)) ? "read" : undefined;
}

async function isAmong(caller: Caller, ids: readonly string[]): Promise<boolean> {
  if (ids.includes("*") || ids.includes(caller.id)) return true;
  for (const id of ids) if (await caller.isIn?.(id)) return true;
  return false;
}

export function refusal(caller: Caller, right: Right | undefined): Reply {
  const problem = right ? "You may read the backlog, but only an operator may change it." : "You may not use this yet.";
  return reply("failed", [
    text(`${problem} Your id is ${caller.id}. Whoever runs frictiond can add it to the config file:`),
    code(`${caller.platform}:\n  operators: [${caller.id}]`),
  ]);
}

export const speaksAsOperator = ({ agent, harness }: Caller): boolean => agent === undefined && !harness;

export const inHarness = (harness: string): string =>
  `Only a person speaks to agents as the operator, and this command runs inside ${harness}. Type it in a terminal of your own, in chat or in the console.`;

export const problemsFor = (caller: Caller, core: Core): string[] =>
  caller.agent === undefined ? core.problems() : agentProblems(core);

export const tagOf = ({ platform, id }: Caller) => `${platform}:${id}`;

/** Who and from where, as a stamp records it: "ada (slack:U012AB3CD)". */
export function signatureOf(caller: Caller): string {
  return caller.name === "" || caller.name === caller.id ? tagOf(caller) : `${caller.name} (${tagOf(caller)})`;
}

/** Compares the id alone, since people change their names. */
export function isSignatureOf(caller: Caller, signature: string): boolean {
  return signature === tagOf(caller) || signature.endsWith(` (${tagOf(caller)})`);
}

/** Whether a ledger that matters to this caller can't be read. */
export function hasUnreadLedger(caller: Caller, core: Core): boolean {
  const errors = core.backlog.ledgers.flatMap(({ store }) => store.health().error ?? []);
  return errors.length > 0 && problemsFor(caller, core).some((problem) => errors.includes(problem));
}
