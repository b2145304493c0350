import { BadEntry } from "../backlog/ingest.ts";
import type { Core } from "../core.ts";
import { randomId } from "../ledger/compose.ts";
import type { Key } from "../ledger/entry.ts";
import { identify, NotAnEntry } from "../ledger/new-lines.ts";
import { actionsFor } from "./actions.ts";
import { exchangeAnswers } from "./answers.ts";
import { apply } from "./apply.ts";
import { HubEntries } from "./hub-entries.ts";
import {
  type Action,
  type AnswersPage,
  fingerprintOf,
  type Greeting,
  HUB_ID,
  type LogPage,
  onwardOf,
  type PushedLine,
  type Told,
} from "./protocol.ts";
import { linesToStore } from "./pushed-line.ts";
import { TriageLog } from "./triage-log.ts";

/** The receiving end of `friction push`. It keeps nothing about a push under way, so any replica takes any call. */
export class Hub {
  readonly #core: Core;
  readonly #entries: HubEntries;
  readonly #logs = new Map<string, TriageLog>();

  constructor(core: Core) {
    this.#core = core;
    this.#entries = new HubEntries(core);
  }

  async greet(machine: string): Promise<Greeting> {
    const { state, own, backlog } = this.#core;
    const id = (await state.read(HUB_ID)) || (await state.update(HUB_ID, (kept) => kept || randomId()));
    return {
      machine,
      follows: [...new Set([own, ...backlog.ledgers])].map(({ location }) => fingerprintOf(id, location)),
      onward: await state.read(onwardOf(own.location)),
      answers: true,
    };
  }

  async missing(machine: string, keys: readonly Key[]): Promise<Key[]> {
    await this.#entries.refresh();
    return keys.filter((key) => !this.#entries.of(machine, key));
  }

  /** Counts the new ones. One bad line adds nothing. */
  async add(machine: string, pushed: Iterable<PushedLine>): Promise<number> {
    try {
      const lines = [...linesToStore(machine, pushed)];
      const added = await this.#core.own.store.append(lines);
      if (added === lines.length) return added;
      // Another pusher may just have sent one of these entries while it was still open.
      const moves = [...identify(lines)].map(({ entry }) => ({ key: entry.key, from: undefined, to: entry.stamp }));
      const resolves = actionsFor(moves);
      if (resolves.length > 0) await this.triage(machine, "", resolves);
      return added;
    } catch (error) {
      throw error instanceof NotAnEntry ? new BadEntry(`${error.message} Nothing was added.`) : error;
    }
  }

  /** Applies the actions of a machine that had read the log up to `cursor`, and counts the entries that changed. */
  async triage(machine: string, cursor: string, actions: readonly Action[]): Promise<number> {
    const log = this.#logOf(machine);
    await log.update();
    // A resolve that comes again, after a lost answer or from an old copy of the ledger, must not undo its reopen.
    const wasReopened = log.reopenedAfter(cursor);
    const allowed = actions.flatMap((action) => {
      const { type, stamp } = action;
      const keys = action.keys.filter((key) => {
        const entry = this.#entries.of(machine, key);
        const bearsIt = entry?.stamp?.at === stamp.at;
        return entry && (type === "reopen" ? bearsIt : !bearsIt && !wasReopened(key, stamp.at));
      });
      return keys.length > 0 ? [{ ...action, keys }] : [];
    });
    if (allowed.length === 0) return 0;
    const { changed } = await apply(this.#core, this.#core.own, allowed, `push:${machine || "operator"}`);
    // It is logged before it is answered, so that a reopen by another program shows as a change.
    await log.update();
    return changed;
  }

  log(machine: string, cursor: string): Promise<LogPage> {
    return this.#logOf(machine).page(cursor);
  }

  answers(machine: string, version: string, told: readonly Told[]): Promise<AnswersPage> {
    return exchangeAnswers(this.#core, machine, version, told);
  }

  close(): void {
    this.#entries.stop();
  }

  #logOf(machine: string): TriageLog {
    const log = this.#logs.get(machine) ?? new TriageLog(this.#core, this.#entries, machine);
    this.#logs.set(machine, log);
    return log;
  }
}
