import { BadEntry } from "../backlog/ingest.ts";
import type { Core } from "../core.ts";
import { randomId } from "../ledger/compose.ts";
import type { Key } from "../ledger/entry.ts";
import { NotAnEntry } from "../ledger/new-lines.ts";
import { apply } from "./apply.ts";
import { Holdings } from "./holdings.ts";
import {
  type Action,
  fingerprintOf,
  type Greeting,
  HUB_ID,
  type LogPage,
  onwardOf,
  type PushedLine,
} from "./protocol.ts";
import { linesToStore } from "./pushed-line.ts";
import { TriageLog } from "./triage-log.ts";

/** The receiving end of `friction push`. It keeps nothing about a push under way, so any replica takes any call. */
export class Hub {
  readonly #core: Core;
  readonly #holdings: Holdings;
  readonly #logs = new Map<string, TriageLog>();

  constructor(core: Core) {
    this.#core = core;
    this.#holdings = new Holdings(core);
  }

  async greet(machine: string): Promise<Greeting> {
    const { state, own, backlog } = this.#core;
    const id = (await state.read(HUB_ID)) || (await state.update(HUB_ID, (kept) => kept || randomId()));
    return {
      machine,
      follows: [...new Set([own, ...backlog.ledgers])].map(({ location }) => fingerprintOf(id, location)),
      onward: await state.read(onwardOf(own.location)),
    };
  }

  async missing(machine: string, keys: readonly Key[]): Promise<Key[]> {
    await this.#holdings.refresh();
    return keys.filter((key) => !this.#holdings.of(machine, key));
  }

  /** Counts the new ones. One bad line adds nothing. */
  add(machine: string, pushed: Iterable<PushedLine>): Promise<number> {
    return this.#core.own.store.append(linesToStore(machine, pushed)).catch((error) => {
      throw error instanceof NotAnEntry ? new BadEntry(`${error.message} Nothing was added.`) : error;
    });
  }

  /** Applies the actions of a machine that had read the log up to `cursor`, and counts the entries that changed. */
  async triage(machine: string, cursor: string, actions: readonly Action[]): Promise<number> {
    const unseen = (await this.#logOf(machine).after(cursor)).actions;
    // A resolve that comes again, after a lost answer or from an old copy of the ledger, must not undo its reopen.
    const undone = new Set(
      unseen.flatMap(({ type, stamp, keys }) => (type === "reopen" ? keys.map((key) => `${key} ${stamp.at}`) : [])),
    );
    const allowed = actions.flatMap((action) => {
      const { type, stamp } = action;
      const keys = action.keys.filter((key) => {
        const held = this.#holdings.of(machine, key);
        const isDone = held?.stamp?.at === stamp.at;
        return held && (type === "reopen" ? isDone : !isDone && !undone.has(`${key} ${stamp.at}`));
      });
      return keys.length > 0 ? [{ ...action, keys }] : [];
    });
    if (allowed.length === 0) return 0;
    const { changed } = await apply(this.#core.own.store, allowed);
    // Logged before it is answered, so that a reopen has something to undo.
    await this.#logOf(machine).after(cursor);
    return changed;
  }

  log(machine: string, cursor: string): Promise<LogPage> {
    return this.#logOf(machine).page(cursor);
  }

  close(): void {
    this.#holdings.stop();
  }

  #logOf(machine: string): TriageLog {
    const log = this.#logs.get(machine) ?? new TriageLog(this.#core.state, this.#holdings, machine);
    this.#logs.set(machine, log);
    return log;
  }
}
