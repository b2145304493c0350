import { signalsReplied } from "../answers/answers.ts";
import type { BacklogChange } from "../backlog/backlog.ts";
import type { Core } from "../core.ts";
import { messageOf } from "../errors.ts";
import { createQueue } from "../files/queue.ts";
import { ledgerPatterns } from "../ledger/discover.ts";
import type { Ledger } from "../ledger/store.ts";
import { DamagedState, type State } from "../state/state.ts";
import { DAY, SECOND } from "../text/time.ts";
import { plural } from "../text/words.ts";
import { within } from "../within.ts";
import { reasonToPost } from "./decide.ts";
import { Dedup, mayBeMajor } from "./dedup.ts";
import { type DeliveryHealth, type DestinationHealth, HEALTH, runningSenders } from "./health.ts";
import { type Arrived, arrivedMeanwhile, arrivedWith, dispatch, dispatchSurge } from "./intake.ts";
import { migrateAlerts } from "./migrate.ts";
import type { Integration } from "./notifier.ts";
import { DestinationQueue } from "./queue.ts";
import { allDestinations, type Destination, router, TERMINAL, type Traits } from "./routing.ts";
import { AlertStore, type IsHeld } from "./store.ts";
import { Surges } from "./surges.ts";
import { whileHeld } from "./while-held.ts";

/** How long `stop` waits for requests under way. */
const GRACE = 3 * SECOND;

export interface SenderOptions {
  integrationOf(destination: Destination): Integration;
  /** Every alert is also printed there, whatever its route. */
  hasTerminal: boolean;
  /** Where the records are kept, if not in the core's state. */
  state?: State;
  isHeld?: IsHeld;
}

/**
 * Sends a core's alerts from `start` to `stop`. It picks up from the stored records alone, so it can be started at
 * any time. The caller sees to it that only one runs on the same state.
 */
export class Sender {
  readonly #core: Core;
  readonly #options: Required<SenderOptions>;
  readonly #store: AlertStore;
  readonly #dedup: Dedup;
  readonly #surges: Surges;
  readonly #surgesInTurn = createQueue();
  readonly #queues = new Map<string, DestinationQueue>();
  readonly #inTurn = createQueue();
  readonly #healthInTurn = createQueue();
  readonly #stops: (() => unknown)[] = [];
  /** Of a list of ledgers, those whose history has yet to be read. */
  readonly #unread = new WeakMap<readonly Ledger[], Ledger[]>();
  #route: (traits: Traits) => Destination[] = () => [];
  #storedHealth: DestinationHealth[] = [];
  #reading: Promise<void> | undefined;

  private constructor(core: Core, options: Required<SenderOptions>, store: AlertStore) {
    [this.#core, this.#options, this.#store, this.#dedup] = [core, options, store, new Dedup(core, store)];
    this.#surges = new Surges(core, store, this.#dedup, (found) => {
      dispatchSurge(core, found, { queues: this.#queues, route: this.#route });
      void this.caughtUp();
    });
  }

  /** Settles once what is history and what was missed are on record. It does not wait for any delivery. */
  static async start(
    core: Core,
    { state = core.state, isHeld = () => true, ...options }: SenderOptions,
  ): Promise<Sender> {
    const store = await AlertStore.open(state, core.log, isHeld);
    await migrateAlerts(core, state, store);
    const sender = new Sender(core, { ...options, state, isHeld }, store);
    sender.#storedHealth = await state.read(HEALTH).catch(async (error) => {
      if (!(error instanceof DamagedState)) throw error;
      return state.remove(HEALTH.name).then(() => []);
    });
    await sender.#begin();
    return sender;
  }

  health(): DeliveryHealth {
    return { destinations: [...this.#queues.values()].map(({ health }) => health), problem: this.#store.problem };
  }

  /** Settles once every change that the backlog has reported has been reviewed. */
  caughtUp(): Promise<void> {
    return this.#step(() => {});
  }

  /** Settles once each surge so far waits in its queues. Unlike `caughtUp`, it waits for grouping. */
  checkSurges(): Promise<void> {
    return this.#surgesInTurn(() => this.#surges.check()).catch((error) =>
      this.#core.log.error(`Looking for surges failed: ${messageOf(error)}`),
    );
  }

  /** Once this settles, nothing more is sent or stored. A sender that has lost its lock must not save on its way out. */
  async stop({ isSaving = true } = {}): Promise<void> {
    for (const stop of this.#stops.splice(0)) stop();
    if (isSaving) await this.#inTurn(() => {});
    await within(isSaving ? GRACE : 0, Promise.all([...this.#queues.values()].map((queue) => queue.stop())));
    await Promise.all([this.#store.close({ isSaving }), isSaving && this.#storeHealth()]);
  }

  async #begin(): Promise<void> {
    const [core, dedup] = [this.#core, this.#dedup];
    // Changes that come while the missed entries are read join them, since the signals' counts hold both.
    let early: Arrived[] | undefined = [];
    const onChange = (change: BacklogChange) => {
      this.#surges.take(change);
      if (early) early = early.concat(arrivedWith(change, dedup));
      else this.#take(arrivedWith(change, dedup), [...change.touched]);
    };
    this.#stops.push(core.backlog.onChange(onChange));
    this.#surges.begin();
    const missed = await arrivedMeanwhile(core, dedup, this.#store.wasDamaged);
    this.#configure();
    this.#take(missed.concat(early), core.backlog.signals.all.keys());
    early = undefined;
    // Minor entries are not remembered, so those that were missed show only in their signal's count.
    for (const queue of this.#queues.values()) {
      for (const id of queue.records.keys()) {
        queue.hear(id, { at: core.clock(), entries: 0, total: core.backlog.signals.withFullId(id)?.count ?? 0 });
      }
    }
    const timers = [
      setInterval(() => this.#tick(), SECOND / 4).unref(),
      setInterval(() => this.checkSurges(), SECOND).unref(),
      setInterval(() => this.#step(() => this.#expire()), DAY).unref(),
    ];
    runningSenders.set(core, () => this.health());
    this.#stops.push(
      core.config.onChange(() => {
        this.#configure();
        return Promise.all([this.caughtUp(), this.#readLedgers()]);
      }),
      core.history.onChange((added) => {
        const ids = signalsReplied(core.history, added);
        if (ids.length > 0)
          this.#take(
            [],
            ids.map((id) => ({ id })),
          );
      }),
      core.history.onChange((added) => {
        if (!added.some(({ type }) => ["merge", "split", "assign", "unassign", "undo"].includes(type))) return;
        void this.#step(() => this.#queues.forEach((queue) => void queue.reviewAll()));
      }),
      () => timers.forEach(clearInterval),
      () => runningSenders.delete(core),
    );
    await Promise.all([this.#step(() => this.#expire()), this.#readLedgers()]);
    await Promise.all([this.#store.save(), this.#storeHealth()]);
  }

  #step(work: () => unknown): Promise<void> {
    return this.#inTurn(async () => {
      await work();
      for (const queue of this.#queues.values()) queue.wake();
    }).catch((error) => this.#core.log.error(`Alerts hit an unexpected failure: ${messageOf(error)}`));
  }

  #take(arrived: Arrived[], touched: Iterable<{ id: string }>): void {
    dispatch(this.#core, arrived, this.#dedup, { queues: this.#queues, route: this.#route });
    void this.#step(async () => {
      // Another process may have set or lifted a mute a moment ago.
      if (arrived.some(({ isNews }) => isNews)) await this.#core.refreshHistory();
      for (const { id } of touched) for (const queue of this.#queues.values()) queue.review(id);
    });
  }

  /** Waits until the configured ledgers are read to their ends, after which all that they bring is news. */
  async #readLedgers(): Promise<void> {
    const { backlog, paths, settings } = this.#core;
    await this.#core.findLedgers();
    const { ledgers } = backlog;
    await Promise.all(ledgers.filter((one) => !this.#dedup.hasRead(one)).map(({ store }) => store.refresh()));
    // A sender that has stopped meanwhile did not see the end of their history.
    if (this.#stops.length > 0) this.#dedup.markRead(ledgerPatterns(paths, settings), ledgers);
  }

  /** A ledger can also become readable, or be found by a source, with no change to the config. */
  #tick(): void {
    void this.#storeHealth();
    const { ledgers } = this.#core.backlog;
    const unread = (this.#unread.get(ledgers) ?? ledgers).filter((one) => !this.#dedup.hasRead(one));
    this.#unread.set(ledgers, unread);
    if (unread.every(({ store }) => store.health().error)) return;
    this.#reading ??= this.#readLedgers()
      .catch((error) => this.#core.log.error(messageOf(error)))
      .then(() => (this.#reading = undefined));
  }

  #expire(): void {
    for (const queue of this.#queues.values()) queue.reviewAll();
    this.#dedup.expire(this.#core.backlog.occurrences().filter(mayBeMajor));
  }

  /** Keeps a queue for each destination that the settings name. */
  #configure(): void {
    const { settings } = this.#core;
    const terminal = this.#options.hasTerminal ? [TERMINAL] : [];
    const destinations = [...allDestinations(settings), ...terminal];
    const route = router(settings);
    this.#route = (content) => [...route(content), ...terminal];
    for (const to of destinations) {
      const earlier = this.#storedHealth.find(({ id }) => id === to.id);
      const queue = this.#queues.get(to.id) ?? new DestinationQueue(this.#core, this.#store, to, earlier);
      this.#queues.set(to.id, queue);
      queue.connect(whileHeld(this.#options.isHeld, this.#options.integrationOf(to)));
    }
    for (const id of this.#store.destinations) if (!destinations.some((to) => to.id === id)) this.#remove(id);
    for (const queue of this.#queues.values()) queue.reviewAll();
  }

  /** Mending a wrong channel id makes a new destination, so what waited for the old one is routed again. */
  #remove(destination: string): void {
    void this.#queues.get(destination)?.stop();
    this.#queues.delete(destination);
    const [records, storms] = [this.#store.alerts(destination), this.#store.storms(destination)];
    let unsent = 0;
    for (const [id, { news, post }] of records) {
      if (!news || destination === TERMINAL.id || !reasonToPost(news, post, this.#core.settings.alerts)) continue;
      const targets = this.#route(news);
      if (targets.every((to) => to === TERMINAL)) unsent++;
      for (const { id: target, mention } of targets) {
        const queue = this.#queues.get(target);
        if ((queue?.records.get(id)?.touchedAt ?? 0) >= news.heardAt) continue;
        queue?.hear(id, { at: news.heardAt, entries: 0, total: news.count, content: { ...news, mention } });
      }
    }
    const surges = this.#store.surges(destination);
    for (const surge of destination === TERMINAL.id ? [] : surges.values()) {
      // Any destination that has been sent something since has had this surge already, if it was meant to.
      for (const { id, mention } of this.#route(surge)) {
        const queue = this.#queues.get(id);
        if ((queue?.health.lastSuccess ?? 0) < surge.time) queue?.hearSurge({ ...surge, mention });
      }
    }
    for (const section of [records, storms, surges]) for (const key of section.keys()) section.delete(key);
    const what = `${plural(unsent, "alert")} that waited for a removed destination`;
    const advice = '"friction list severity:major" shows the signals.';
    if (unsent > 0) this.#core.log.warn(`No route or channel takes ${what}. ${advice}`);
  }

  #storeHealth(): Promise<void> {
    return this.#healthInTurn(async () => {
      const { destinations } = this.health();
      if (JSON.stringify(destinations) === JSON.stringify(this.#storedHealth)) return;
      await this.#options.state.update(HEALTH, () => destinations);
      this.#storedHealth = destinations;
    }).catch(() => {
      // The store reports a state that can't be written.
    });
  }
}
