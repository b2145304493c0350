import { onCurrentBranch } from "../../src/capture/agent.ts";
import { admitToFile, type Vented, vent as ventThrough } from "../../src/capture/vent.ts";
import type { Vent } from "../../src/capture/vent-line.ts";
import { admitToStore } from "../../src/capture/vent-store.ts";
import { JsonlStore } from "../../src/ledger/jsonl/store.ts";
import { type AgentContext, catchUp } from "./context.ts";

export async function vent(context: AgentContext, given: Vent): Promise<Vented> {
  const { enabled } = await catchUp(context);
  const { core, agent } = context;
  const { store } = core.backlog.ledgers.find(({ role }) => role === "vents") ?? core.own;
  const vented = await ventThrough(given, onCurrentBranch(agent), {
    isEnabled: enabled,
    admit: store instanceof JsonlStore ? admitToFile(store.path) : admitToStore(store, core.state),
    record: (text) => core.own.store.append([{ text }]),
    state: async () => core.state,
    clock: core.clock,
    log: core.log,
  });
  await store.refresh();
  return vented;
}
