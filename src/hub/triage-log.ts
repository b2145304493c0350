import type { Core } from "../core.ts";
import { createQueue } from "../files/queue.ts";
import { type Decision, type NewDecision, packKeys, unpackKeys } from "../history/decisions.ts";
import type { Fold } from "../history/history.ts";
import type { Key } from "../ledger/entry.ts";
import { digest } from "../text/digest.ts";
import { actionsFor, areActions, type Move, pageLength } from "./actions.ts";
import type { HubEntries } from "./hub-entries.ts";
import type { Action, LogPage } from "./protocol.ts";

type Sync = Decision<"sync">;

/** For each machine, the latest decision about each of its entries. */
const LATEST: Fold<Map<string, Map<Key, Sync>>, "sync"> = {
  kinds: ["sync"],
  start: () => new Map(),
  step(machines, sync) {
    const latest = machines.get(sync.machine) ?? new Map();
    machines.set(sync.machine, latest);
    for (const key of unpackKeys(sync.keys)) latest.set(key, sync);
  },
};

/**
 * The part of the history that one machine follows: the resolves and reopens of its entries. A cursor is a decision's
 * id, so one from a history that was lost matches nothing. Each read first records how the entries differ from what the
 * history last said of them, and so it misses no change, whichever program or replica made it.
 */
export class TriageLog {
  readonly #core: Core;
  readonly #entries: HubEntries;
  readonly #machine: string;
  readonly #inTurn = createQueue();
  #checked: { last: Sync | undefined; version: number } | undefined;

  constructor(core: Core, entries: HubEntries, machine: string) {
    [this.#core, this.#entries, this.#machine] = [core, entries, machine];
  }

  /** Compacted: an entry that changed many times since the cursor is named once. */
  async page(cursor: string): Promise<LogPage> {
    await this.update();
    const from = this.#seqOf(cursor);
    if (from < 0 && cursor !== "") return { ...(await this.page("")), restarted: true };
    const latest = this.#latest();
    const pending = this.#core.history.decisions.slice(from + 1).flatMap((sync) => {
      if (!this.#isOurs(sync)) return [];
      const keys = unpackKeys(sync.keys).filter((key) => latest.get(key) === sync);
      return keys.length > 0 ? [{ id: sync.id, type: sync.change, stamp: sync.stamp, keys }] : [];
    });
    const page = pending.slice(0, pageLength(pending, 0));
    return {
      actions: page.map(({ type, stamp, keys }) => ({ type, stamp, keys })),
      cursor: page.at(-1)?.id ?? cursor,
      more: page.length < pending.length,
      restarted: false,
    };
  }

  /** Returns the test for whether a stamp was taken off an entry after the cursor. */
  reopenedAfter(cursor: string): (key: Key, at: string) => boolean {
    const { history, own } = this.#core;
    const removed = history.decisions.slice(this.#seqOf(cursor) + 1).flatMap((one) => {
      if (this.#isOurs(one)) return one.change === "reopen" ? [{ stamp: one.stamp, keys: one.keys }] : [];
      const stands = one.type === "reopen" && !history.isUndone(one);
      return stands ? one.removed.filter(({ ledger }) => ledger === own.location) : [];
    });
    const names = new Set(removed.flatMap(({ stamp, keys }) => unpackKeys(keys).map((key) => `${key} ${stamp.at}`)));
    return (key, at) => names.has(`${key} ${at}`);
  }

  /** Records until the history agrees with the entries, which also corrects what a lagging replica has recorded. */
  update(): Promise<void> {
    const { history } = this.#core;
    const lastSync = () => history.decisions.findLast((one) => this.#isOurs(one));
    return this.#inTurn(async () => {
      if (!this.#checked) await this.#migrate();
      for (;;) {
        await history.refreshOrThrow();
        const last = lastSync();
        // The entries are read second, so that we know at least as much as the replica that recorded last.
        await this.#entries.refresh();
        if (last !== lastSync()) continue;
        const { version } = this.#entries;
        const isChecked = this.#checked?.version === version && this.#checked.last === last;
        const actions = isChecked ? [] : actionsFor(this.#unrecorded());
        if (actions.length > 0) await history.record(actions.map((action) => this.#decisionOf(action)));
        else {
          this.#checked = { last, version };
          return;
        }
      }
    });
  }

  #unrecorded(): Move[] {
    const latest = this.#latest();
    const recorded = (sync: Sync | undefined) => (sync?.change === "resolve" ? sync.stamp : undefined);
    const actual = this.#entries.stampsOf(this.#machine);
    const moves: Move[] = [];
    for (const [key, to] of actual) {
      const from = recorded(latest.get(key));
      if (from?.at !== to.at) moves.push({ key, from, to });
    }
    for (const [key, sync] of latest) {
      const from = recorded(sync);
      // An entry that was deleted here was not reopened.
      if (from && !actual.has(key) && this.#entries.of(this.#machine, key)) moves.push({ key, from, to: undefined });
    }
    return moves;
  }

  /** 0.1.0 and 0.2.0 kept each machine's log in a document. Its cursors become ids, so machines carry on. */
  async #migrate(): Promise<void> {
    const { state, history } = this.#core;
    const name = `push-log-${digest(this.#machine)}`;
    const log = await state.read<(Action & { cursor: string })[]>({
      name,
      version: 1,
      empty: [],
      hasShape: areActions,
    });
    if (log.length === 0) return;
    await history.record(log.map((action) => ({ ...this.#decisionOf(action), id: action.cursor })));
    await state.remove(name);
  }

  #decisionOf({ type: change, stamp, keys }: Action): NewDecision {
    const [time, machine] = [this.#core.clock(), this.#machine];
    return { type: "sync", time, by: "hub", signals: [], machine, change, stamp, keys: packKeys(keys) };
  }

  #isOurs(decision: Decision | undefined): decision is Sync {
    return decision?.type === "sync" && decision.machine === this.#machine;
  }

  #seqOf(cursor: string): number {
    const decision = this.#core.history.withId(cursor);
    return this.#isOurs(decision) ? decision.seq : -1;
  }

  #latest(): Map<Key, Sync> {
    return this.#core.history.fold(LATEST).get(this.#machine) ?? new Map();
  }
}
