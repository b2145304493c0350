import { messageOf } from "../../errors.ts";
import type { Key, Stamp } from "../../ledger/entry.ts";
import { listUnder } from "../../maps.ts";
import { DamagedState, type State, type StateDocument } from "../../state/state.ts";
import { digest } from "../../text/digest.ts";
import { actionsFor, actionsOf, areActions, type Move, pageLength, replay } from "../actions.ts";
import { apply, type Recorder } from "../apply.ts";
import type { Action } from "../protocol.ts";
import type { LocalEntry, LocalLedgers, OpenSource } from "./local-ledgers.ts";
import type { Remote } from "./remote.ts";

interface Saved {
  cursor: string;
  /** The hub's stamps at the cursor, also of entries that are not here now. */
  decided: Action[];
  /** The stamps that our entries had after the last exchange. One that differs now was changed here. */
  settled: Action[];
  /** Resolves that were sent and not yet answered, so their stamps may be on the hub. */
  unanswered?: Action[];
}

export interface Exchanged {
  /** Entries that changed on the hub, and here. */
  sent: number;
  taken: number;
  /** One message for each ledger that could not be written. */
  failures: string[];
}

/** Sends our resolves and reopens, and takes the hub's. Losing its state costs only a reopen since the last exchange. */
export class StampSync {
  readonly #remote: Remote;
  readonly #state: State;
  readonly #recorder: Recorder;
  readonly #document: StateDocument<Saved>;
  #cursor = "";
  #decided = new Map<Key, Stamp>();
  #settled = new Map<Key, Stamp>();
  #unanswered: Action[] = [];
  #isSaved = true;

  constructor(remote: Remote, machine: string, state: State, recorder: Recorder) {
    [this.#remote, this.#state, this.#recorder] = [remote, state, recorder];
    this.#document = {
      name: `push-${digest(`${remote.url}\n${machine}`)}`,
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

  /**
   * Notes that these entries are about to be sent, stamps and all. The stamps are still sent as resolves afterwards,
   * because another pusher may get an open copy of the same entry to the hub first.
   */
  async beforeSending(entries: readonly LocalEntry[]): Promise<void> {
    const noted = replay(new Map(), this.#unanswered);
    for (const { hubKey } of entries) this.#settle(hubKey, undefined);
    const moves = entries.map(({ hubKey: key, stamp }) => ({ key, from: noted.get(key), to: stamp }));
    this.#setUnanswered([...this.#unanswered, ...actionsFor(moves).filter(({ type }) => type === "resolve")]);
    await this.#saveAhead();
  }

  /** Undefined if the hub's log is no longer the one that we read: then all must be offered to it again. */
  async exchange(local: LocalLedgers): Promise<Exchanged | undefined> {
    const sent = await this.#send(local);
    if (!(await this.#pull(local))) return undefined;
    const followed = await this.#followHub(local);
    await this.#save().catch((error) =>
      this.#recorder.log.warn(`${messageOf(error)}. A reopen made here before the next push won't be sent.`),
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
    // An unanswered resolve that was reopened here is taken back. One that still stands is among the moves again.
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
      listUnder(bySource, entry.source, { key: entry.key, from: entry.stamp, to, hubKey });
    }
    const outcome = { taken: 0, failures: [] as string[] };
    for (const [source, moves] of bySource) {
      try {
        const { changed, full } = await apply(this.#recorder, source, actionsFor(moves), "hub");
        outcome.taken += changed;
        for (const { key, hubKey, to } of moves) {
          if (full.has(key)) local.unsettled.delete(hubKey);
          else this.#settle(hubKey, to);
        }
        if (full.size > 0)
          this.#recorder.log.warn(`A line of ${source.location} is too near 1 MiB to take the hub's resolve.`);
      } catch (error) {
        outcome.failures.push(messageOf(error));
      }
    }
    // Trimmed entries are forgotten, or one that came back open from an old copy would seem to have been reopened.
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

  /** Saves before a request whose answer may be lost. A failure is reported by the save that ends the exchange. */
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
