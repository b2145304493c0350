import { createHash } from "node:crypto";
import type { Core } from "../core.ts";
import { startPace } from "../pace.ts";
import { SECOND } from "../text/time.ts";
import { within } from "../within.ts";
import { afterEditing, afterPosting, editedPost, livePost, newPost, withPost } from "./advance.ts";
import { newsWith, postWith, recordWith } from "./copies.ts";
import type { Due } from "./decide.ts";
import type { Journal } from "./journal.ts";
import { alertMessage, milestoneMessage, replacedMessage, stormMessage, type Wording } from "./message.ts";
import type { Delivery, Notifier } from "./notifier.ts";
import { type Allowance, allowanceOf, FLOOD_POSTS, newsOf, stormGroup, type Task, type Traffic } from "./plan.ts";
import type { AlertRecord, Attempt, Posted, PostReason, Storm } from "./record.ts";
import { reopenerOf } from "./reopens.ts";
import type { Destination } from "./routing.ts";
import { joined, STORM_EDIT_EVERY, Storms, worstOf } from "./storms.ts";

/** A state that has stalled must not silence alerts. */
const SAVE_PATIENCE = 2 * SECOND;

async function inSlices(tasks: Task[], work: (task: Task, index: number) => void): Promise<void> {
  const pace = startPace();
  for (const [index, task] of tasks.entries()) {
    work(task, index);
    if (pace.due()) await pace.rest();
  }
}

/** Makes one request to a destination, and writes what came of it into the records. */
export class Courier {
  readonly recent: Traffic["recent"] = { alerts: [], calls: [], replies: [] };
  readonly canEdit: boolean;
  readonly storms: Storms;
  readonly #core: Core;
  readonly #journal: Journal;
  readonly #to: Destination;

  constructor(core: Core, journal: Journal, to: Destination) {
    [this.#core, this.#journal, this.#to] = [core, journal, to];
    this.canEdit = to.type === "slack" || to.type === "discord";
    this.storms = new Storms(journal.storms, to.id);
  }

  sendOne(notifier: Notifier, task: Task): Promise<Delivery> {
    const { due } = task;
    if (due.action === "post") return this.#post(notifier, task, due.why);
    if (due.action === "reply") return this.#reply(notifier, task, due.milestone);
    if (due.action === "retire") return this.#retire(notifier, task);
    return this.#edit(notifier, task, due as Due & { action: "edit" });
  }

  async sendFolded(notifier: Notifier, tasks: Task[], storm: Storm | undefined): Promise<Delivery> {
    const lead = tasks[0] as Task;
    const fold = newsOf(lead).attempt?.fold ?? this.#keyOf(lead, "storm");
    const key = newsOf(lead).attempt?.key ?? storm?.key ?? fold;
    const posts: Posted[] = [];
    await inSlices(tasks, ({ record, due }) => {
      const storms = [...(livePost(record)?.storms ?? []).filter((earlier) => this.storms.get(earlier)), key];
      posts.push(newPost(record, due.why as PostReason, this.#core.clock(), storms));
    });
    const batch = { count: posts.length, worst: worstOf(posts) };
    // The records move on in slices, so a crash can leave some behind that their storm already counts.
    if (storm?.fold !== fold) {
      const message = { ...stormMessage(joined(storm, batch), this.#wording()), key };
      const delivery = await this.#attempting(tasks, { key, fold }, () =>
        storm ? notifier.edit(this.#to.channel, storm.postId, message) : notifier.post(this.#to.channel, message),
      );
      if (delivery.status === "gone") this.storms.delete(key);
      if (delivery.status !== "delivered") return delivery;
      const now = this.#core.clock();
      const first = { key, group: stormGroup(newsOf(lead)), postId: delivery.postId, postedAt: now, editedAt: now };
      const shown = storm && this.#afterShowing(storm);
      this.storms.set({ ...first, ...shown, ...joined(shown, batch), fold, grewAt: now });
      // Ahead of its records, which can take seconds to store, so that a crash meanwhile does not post it again.
      await this.#stored();
    }
    this.#count(allowanceOf(newsOf(lead)), tasks.length);
    // A webhook has no message to keep current, so each signal whose id it was given is followed like a post.
    const isFollowed = ({ id, record }: Task) =>
      this.#to.type === "webhook" && (livePost(record)?.postId || batch.worst.some((named) => named.id === id));
    await inSlices(tasks, (task, index) => {
      const folded = posts[index] as Posted;
      const post = isFollowed(task) ? postWith(folded, { postId: this.#key(key, task.id) }) : folded;
      this.#change(task, (record) => afterPosting(record, newsOf(task), post, this.canEdit));
    });
    return { status: "delivered", postId: key };
  }

  async editStorm(notifier: Notifier, storm: Storm): Promise<Delivery> {
    const message = { ...stormMessage(storm, this.#wording()), key: storm.key };
    const delivery = await notifier.edit(this.#to.channel, storm.postId, message);
    if (delivery.status === "gone") this.storms.delete(storm.key);
    if (delivery.status === "delivered") this.storms.set(this.#afterShowing(storm));
    return delivery;
  }

  /** Records an edit as made. A folded alert's edit needs no request of its own, since its storm shows it. */
  edited(task: Task, post: Posted): void {
    const counted = task.due.why === "repeated" ? task.record.news : undefined;
    this.#change(task, (record) => afterEditing(record, post, counted));
    if (this.canEdit) this.storms.follow(task.record.post as Posted, post);
  }

  /** Its signals may have changed again while the request was under way. */
  #afterShowing(sent: Storm): Storm {
    const [storm, now] = [this.storms.get(sent.key) ?? sent, this.#core.clock()];
    return { ...storm, editedAt: now, editAt: storm === sent ? undefined : now + STORM_EDIT_EVERY };
  }

  async #post(notifier: Notifier, task: Task, reason: PostReason): Promise<Delivery> {
    const news = newsOf(task);
    const key = news.attempt?.key ?? this.#keyOf(task, "post");
    const post = newPost(task.record, reason, this.#core.clock());
    const delivery = await this.#attempting([task], { key }, () =>
      notifier.post(this.#to.channel, { ...alertMessage(post, this.#wording()), key }),
    );
    if (delivery.status !== "delivered") return delivery;
    const posted = postWith(post, { postId: delivery.postId });
    this.#change(task, (record) => afterPosting(record, news, posted, this.canEdit));
    this.#count(allowanceOf(news), 1);
    return delivery;
  }

  async #edit(notifier: Notifier, task: Task, due: Due & { action: "edit" }): Promise<Delivery> {
    const post = editedPost(task.record, due, this.#core.clock());
    const undone = due.why === "reopened" ? task.record.post?.resolution : undefined;
    if (undone) post.reopenedBy = await reopenerOf(this.#core, task.id, undone);
    const key = this.#key(post.postId, post.edits, post.state, post.count);
    const message = { ...alertMessage(post, this.#wording()), key };
    const delivery = await notifier.edit(this.#to.channel, post.postId as string, message);
    if (delivery.status === "delivered") this.edited(task, post);
    return this.#noticingGone(task, delivery);
  }

  async #retire(notifier: Notifier, task: Task): Promise<Delivery> {
    const post = task.record.replaced as Posted;
    const message = { ...replacedMessage(post, this.#wording()), key: this.#key(post.postId, "replaced") };
    const delivery = await notifier.edit(this.#to.channel, post.postId as string, message);
    if (delivery.status === "delivered" || delivery.status === "gone") {
      this.#change(task, (record) => recordWith(record, { replaced: undefined }));
    }
    return delivery;
  }

  async #reply(notifier: Notifier, task: Task, milestone: number): Promise<Delivery> {
    const post = task.record.post as Posted;
    const key = this.#key(post.postId, milestone);
    await this.#stored();
    const delivery = await notifier.post(this.#to.channel, {
      ...milestoneMessage(post, milestone, this.#wording()),
      key,
    });
    if (delivery.status !== "delivered") return this.#noticingGone(task, delivery);
    this.#change(task, (record) => withPost(record, { repliedAt: post.tally }));
    this.#count("replies", 1);
    return delivery;
  }

  /** Marks the news as perhaps delivered, unless the answer rules that out. */
  async #attempting(tasks: Task[], form: Omit<Attempt, "count">, send: () => Promise<Delivery>): Promise<Delivery> {
    const mark = (task: Task, attempt: Attempt | undefined) =>
      this.#change(task, (record) => recordWith(record, { news: record.news && newsWith(record.news, { attempt }) }));
    const fresh = tasks.filter((task) => !newsOf(task).attempt);
    await inSlices(fresh, (task) => mark(task, { ...form, count: newsOf(task).count }));
    await this.#stored();
    const delivery = await send();
    // A storm's edit that was rationed did not happen, and its alerts may find a quicker way.
    const isRationed = delivery.status === "retry" && delivery.afterMs !== undefined && this.storms.get(form.key);
    const unsent = delivery.status === "gone" ? tasks : delivery.status === "refused" || isRationed ? fresh : [];
    await inSlices(unsent, (task) => mark(task, undefined));
    return delivery;
  }

  /** Comes before each post, so that a crash leaves only that one in doubt, and its key on record. */
  #stored(): Promise<void> {
    return within(SAVE_PATIENCE, this.#journal.save());
  }

  #noticingGone(task: Task, delivery: Delivery): Delivery {
    if (delivery.status === "gone") this.#change(task, (old) => withPost(old, { postId: undefined, isDeleted: true }));
    return delivery;
  }

  #change({ id }: Task, change: (record: AlertRecord) => AlertRecord): void {
    const record = this.#journal.of(this.#to.id).get(id);
    if (record) this.#journal.set(this.#to.id, id, change(record));
  }

  #count(allowance: Allowance, posts: number): void {
    const times = Array<number>(Math.min(posts, FLOOD_POSTS)).fill(this.#core.clock());
    this.recent[allowance] = [...this.recent[allowance], ...times].slice(-FLOOD_POSTS);
  }

  #keyOf(task: Task, form: string): string {
    return this.#key(form, task.id, newsOf(task).entry.key, newsOf(task).heardAt);
  }

  #key(...parts: (string | number | undefined)[]): string {
    return createHash("sha256")
      .update([this.#to.id, ...parts].join(" "))
      .digest("hex")
      .slice(0, 24);
  }

  #wording(): Wording {
    const { settings, backlog, clock } = this.#core;
    return { settings, shortId: (id) => backlog.signals.shortId(id), now: clock() };
  }
}
