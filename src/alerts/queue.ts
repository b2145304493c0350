import { setTimeout as sleep } from "node:timers/promises";
import { View } from "../backlog/view.ts";
import type { Core } from "../core.ts";
import { messageOf } from "../errors.ts";
import { mapPaced, startPace } from "../pace.ts";
import { DAY, SECOND } from "../text/time.ts";
import { afterForgetting, afterHearing, editedPost, type Heard } from "./advance.ts";
import { decide, type SignalStatus } from "./decide.ts";
import { Deliverer } from "./deliver.ts";
import type { DestinationHealth } from "./health.ts";
import { coversOpenMajor, shareAlert } from "./merged.ts";
import type { Integration, Notifier } from "./notifier.ts";
import { type Plan, plan, type Task } from "./plan.ts";
import type { AlertRecord, Surge } from "./record.ts";
import { Retry } from "./retry.ts";
import { type Destination, TERMINAL } from "./routing.ts";
import { signalStatus } from "./status.ts";
import type { AlertStore } from "./store.ts";
import { oldestFirst } from "./storms.ts";
import { themeNote } from "./theme-note.ts";

const RECORDS_KEPT = 30 * DAY;
/** Timers stand still while a machine sleeps and the clock does not, so a long wait is taken in parts. */
const LONGEST_TIMER = SECOND / 2;
/** In a storm every new entry starts a round, which reviews all that waits, so idle rounds are spaced out. */
const MANY_TASKS = 50;
const STORM_PAUSE = SECOND / 5;

/** One destination's alerts. Each queue makes one request at a time, so a dead destination delays no other. */
export class DestinationQueue {
  readonly records: Map<string, AlertRecord>;
  /** By the id of the signal that each quotes. */
  readonly surges: Map<string, Surge>;
  readonly #core: Core;
  readonly #deliverer: Deliverer;
  readonly #retry: Retry;
  /** The signals with something due, each with the time when it was last refused. */
  readonly #waiting = new Map<string, number>();
  /** The signals whose merged sets may have changed since their alerts were last shared out. */
  readonly #unshared = new Set<string>();
  #awaitsThemes = false;
  /** Without one, alerts wait for the next `connect`. */
  #notifier: Notifier | undefined;
  #running: Promise<void> | undefined;
  #isWanted = false;
  #isStopped = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(core: Core, store: AlertStore, to: Destination, earlier: DestinationHealth | undefined) {
    [this.#core, this.records, this.#deliverer] = [core, store.alerts(to.id), new Deliverer(core, store, to)];
    this.surges = store.surges(to.id);
    this.#retry = new Retry({ ...earlier, id: to.id, name: to.name, waiting: 0, isFailing: false }, core.log);
  }

  get health(): DestinationHealth {
    const staleStorms = [...this.#deliverer.storms.values()].filter(({ editAt }) => editAt !== undefined);
    return { ...this.#retry.health, waiting: this.#waiting.size + staleStorms.length + this.surges.size };
  }

  connect(integration: Integration): void {
    const wasCutOff = this.#notifier === undefined;
    this.#notifier = "post" in integration ? integration : undefined;
    if (!("post" in integration)) this.#retry.failed(integration, this.#core.clock());
    else if (wasCutOff) this.#retry.health.isFailing = false;
    this.#retry.hurry();
  }

  /** Adds entries to a signal's record. Nothing is sent until the next `review` and `wake`. */
  hear(id: string, heard: Heard): void {
    if (!heard.content && !this.records.has(id)) return;
    this.review(id);
    const old = this.records.get(id);
    const status = old && this.#statusOf(id, old).post?.is;
    const isLive = status === "open" || (status === "gone" && old?.post?.state !== "resolved");
    const adds = heard.entries > 0 || heard.total > (old?.post?.tally ?? old?.news?.count ?? 0);
    if (heard.content || (adds && (isLive || old?.news))) this.records.set(id, afterHearing(old, heard, isLive));
    if (heard.content && !old?.news && !isLive) this.#retry.hurry();
  }

  hearSurge(surge: Surge): void {
    this.surges.set(surge.id, surge);
    this.#retry.hurry();
  }

  /** Call it when a signal may have changed. It returns the request that is due for it. */
  review(id: string): Task | undefined {
    if (this.records.size > 0) this.#unshared.add(id);
    return this.#next(id);
  }

  /** Takes the steps that need no request, and returns the one that does. */
  #next(id: string): Task | undefined {
    const { settings, clock } = this.#core;
    for (let record = this.records.get(id); record; record = this.records.get(id)) {
      if (record.post?.lacksTheme === "awaited") void this.#awaitThemes();
      const due = decide(this.#statusOf(id, record), record, settings.alerts, clock());
      const task = { id, record, due, refusedAt: this.#waiting.get(id) ?? 0 };
      if (due.action === "none") break;
      if (due.action === "forget") this.records.set(id, afterForgetting(record, due.why === "muted"));
      else if (due.action === "edit" && !record.post?.postId) {
        this.#deliverer.edited(task, editedPost(record, due, clock()));
      } else {
        this.#waiting.set(id, task.refusedAt);
        return task;
      }
    }
    this.#waiting.delete(id);
    return undefined;
  }

  /** Compares every record with the backlog, and drops the old ones of signals that have left it. */
  reviewAll(): void {
    const { backlog, settings, clock } = this.#core;
    const oldest = clock() - Math.max(RECORDS_KEPT, settings.alerts.repeat_after);
    for (const [id, { touchedAt }] of this.records) {
      if (!this.review(id) && touchedAt < oldest && !backlog.signals.withFullId(id)) this.records.delete(id);
    }
  }

  /** Sends what is due, now and as time passes. */
  wake(): void {
    this.#isWanted = true;
    if (this.#running || this.#isStopped) return;
    clearTimeout(this.#timer);
    this.#running = this.#run().then((until) => {
      this.#running = undefined;
      if (this.#isWanted) this.wake();
      else if (Number.isFinite(until)) this.#wakeAt(until);
    });
  }

  /** Settles when the request under way, if any, has ended. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    clearTimeout(this.#timer);
    await this.#running;
  }

  #statusOf(id: string, record: AlertRecord): SignalStatus {
    const status = signalStatus(this.#core, id, record);
    const staysOpen = status.post?.is === "resolved" && coversOpenMajor(this.#core, this.records, id);
    return staysOpen ? { ...status, post: { is: "open" } } : status;
  }

  /** Gives each merged set that has changed one alert. */
  async #share(): Promise<void> {
    const { backlog, merges } = this.#core;
    const pace = startPace();
    // The loop also meets the ids that are added while it rests.
    for (const id of this.#unshared) {
      if (pace.due()) await pace.rest();
      this.#unshared.delete(id);
      const subject = backlog.signals.withFullId(id)?.subject;
      if (!subject) continue;
      const set = merges.setByOperatorsOf(subject);
      const { covered, post, news } = this.records.get(id) ?? {};
      if (set.length === 1 && !covered && !post?.signals && !news?.signals) continue;
      shareAlert(this.#core, this.records, set, (before, after) => this.#deliverer.showInStorms(before, after));
      for (const member of set) {
        this.#unshared.delete(member.id);
        this.#next(member.id);
      }
    }
  }

  /** Completes the posts that went out while grouping was behind. */
  async #awaitThemes(): Promise<void> {
    if (this.#awaitsThemes) return;
    this.#awaitsThemes = true;
    // Whoever keeps the themes current reports a failure of grouping.
    await this.#core.themes.ready().catch(() => {});
    this.#awaitsThemes = false;
    if (this.#isStopped) return;
    const lacking = [...this.records].filter(([, { post }]) => post?.lacksTheme === "awaited");
    for (const [id, { post, ...record }] of lacking) {
      const hasMoreToSay = themeNote(this.#core, id, TERMINAL)?.isAlone === false;
      this.records.set(id, { ...record, post: post && { ...post, lacksTheme: hasMoreToSay ? "known" : undefined } });
    }
    for (const [id] of lacking) this.review(id);
    this.wake();
  }

  /** The next surge that is still worth telling of, after however long it has waited. */
  #nextSurge(): Surge | undefined {
    const { backlog, settings, themes } = this.#core;
    for (const [id, surge] of this.surges) {
      const signal = backlog.signals.withFullId(id);
      const signals = signal && (themes.of(new View(backlog), signal.subject)?.all ?? [signal]);
      if (settings.alerts.surges && (signals?.some(({ open, subject }) => open && !subject.muted) ?? true))
        return surge;
      this.surges.delete(id);
    }
    return undefined;
  }

  #wakeAt(time: number): void {
    const left = time - this.#core.clock();
    if (left <= 0) this.wake();
    else if (!this.#isStopped) this.#timer = setTimeout(() => this.#wakeAt(time), Math.min(left, LONGEST_TIMER));
  }

  /** Returns when to run again. */
  async #run(): Promise<number> {
    const { clock } = this.#core;
    for (;;) {
      this.#isWanted = false;
      if (this.#isStopped) return Number.POSITIVE_INFINITY;
      try {
        while (this.#unshared.size > 0) await this.#share();
        const surge = this.#nextSurge();
        if (!this.#notifier || this.health.waiting === 0) return Number.POSITIVE_INFINITY;
        if (clock() < this.#retry.notBefore) return this.#retry.notBefore;
        const tasks = (await mapPaced([...this.#waiting.keys()], (id) => this.#next(id) ?? [])).flat();
        if (this.#isStopped || !this.#notifier) continue;
        const { recent, storms, canEdit } = this.#deliverer;
        const editableAt = canEdit ? this.#retry.editsNotBefore : Number.POSITIVE_INFINITY;
        const next = plan(tasks, { recent, storms: oldestFirst(storms), surge, editableAt }, clock());
        if (next.send === "nothing")
          return tasks.length > MANY_TASKS ? await sleep(STORM_PAUSE, next.until) : next.until;
        await this.#send(this.#notifier, next);
      } catch (error) {
        this.#retry.failed({ status: "retry", error: `a fault in frictiond: ${messageOf(error)}` }, clock());
        return this.#retry.notBefore;
      }
    }
  }

  async #send(notifier: Notifier, next: Exclude<Plan, { send: "nothing" }>): Promise<void> {
    const delivery = await this.#deliverer.send(notifier, next);
    const now = this.#core.clock();
    const isEdit =
      next.send === "one"
        ? ["edit", "retire"].includes(next.task.due.action)
        : "storm" in next && next.storm !== undefined;
    const editLimit = delivery.status === "retry" && isEdit && this.#deliverer.canEdit ? delivery.afterMs : undefined;
    if (delivery.status === "delivered") this.#retry.succeeded(now);
    else if (editLimit !== undefined) this.#retry.editsLimited(editLimit, now);
    else if (delivery.status !== "gone") this.#retry.failed(delivery, now);
    if (delivery.status === "refused" && delivery.isFinal) this.#notifier = undefined;
    await mapPaced(next.send === "one" ? [next.task] : next.send === "folded" ? next.tasks : [], ({ id }) => {
      if (delivery.status !== "retry") this.#waiting.set(id, delivery.status === "refused" ? now : 0);
      this.review(id);
    });
    if (this.health.waiting === 0) this.#retry.drained();
  }
}
