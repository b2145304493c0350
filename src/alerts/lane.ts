import { setTimeout as sleep } from "node:timers/promises";
import type { Core } from "../core.ts";
import { messageOf } from "../errors.ts";
import { startPace } from "../pace.ts";
import { DAY, SECOND } from "../text/time.ts";
import { afterForgetting, afterHearing, editedPost, type Heard, withPost } from "./advance.ts";
import { Backoff } from "./backoff.ts";
import { Courier } from "./courier.ts";
import { decide } from "./decide.ts";
import type { DestinationHealth } from "./health.ts";
import type { Journal } from "./journal.ts";
import type { Delivery, Notifier, Outlet } from "./notifier.ts";
import { type Plan, plan, type Task } from "./plan.ts";
import type { AlertRecord, EntryRef } from "./record.ts";
import type { Destination } from "./routing.ts";
import { signalState } from "./standing.ts";

const RECORDS_KEPT = 30 * DAY;
/** Timers stand still while a machine sleeps, and the clock does not. */
const LONGEST_NAP = SECOND / 2;
const MANY_TASKS = 50;
const STORM_REST = SECOND / 5;

/** One destination's queue. Each runs alone, one request at a time, so a dead one delays no other. */
export class Lane {
  readonly records: ReadonlyMap<string, AlertRecord>;
  readonly #id: string;
  readonly #core: Core;
  readonly #journal: Journal;
  readonly #courier: Courier;
  readonly #backoff: Backoff;
  /** The signals with something due, each with the time when it was last refused. */
  readonly #waiting = new Map<string, number>();
  /** Without one, alerts wait for the next `connect`. */
  #notifier: Notifier | undefined;
  #running: Promise<void> | undefined;
  #isWanted = false;
  #isStopped = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(core: Core, journal: Journal, to: Destination, earlier: DestinationHealth | undefined) {
    [this.#id, this.#core, this.#journal, this.records] = [to.id, core, journal, journal.of(to.id)];
    this.#courier = new Courier(core, journal, to);
    this.#backoff = new Backoff({ ...earlier, id: to.id, name: to.name, waiting: 0, isFailing: false }, core.log);
  }

  get health(): DestinationHealth {
    return { ...this.#backoff.health, waiting: this.#waiting.size + this.#courier.storms.stale.length };
  }

  connect(outlet: Outlet): void {
    const wasCutOff = this.#notifier === undefined;
    this.#notifier = "post" in outlet ? outlet : undefined;
    if (!("post" in outlet)) this.#backoff.failed(outlet, this.#core.clock());
    else if (wasCutOff) this.#backoff.health.isFailing = false;
    this.#backoff.hurry();
  }

  hear(id: string, heard: Heard): void {
    if (!heard.content && !this.records.has(id)) return;
    this.review(id);
    const old = this.records.get(id);
    const standing = old && signalState(this.#core, id, old).post?.is;
    const isLive = standing === "open" || (standing === "gone" && old?.post?.state !== "resolved");
    if (!heard.content && !isLive && !old?.news) return;
    this.#journal.set(this.#id, id, afterHearing(old, heard, isLive, this.#core.clock()));
    if (this.review(id)?.due.action === "post" && !old?.news) this.#backoff.hurry();
  }

  /** An entry was resolved or reopened. If a trim took the posted one, this one stands in for it. */
  notice(id: string, entry: EntryRef): void {
    const record = this.records.get(id);
    if (record?.post && signalState(this.#core, id, record).post?.is === "gone") {
      this.#journal.set(this.#id, id, withPost(record, { entry }));
    }
  }

  /** Takes the steps that need no request, and returns the one that does. */
  review(id: string): Task | undefined {
    const now = this.#core.clock();
    for (let record = this.records.get(id); record; record = this.records.get(id)) {
      const due = decide(signalState(this.#core, id, record), record, this.#core.settings.alerts, now);
      if (due.action === "none") break;
      if (due.action === "forget") {
        this.#journal.set(this.#id, id, afterForgetting(record, due.why === "muted"));
      } else if (due.action === "edit" && !record.post?.postId) {
        this.#courier.edited({ id, record, due, refusedAt: 0 }, editedPost(record, due, now));
      } else {
        const refusedAt = this.#waiting.get(id) ?? 0;
        this.#waiting.set(id, refusedAt);
        return { id, record, due, refusedAt };
      }
    }
    this.#waiting.delete(id);
    return undefined;
  }

  /** Compares every record with the backlog, and drops the old ones of signals that have left it. */
  async reviewAll(): Promise<void> {
    const { backlog, settings, clock } = this.#core;
    const oldest = clock() - Math.max(RECORDS_KEPT, settings.alerts.repeat_after);
    const pace = startPace();
    for (const [id, { touchedAt }] of this.records) {
      if (!this.review(id) && touchedAt < oldest && !backlog.signals.withFullId(id)) {
        this.#journal.set(this.#id, id, null);
      }
      if (pace.due()) await pace.rest();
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

  #wakeAt(time: number): void {
    const left = time - this.#core.clock();
    if (left <= 0) this.wake();
    else if (!this.#isStopped) this.#timer = setTimeout(() => this.#wakeAt(time), Math.min(left, LONGEST_NAP));
  }

  /** Returns when to run again. */
  async #run(): Promise<number> {
    const { clock } = this.#core;
    for (;;) {
      this.#isWanted = false;
      if (this.#isStopped || !this.#notifier) return Number.POSITIVE_INFINITY;
      if (this.health.waiting === 0) {
        this.#backoff.drained();
        return Number.POSITIVE_INFINITY;
      }
      if (clock() < this.#backoff.notBefore) return this.#backoff.notBefore;
      try {
        const tasks = await this.#tasks();
        if (this.#isStopped) continue;
        const { recent, storms, canEdit } = this.#courier;
        const editableAt = canEdit ? this.#backoff.editsNotBefore : Number.POSITIVE_INFINITY;
        const next = plan(tasks, { recent, storms: storms.all, editableAt }, clock());
        // A long list is gathered in slices, and its first tasks may be out of date by the end.
        if (next.send === "one" && !this.#stillHolds(next.task)) continue;
        if (next.send === "nothing") {
          // In a storm every batch of entries wakes us, and each look goes through all that waits.
          if (tasks.length > MANY_TASKS) await sleep(STORM_REST);
          return next.until;
        }
        await this.#send(this.#notifier, next);
      } catch (error) {
        this.#backoff.failed({ status: "retry", error: `a fault in frictiond: ${messageOf(error)}` }, clock());
      }
      void this.#journal.save();
    }
  }

  #stillHolds({ id, record, due }: Task): boolean {
    const now = this.review(id);
    return now?.due.why === due.why && now.record.post?.postId === record.post?.postId;
  }

  async #tasks(): Promise<Task[]> {
    const [tasks, pace] = [[] as Task[], startPace()];
    for (const id of [...this.#waiting.keys()]) {
      const task = this.review(id);
      if (task) tasks.push(task);
      if (pace.due()) await pace.rest();
    }
    return tasks;
  }

  async #send(notifier: Notifier, next: Exclude<Plan, { send: "nothing" }>): Promise<void> {
    const courier = this.#courier;
    const tasks = next.send === "one" ? [next.task] : next.send === "folded" ? next.tasks : [];
    const delivery: Delivery = await (next.send === "one"
      ? courier.sendOne(notifier, next.task)
      : next.send === "folded"
        ? courier.sendFolded(notifier, tasks, next.storm)
        : courier.editStorm(notifier, next.storm));
    const now = this.#core.clock();
    const isEdit = next.send === "one" ? ["edit", "retire"].includes(next.task.due.action) : next.storm !== undefined;
    const ration = delivery.status === "retry" && isEdit && courier.canEdit ? delivery.afterMs : undefined;
    if (delivery.status === "delivered") this.#backoff.succeeded(now);
    else if (ration !== undefined) this.#backoff.editsRationed(ration, now);
    else if (delivery.status !== "gone") this.#backoff.failed(delivery, now);
    if (delivery.status === "refused" && delivery.isFinal) this.#notifier = undefined;
    const pace = startPace();
    for (const { id } of tasks) {
      if (delivery.status !== "retry") this.#waiting.set(id, delivery.status === "refused" ? now : 0);
      this.review(id);
      if (pace.due()) await pace.rest();
    }
  }
}
