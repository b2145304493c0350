import { shownSummary, signalId } from "../backlog/signal.ts";
import { messageOf } from "../errors.ts";
import { type NewDecision, packKeys } from "../history/decisions.ts";
import type { History } from "../history/history.ts";
import { resolveDecision } from "../history/resolves.ts";
import { serialise } from "../ledger/compose.ts";
import { type Key, LINE_LIMIT } from "../ledger/entry.ts";
import type { Edit, Ledger, Store } from "../ledger/store.ts";
import type { Log } from "../log.ts";
import { mask } from "../text/secrets.ts";
import type { Clock } from "../text/time.ts";
import type { Action } from "./protocol.ts";

/** The room that the names of a stamp's fields take. */
const NAMES_BYTES = 32;

export interface Recorder {
  history: History;
  log: Log;
  clock: Clock;
}

type Target = Pick<Ledger, "store" | "location">;

/**
 * Applies the actions that came from the other side of a push, and records them. A reopen doesn't say who made it,
 * so it goes under the name `from`. `full` holds the lines that had no room for their stamp.
 */
export async function apply(recorder: Recorder, ledger: Target, actions: readonly Action[], from: string) {
  const { changed, full } = await amend(ledger.store, actions);
  await record(recorder, ledger, actions, changed, from).catch((error) =>
    recorder.log.warn(`The history will lack what ${from} resolved or reopened. ${messageOf(error)}`),
  );
  return { changed: changed.length, full };
}

const editOf = ({ type, stamp, keys }: Action): Edit => ({
  keys,
  amendment: type === "resolve" ? { type, stamp } : { type, at: stamp.at },
});

/** A line with no room for its stamp is left alone, or it would hold up all the others. */
async function amend(store: Store, actions: readonly Action[]): Promise<{ changed: Key[]; full: Set<Key> }> {
  const full = new Set<Key>();
  try {
    return { changed: await store.amend(actions.map(editOf)), full };
  } catch (error) {
    for (const { stamp, keys } of actions.filter(({ type }) => type === "resolve")) {
      const room = LINE_LIMIT - Buffer.byteLength(serialise(stamp)) - NAMES_BYTES;
      for (const { entry, text } of await store.read(keys)) if (Buffer.byteLength(text) > room) full.add(entry.key);
    }
    if (full.size === 0) throw error;
  }
  const rest = actions.map((action) => editOf({ ...action, keys: action.keys.filter((key) => !full.has(key)) }));
  return { changed: await store.amend(rest), full };
}

async function record(
  { history, clock }: Recorder,
  ledger: Target,
  actions: readonly Action[],
  changed: Key[],
  from: string,
) {
  const lines = await ledger.store.read(changed);
  const ids = new Map(lines.map(({ entry }) => [entry.key, signalId(entry.kind, shownSummary(entry.summary))]));
  const decisions = actions.flatMap((action): NewDecision[] => {
    const keys = action.keys.filter((key) => ids.has(key));
    if (keys.length === 0) return [];
    const signals = [...new Set(keys.map((key) => ids.get(key) as string))];
    const stamp = { at: action.stamp.at, by: mask(action.stamp.by), reason: mask(action.stamp.reason) };
    if (action.type === "resolve") return [{ ...resolveDecision(stamp, signals, clock()), found: true }];
    const removed = [{ stamp, ledger: ledger.location, keys: packKeys(keys) }];
    return [{ type: "reopen", time: clock(), by: from, signals, removed }];
  });
  await history.record(decisions);
}
