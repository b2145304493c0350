import type { Signal, Subject } from "../../src/backlog/signal.ts";
import type { Scope } from "../../src/backlog/view.ts";
import type { Settings } from "../../src/config/schema.ts";
import type { Core } from "../../src/core.ts";
import { type AgentContext, viewOf } from "./context.ts";

interface OwnSignals {
  scope: Scope | undefined;
  /** They decide which owners make an entry major. */
  settings: Settings;
  signals: Map<Subject, Signal>;
  stale: Set<Subject>;
}

const MOST_AGENTS = 256;
const MOST_STALE = 2000;
const keptByCore = new WeakMap<Core, Map<string, OwnSignals>>();

/** An agent's open signals. Picking its entries out of the backlog on every turn is slow, so only changes are counted. */
export function openSignalsOf(context: AgentContext): Iterable<Signal> {
  const { core, agent, scope } = context;
  const view = viewOf(context);
  const byAgent = keptFor(core);
  const key = JSON.stringify([agent.name, agent.repo, agent.isNamed, agent.ledger]);
  let own = byAgent.get(key);
  if (!own || own.scope !== scope || own.settings !== core.settings) {
    const open = view.signals().filter((signal) => signal.open);
    own = {
      scope,
      settings: core.settings,
      signals: new Map(open.map((one) => [one.subject, one])),
      stale: new Set(),
    };
  }
  for (const subject of own.stale) {
    const [signal] = view.withId(subject.id);
    own.signals.delete(subject);
    if (signal?.open) own.signals.set(signal.subject, signal);
  }
  own.stale.clear();

  // A map keeps the order of insertion, so its first agent is the one that asked longest ago.
  byAgent.delete(key);
  byAgent.set(key, own);
  if (byAgent.size > MOST_AGENTS) byAgent.delete(byAgent.keys().next().value as string);
  return own.signals.values();
}

function keptFor(core: Core): Map<string, OwnSignals> {
  const known = keptByCore.get(core);
  if (known) return known;
  const byAgent = new Map<string, OwnSignals>();
  keptByCore.set(core, byAgent);
  core.backlog.onChange(({ touched }) => {
    for (const [name, { stale }] of byAgent) {
      if (stale.size + touched.size > MOST_STALE) byAgent.delete(name);
      else for (const subject of touched) stale.add(subject);
    }
  });
  return byAgent;
}
