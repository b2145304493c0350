import { hash } from "node:crypto";
import { messageOf } from "../../errors.ts";
import type { Key, Stamp } from "../../ledger/entry.ts";
import type { Log } from "../../log.ts";
import { DamagedState, type State, type StateDocument } from "../../state/state.ts";
import { actionsFor, actionsOf, areActions, type Move, pageLength, replay } from "../actions.ts";
import { apply } from "../apply.ts";
import type { Action } from "../protocol.ts";
import type { LocalEntry, LocalLedgers, OpenSource } from "./local-ledgers.ts";
import type { Remote } from "./remote.ts";

interface Saved {
  cursor: string;
  /** The hub's stamps at the cursor, also of entries that are not here now. */
  decided: Action[];
  /** The stamps that our entries had after the last exchange. One that differs now was changed here. */
  settled: Action[];
  /** Sent with no answer yet, so their stamps may stand on the hub though they are not settled. */
  unanswered?: Action[];
}

export interface Exchanged {
  /** Entries that changed on the hub, and here. */
  sent: number;
  taken: number;
  /** One message for each ledger that could not be written. */
  failures: string[];
}

/** Carries resolves and reopens both ways. Losing its record costs only a reopen made since the last exchange. */
export class StampSync {
  readonly #remote: Remote;
  readonly #state: State;
  readonly #log: Log;
  readonly #document: StateDocument<Saved>;
  #cursor = "";
  #decided = new Map<Key, Stamp>();
  #settled = new Map<Key, Stamp>();
  #unanswered: Action[] = [];
  #isSaved = true;

  constructor(remote: Remote, machine: string, state: State, log: Log) {
    [this.#remote, this.#state, this.#log] = [remote, state, log];
    this.#document = {
      name: `push-${hash("sha256", `${remote.url}\n${machine}`).slice(0, 24)}`,
      version: 1,
      empty: { cursor: "", decided: [], settled: [] },
      hasShape(value) {
        const saved = value as Partial<Saved> | null;
        return (
          typeof saved?.cursor === "string" && [saved.decided, saved.settled, saved.unanswered ?? []].every(areActions)
        );
      },
    };
  }

  async load(): Promise<void> {
    const { cursor, decided, settled, unanswered } = await this.#state.read(this.#document).catch(async (error) => {
      if (!(error instanceof DamagedState)) throw error;
      await this.#state.remove(this.#document.name);
      return this.#document.empty;
    });
    [this.#cursor, this.#decided, this.#settled] = [cursor, replay(new Map(), decided), replay(new Map(), settled)];
    this.#unanswered = unanswered ?? [];
  }

  /** These stamps go with their lines. Sent again as resolves after a lost answer, they would undo a reopen. */
  async travelWith(entries: readonly LocalEntry[]): Promise<void> {
    for (const { hubKey, stamp } of entries) this.#settle(hubKey, stamp);
    await this.#saveAhead();
  }

  /** Undefined if the hub's log is no longer the one that we read: then all must be offered to it again. */
  async exchange(local: LocalLedgers): Promise<Exchanged | undefined> {
    const sent = await this.#send(local);
    if (!(await this.#pull(local))) return undefined;
    const followed = await this.#followHub(local);
    await this.#save().catch((error) =>
      this.#log.warn(`${messageOf(error)}. A reopen made here before the next push won't be sent.`),
    );
    return { sent, ...followed };
  }

  async #send(local: LocalLedgers): Promise<number> {
    const moves: Move[] = [];
    for (const key of local.unsettled) {
      const [entry, from] = [local.entries.get(key), this.#settled.get(key)];
      if (entry && !local.unconfirmed.has(entry) && entry.stamp?.at !== from?.at)
        moves.push({ key, from, to: entry.stamp });
    }
    // Those that still stand here are among the moves again.
    const withdrawn = actionsFor(
      this.#unanswered.flatMap(({ stamp, keys }) =>
        keys.flatMap((key) => {
          const entry = local.entries.get(key);
          return entry && entry.stamp?.at !== stamp.at ? { key, from: stamp, to: undefined } : [];
        }),
      ),
    );
    const changes = actionsFor(moves);
    const ours = [...withdrawn, ...changes];
    this.#setUnanswered([...withdrawn, ...changes.filter(({ type }) => type === "resolve")]);
    await this.#saveAhead();
    let sent = 0;
    for (let start = 0; start < ours.length; ) {
      const end = start + pageLength(ours, start);
      sent += await this.#remote.triage(this.#cursor, ours.slice(start, end));
      start = end;
    }
    for (const { key, to } of moves) this.#settle(key, to);
    this.#setUnanswered([]);
    return sent;
  }

  async #pull(local: LocalLedgers): Promise<boolean> {
    for (;;) {
      const { actions, cursor, more, restarted } = await this.#remote.log(this.#cursor);
      if (restarted) {
        [this.#cursor, this.#decided, this.#settled, this.#isSaved] = ["", new Map(), new Map(), false];
        return false;
      }
      replay(this.#decided, actions);
      for (const { keys } of actions) for (const key of keys) local.unsettled.add(key);
      this.#isSaved &&= cursor === this.#cursor;
      this.#cursor = cursor;
      if (!more) return true;
    }
  }

  /** Gives each entry the hub's stamp, unless it has changed here since ours were sent. */
  async #followHub(local: LocalLedgers): Promise<Omit<Exchanged, "sent">> {
    const bySource = new Map<OpenSource, (Move & { hubKey: Key })[]>();
    for (const hubKey of local.unsettled) {
      const entry = local.entries.get(hubKey);
      if (entry && (local.unconfirmed.has(entry) || entry.stamp?.at !== this.#settled.get(hubKey)?.at)) continue;
      const to = this.#decided.get(hubKey);
      if (!entry || entry.stamp?.at === to?.at) {
        local.unsettled.delete(hubKey);
        continue;
      }
      const move = { key: entry.key, from: entry.stamp, to, hubKey };
      if (!bySource.get(entry.source)?.push(move)) bySource.set(entry.source, [move]);
    }
    const outcome = { taken: 0, failures: [] as string[] };
    for (const [{ store, location }, moves] of bySource) {
      try {
        const { changed, full } = await apply(store, actionsFor(moves));
        outcome.taken += changed;
        for (const { key, hubKey, to } of moves) {
          if (full.has(key)) local.unsettled.delete(hubKey);
          else this.#settle(hubKey, to);
        }
        if (full.size > 0) this.#log.warn(`A line of ${location} is too near 1 MiB to take the hub's resolve.`);
      } catch (error) {
        outcome.failures.push(messageOf(error));
      }
    }
    // Or an entry that was trimmed, and comes back open from an old copy, would pass for reopened.
    if (!this.#isSaved) for (const key of this.#settled.keys()) if (!local.entries.has(key)) this.#settled.delete(key);
    return outcome;
  }

  #settle(key: Key, stamp: Stamp | undefined): void {
    this.#isSaved &&= this.#settled.get(key)?.at === stamp?.at;
    if (stamp) this.#settled.set(key, stamp);
    else this.#settled.delete(key);
  }

  #setUnanswered(actions: Action[]): void {
    this.#isSaved &&= actions.length + this.#unanswered.length === 0;
    this.#unanswered = actions;
  }

  /** Before a request whose answer may be lost. If it fails, so does the save that ends the exchange, which says so. */
  async #saveAhead(): Promise<void> {
    await this.#save().catch(() => {
      this.#isSaved = false;
    });
  }

  async #save(): Promise<void> {
    if (this.#isSaved) return;
    this.#isSaved = true;
    const [decided, settled] = [actionsOf(this.#decided), actionsOf(this.#settled)];
    const saved = { cursor: this.#cursor, decided, settled, unanswered: this.#unanswered };
    await this.#state.update(this.#document, () => saved);
  }
}
