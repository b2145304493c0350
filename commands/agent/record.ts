import { type Item, itemsOf } from "../../src/backlog/list.ts";
import type { Signal, Subject } from "../../src/backlog/signal.ts";
import { onCurrentBranch, signedBy } from "../../src/capture/agent.ts";
import { frictionLine, type Report } from "../../src/ledger/compose.ts";
import type { Entry } from "../../src/ledger/entry.ts";
import { parseLine } from "../../src/ledger/parse.ts";
import { LIKENESS } from "../../src/themes/themes.ts";
import { type AgentContext, catchUp, viewOf } from "./context.ts";

export interface Recorded {
  /** The signal that the entry began or joined. Absent with `enabled: false`. */
  signal?: Item;
  /** Another of the agent's open signals that seems to be about the same problem. */
  similar?: Item;
}

export async function record(context: AgentContext, report: Report): Promise<Recorded> {
  if (!(await catchUp(context)).enabled) return {};
  const [line] = await append(context, [report]);
  const { kind, summary } = parseLine(line as string) as Entry;
  const view = viewOf(context);
  const own = view.named(kind, summary);
  const isOtherOpen = (subject: Subject) => subject !== own?.subject && view.of([subject])[0]?.open === true;
  const [closest] = await context.core.themes.similar(view, report.summary, 1, isOtherOpen);
  const itemOf = async (signal: Signal | undefined) => signal && (await itemsOf(view, [signal]))[0];
  return {
    signal: await itemOf(own),
    similar: await itemOf(closest && closest.score >= LIKENESS.strong ? closest.signal : undefined),
  };
}

/** Stores the reports under the agent's name, and returns their lines. */
export async function append({ core, agent }: AgentContext, reports: readonly Report[]): Promise<string[]> {
  const lines = reports.map((report) => frictionLine(signedBy(onCurrentBranch(agent), report), core.clock()));
  await core.own.store.append(lines.map((text) => ({ text })));
  return lines;
}
