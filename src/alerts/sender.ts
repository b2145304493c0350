import type { BacklogChange } from "../backlog/backlog.ts";
import type { Core } from "../core.ts";
import { messageOf } from "../errors.ts";
import { createQueue } from "../files/queue.ts";
import { DETAIL_LIMIT, SUMMARY_LIMIT } from "../ledger/entry.ts";
import type { Ledger } from "../ledger/store.ts";
import { startPace } from "../pace.ts";
import { DamagedState, type State } from "../state/state.ts";
import { clip, clipCodePoints } from "../text/clip.ts";
import { mask } from "../text/secrets.ts";
import { DAY, SECOND } from "../text/time.ts";
import { plural } from "../text/words.ts";
import { within } from "../within.ts";
import { reasonToPost } from "./decide.ts";
import { type DeliveryHealth, type DestinationHealth, HEALTH, runningSenders } from "./health.ts";
import { type Arrivals, type Batch, Intake } from "./intake.ts";
import { Journal } from "./journal.ts";
import { Lane } from "./lane.ts";
import type { Outlet } from "./notifier.ts";
import type { Content } from "./record.ts";
import { allDestinations, type Destination, router, TERMINAL } from "./routing.ts";
import { Storms } from "./storms.ts";

/** How long `stop` waits for requests under way. */
const GRACE = 3 * SECOND;
const NAME_LIMIT = 80;

export interface SenderOptions {
  outletOf(destination: Destination): Outlet;
  /** Every alert is also printed there, whatever its route. */
  hasTerminal: boolean;
  /** Where the records are kept, if not in the core's state. */
  state?: State;
}

/**
 * Sends a core's alerts from `start` to `stop`. It picks up from the stored records alone, so it can be started at
 * any time. The caller sees to it that only one runs on the same state.
 */
export class Sender {
  readonly #core: Core;
  readonly #options: SenderOptions;
  readonly #journal: Journal;
  readonly #intake: Intake;
  readonly #lanes = new Map<string, Lane>();
  readonly #inTurn = createQueue();
  readonly #healthInTurn = createQueue();
  readonly #stops: (() => unknown)[] = [];
  #route: (content: Content) => Destination[] = () => [];
  #storedHealth: DestinationHealth[];

  private constructor(core: Core, options: SenderOptions, journal: Journal, health: DestinationHealth[]) {
    [this.#core, this.#options, this.#journal, this.#storedHealth] = [core, options, journal, health];
    this.#intake = new Intake(core, journal.progress, (id) => journal.has(id));
  }

  /** Settles once what is history and what was missed are on record. It does not wait for any delivery. */
  static async start(core: Core, options: SenderOptions): Promise<Sender> {
    const { state = core.state } = options;
    const journal = await Journal.open(state, core.log, core.clock());
    const health = await state.read(HEALTH).catch(async (error) => {
      if (!(error instanceof DamagedState)) throw error;
      await state.remove(HEALTH.name);
      return [];
    });
    const sender = new Sender(core, options, journal, health);
    await sender.#begin();
    return sender;
  }

  health(): DeliveryHealth {
    return { destinations: [...this.#lanes.values()].map((lane) => lane.health), problem: this.#journal.problem };
  }

  /** Settles once every change that the backlog has reported is in the records. */
  caughtUp(): Promise<void> {
    return this.#inTurn(() => {});
  }

  /** Once this settles, nothing more is sent or stored. */
  async stop(): Promise<void> {
    for (const stop of this.#stops.splice(0)) stop();
    await this.caughtUp();
    this.#intake.noteLedgers();
    await within(GRACE, Promise.all([...this.#lanes.values()].map((lane) => lane.stop())));
    await Promise.all([this.#journal.close(), this.#storeHealth()]);
  }

  /** Stops at once and stores nothing more, for when the records are no longer ours. */
  async abandon(): Promise<void> {
    for (const stop of this.#stops.splice(0)) stop();
    this.#journal.abandon();
    await this.caughtUp();
    for (const lane of this.#lanes.values()) void lane.stop();
  }

  async #begin(): Promise<void> {
    const core = this.#core;
    const missed = this.#intake.missed();
    const begun = this.#step(async () => {
      await this.#configure();
      await this.#take(await missed);
    });
    const timers = [
      setInterval(() => this.#storeHealth(), SECOND / 4).unref(),
      setInterval(() => this.#step(() => this.#reviewAll()), DAY).unref(),
    ];
    runningSenders.set(core, () => this.health());
    this.#stops.push(
      core.backlog.onChange((change) => {
        const batch = this.#intake.of(change);
        void this.#step(async () =>
          this.#take(change.arrival === "appeared" ? await this.#intake.withoutMuted(batch) : batch, change),
        );
        if (change.arrival === "history" && change.entries.length > 0) this.#awaitHistory(change.ledger);
      }),
      core.config.onChange(() => void this.#step(() => this.#configure())),
      () => timers.forEach(clearInterval),
      () => runningSenders.delete(core),
    );
    await begun;
    await Promise.all([this.#journal.save(), this.#storeHealth()]);
  }

  /** `work` says whether what it changed must be stored at once. */
  #step(work: () => Promise<unknown>): Promise<void> {
    return this.#inTurn(async () => {
      const isUrgent = await work();
      this.#intake.noteLedgers();
      for (const lane of this.#lanes.values()) lane.wake();
      // After the lanes have begun, so that one write also holds what they are about to send.
      if (isUrgent) this.#journal.saveShortly();
      else this.#journal.saveSoon();
    }).catch((error) => this.#core.log.error(`Alerts hit an unexpected failure: ${messageOf(error)}`));
  }

  async #take({ arrivals, markRead }: Batch, change?: BacklogChange): Promise<boolean> {
    // Another process may have lifted a mute a moment ago.
    if (arrivals.length > 0) await this.#core.refreshMutes();
    const pace = startPace();
    let hasNews = false;
    for (const one of arrivals) {
      if (!one.last.subject.muted && this.#tell(one)) hasNews = true;
      if (pace.due()) await pace.rest();
    }
    markRead();
    for (const { type, occurrence } of change?.entries ?? []) {
      if (type === "recorded") continue;
      const entry = { ledger: occurrence.origin.ledger.location, key: occurrence.key };
      for (const lane of this.#lanes.values()) lane.notice(occurrence.subject.id, entry);
      if (pace.due()) await pace.rest();
    }
    for (const { id } of change?.touched ?? []) {
      if (!this.#journal.has(id)) continue;
      for (const lane of this.#lanes.values()) lane.review(id);
      if (pace.due()) await pace.rest();
    }
    // A trim may take the entry, and a mute may be lifted, before the next start.
    return hasNews || arrivals.some(({ last }) => last.subject.muted);
  }

  /** History comes in pieces, and a store's `refresh` settles after the last. */
  #awaitHistory(ledger: Ledger): void {
    const ended = () => this.#step(async () => this.#intake.historyEnded(ledger));
    ledger.store.refresh().then(ended, ended);
  }

  /** Returns whether they were major. */
  #tell(arrivals: Arrivals): boolean {
    const { last, entries, total, mayBeKnown } = arrivals;
    const { id } = last.subject;
    const content = last.origin.severity === "major" ? contentOf(arrivals, this.#core) : undefined;
    const isKnownTo = (lane: Lane) => last.time <= (lane.records.get(id)?.newest ?? 0);
    if (mayBeKnown && (!content || [...this.#lanes.values()].some(isKnownTo))) return false;
    const targets = content ? this.#route(content) : [];
    for (const [destination, lane] of this.#lanes) {
      const target = targets.find((one) => one.id === destination);
      lane.hear(id, { entries, total, content: target && content, mention: target?.mention });
    }
    return content !== undefined;
  }

  /** Keeps a lane for each destination that the settings name. */
  async #configure(): Promise<void> {
    const { settings } = this.#core;
    const terminal = this.#options.hasTerminal ? [TERMINAL] : [];
    const destinations = [...allDestinations(settings), ...terminal];
    const route = router(settings);
    this.#route = (content) => [...route(content), ...terminal];
    for (const to of destinations) {
      const earlier = this.#storedHealth.find(({ id }) => id === to.id);
      const lane = this.#lanes.get(to.id) ?? new Lane(this.#core, this.#journal, to, earlier);
      this.#lanes.set(to.id, lane);
      lane.connect(this.#options.outletOf(to));
    }
    await this.#reviewAll();
    for (const id of this.#journal.destinations) if (!destinations.some((to) => to.id === id)) this.#retire(id);
  }

  async #reviewAll(): Promise<void> {
    for (const lane of this.#lanes.values()) await lane.reviewAll();
  }

  /** Mending a wrong channel id makes a new destination, so what waited for the old one is routed again. */
  #retire(destination: string): void {
    void this.#lanes.get(destination)?.stop();
    this.#lanes.delete(destination);
    const { settings, log } = this.#core;
    let unsent = 0;
    for (const [id, { news, post }] of [...this.#journal.of(destination)]) {
      this.#journal.set(destination, id, null);
      if (!news || destination === TERMINAL.id || !reasonToPost(news, post, settings.alerts)) continue;
      const targets = this.#route(news);
      if (targets.every((to) => to === TERMINAL)) unsent++;
      for (const { id: target, mention } of targets) {
        const lane = this.#lanes.get(target);
        if ((lane?.records.get(id)?.newest ?? -1) >= news.time) continue;
        lane?.hear(id, { entries: 1, total: news.count, content: news, mention });
      }
    }
    if (unsent > 0) {
      const what = `${plural(unsent, "alert")} that waited for a removed destination`;
      log.warn(`No route or channel takes ${what}. "friction list severity:major" shows the signals.`);
    }
    new Storms(this.#journal.storms, destination).clear();
  }

  #storeHealth(): Promise<void> {
    return this.#healthInTurn(async () => {
      const { destinations } = this.health();
      if (JSON.stringify(destinations) === JSON.stringify(this.#storedHealth)) return;
      await (this.#options.state ?? this.#core.state).update(HEALTH, () => destinations);
      this.#storedHealth = destinations;
    }).catch(() => {
      // The journal reports a state that can't be written.
    });
  }
}

function contentOf({ last, detail, total, prior }: Arrivals, { settings }: Core): Content {
  const { subject, origin } = last;
  return {
    id: subject.id,
    kind: subject.kind,
    summary: clipCodePoints(subject.summary, 5 * SUMMARY_LIMIT),
    owner: origin.owner,
    source: origin.source,
    agent: clip(origin.agent, NAME_LIMIT),
    tool: clip(origin.tool, NAME_LIMIT),
    entry: { ledger: origin.ledger.location, key: last.key },
    time: last.time,
    detail: settings.alerts.detail ? clipCodePoints(mask(detail), DETAIL_LIMIT) : "",
    count: total,
    prior,
  };
}
