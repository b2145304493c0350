import type { Resolution } from "../backlog/signal.ts";
import { type Selection, type Triaged, triage } from "../backlog/triage.ts";
import type { Core } from "../core.ts";
import { messageOf } from "../errors.ts";
import type { StateDocument } from "../state/state.ts";
import { mask } from "../text/secrets.ts";

// A reopen restores the line byte for byte, so the ledger can't say who did it. Our own reopens leave a note for the
// sender, which may be another process. A stamp is never used twice, so an old note can't be taken for a later reopen.

const KEPT = 1000;

const REOPENS: StateDocument<[signalAndStamp: string, by: string][]> = {
  name: "alerts-reopens",
  version: 1,
  empty: [],
  hasShape: (value) => Array.isArray(value) && value.every((note) => typeof note?.[1] === "string"),
};

const nameOf = (id: string, { at }: Resolution) => `${id} ${at}`;

/** Reopens the selected entries in someone's name; with `at`, only those that bear that stamp. */
export async function reopenAs(core: Core, selection: Selection, by: string, at?: string): Promise<Triaged> {
  const notes = [...resolvesIn(core, selection)].slice(-KEPT).map((name): [string, string] => [name, mask(by)]);
  if (notes.length > 0) {
    // First, since the sender edits the post as soon as the ledger changes.
    await core.state
      .update(REOPENS, (old) => [...old, ...notes].slice(-KEPT))
      .catch((error) => core.log.warn(`Alerts will not say who reopened this. ${messageOf(error)}`));
  }
  return triage(core.backlog, selection, { type: "reopen", at });
}

/** Who undid this resolve, if it was done through us. */
export async function reopenerOf({ state }: Core, id: string, resolve: Resolution): Promise<string | undefined> {
  const notes = await state.read(REOPENS).catch(() => []);
  return notes.findLast(([name]) => name === nameOf(id, resolve))?.[1];
}

function resolvesIn({ backlog }: Core, selection: Selection): Set<string> {
  const names = new Set<string>();
  for (const { ledger: location, keys } of selection) {
    const ledger = backlog.ledgers.find((followed) => followed.location === location);
    for (const key of keys) {
      const { subject, resolution } = (ledger && backlog.occurrence(ledger, key)) ?? {};
      if (subject && resolution) names.add(nameOf(subject.id, resolution));
    }
  }
  return names;
}
