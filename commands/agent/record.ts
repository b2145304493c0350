import { type Item, itemsOf } from "../../src/backlog/list.ts";
import { onCurrentBranch, signedBy } from "../../src/capture/agent.ts";
import { frictionLine, type Report } from "../../src/ledger/compose.ts";
import type { Entry } from "../../src/ledger/entry.ts";
import { parseLine } from "../../src/ledger/parse.ts";
import { type AgentContext, catchUp, viewOf } from "./context.ts";
import { type Known, knownOf, NOTHING_KNOWN } from "./known.ts";

export interface Recorded extends Known {
  /** The signal that the entry began or joined. Absent with `enabled: false`. */
  signal?: Item;
}

export async function record(context: AgentContext, report: Report): Promise<Recorded> {
  if (!(await catchUp(context)).enabled) return NOTHING_KNOWN;
  const [line] = await append(context, [report]);
  const { kind, summary, detail } = parseLine(line as string) as Entry;
  const view = viewOf(context);
  const own = view.named(kind, summary);
  if (!own) return NOTHING_KNOWN;
  const [signal] = await itemsOf(view, [own]);
  return { signal, ...(await knownOf(context, own.subject, detail)) };
}

/** Stores the reports under the agent's name, and returns their lines. */
export async function append({ core, agent }: AgentContext, reports: readonly Report[]): Promise<string[]> {
  const lines = reports.map((report) => frictionLine(signedBy(onCurrentBranch(agent), report), core.clock()));
  await core.own.store.append(lines.map((text) => ({ text })));
  return lines;
}
