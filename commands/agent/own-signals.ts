import type { Signal, Subject } from "../../src/backlog/signal.ts";
import type { Scope } from "../../src/backlog/view.ts";
import type { Settings } from "../../src/config/schema.ts";
import type { Core } from "../../src/core.ts";
import { type AgentContext, viewOf } from "./context.ts";

interface Tally {
  scope: Scope | undefined;
  /** They decide which owners make an entry major. */
  settings: Settings;
  signals: Map<Subject, Signal>;
  stale: Set<Subject>;
}

const MOST_AGENTS = 256;
const MOST_STALE = 2000;
const talliesByCore = new WeakMap<Core, Map<string, Tally>>();

/** An agent's open signals. Picking its entries out of the backlog on every turn is slow, so only changes are counted. */
export function openSignalsOf(context: AgentContext): Iterable<Signal> {
  const { core, agent, scope } = context;
  const view = viewOf(context);
  const tallies = talliesOf(core);
  const key = JSON.stringify([agent.name, agent.repo, agent.isNamed, agent.ledger]);
  let tally = tallies.get(key);
  if (!tally || tally.scope !== scope || tally.settings !== core.settings) {
    const open = view.signals().filter((signal) => signal.open);
    tally = {
      scope,
      settings: core.settings,
      signals: new Map(open.map((one) => [one.subject, one])),
      stale: new Set(),
    };
  }
  for (const subject of tally.stale) {
    const [signal] = view.withId(subject.id);
    tally.signals.delete(subject);
    if (signal?.open) tally.signals.set(signal.subject, signal);
  }
  tally.stale.clear();

  // A map keeps the order of insertion, so its first agent is the one that asked longest ago.
  tallies.delete(key);
  tallies.set(key, tally);
  if (tallies.size > MOST_AGENTS) tallies.delete(tallies.keys().next().value as string);
  return tally.signals.values();
}

function talliesOf(core: Core): Map<string, Tally> {
  const known = talliesByCore.get(core);
  if (known) return known;
  const tallies = new Map<string, Tally>();
  talliesByCore.set(core, tallies);
  core.backlog.onChange(({ touched }) => {
    for (const [name, { stale }] of tallies) {
      if (stale.size + touched.size > MOST_STALE) tallies.delete(name);
      else for (const subject of touched) stale.add(subject);
    }
  });
  return tallies;
}
