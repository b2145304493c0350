import { assigneeOf } from "../backlog/assignees.ts";
import { isPlatform } from "../config/platforms.ts";
import type { Core } from "../core.ts";
import { reopenerOf } from "../history/resolves.ts";
import { mapPaced } from "../pace.ts";
import { digest } from "../text/digest.ts";
import { SECOND } from "../text/time.ts";
import { within } from "../within.ts";
import { afterEditing, afterPosting, editedPost, livePost, newPost } from "./advance.ts";
import type { Due } from "./decide.ts";
import {
  alertMessage,
  milestoneMessage,
  replacedMessage,
  stormMessage,
  surgeMessage,
  type Wording,
} from "./message.ts";
import type { Delivery, Notifier } from "./notifier.ts";
import { FLOOD_POSTS, newsOf, type Plan, type Quota, quotaOf, stormGroup, type Task, type Traffic } from "./plan.ts";
import type { AlertRecord, Attempt, Posted, PostReason, Storm, Surge } from "./record.ts";
import type { Destination } from "./routing.ts";
import type { AlertStore } from "./store.ts";
import { joined, oldestFirst, STORM_EDIT_EVERY, STORMS_KEPT, updateStorms } from "./storms.ts";
import { themeNote } from "./theme-note.ts";

/** Placing one signal takes far less, but a server that has only just started has all of them to group. */
const THEME_WITHIN = SECOND / 5;

/** Makes one request to a destination, and writes what came of it into the records. */
export class Deliverer {
  readonly recent: Traffic["recent"] = { alerts: [], calls: [], replies: [], surges: [] };
  readonly canEdit: boolean;
  readonly storms: Map<string, Storm>;
  readonly #core: Core;
  readonly #store: AlertStore;
  readonly #to: Destination;

  constructor(core: Core, store: AlertStore, to: Destination) {
    [this.#core, this.#store, this.#to, this.storms] = [core, store, to, store.storms(to.id)];
    this.canEdit = isPlatform(to.type);
  }

  send(notifier: Notifier, next: Exclude<Plan, { send: "nothing" }>): Promise<Delivery> {
    if (next.send === "folded") return this.#postFolded(notifier, next.tasks, next.storm);
    if (next.send === "storm-edit") return this.#editStorm(notifier, next.storm);
    if (next.send === "surge") return this.#postSurge(notifier, next.surge);
    const { task } = next;
    if (task.due.action === "post") return this.#post(notifier, task, task.due.why);
    if (task.due.action === "reply") return this.#reply(notifier, task, task.due.milestone);
    if (task.due.action === "edit") return this.#edit(notifier, task, task.due);
    return this.#markReplaced(notifier, task);
  }

  /** Records an edit as made. A folded alert's edit needs no request of its own, since its storm shows it. */
  edited(task: Task, post: Posted): void {
    const counted = task.due.why === "repeated" ? task.record.news : undefined;
    this.#change(task, (record) => afterEditing(record, post, counted));
    this.showInStorms(task.record.post as Posted, post);
  }

  showInStorms(before: Posted, after: Posted): void {
    if (this.canEdit) updateStorms(this.storms, before, after);
  }

  async #post(notifier: Notifier, task: Task, reason: PostReason): Promise<Delivery> {
    const news = newsOf(task);
    const key = news.attempt?.key ?? this.#keyOf(task, "post");
    const made = newPost(task.record, reason, this.#core.clock());
    const post = await this.#withTheme({ ...made, assignee: assigneeOf(this.#core.history, made.id) });
    const delivery = await this.#attempt([task], { key }, () =>
      notifier.post(this.#to.channel, { ...alertMessage(post, this.#wording()), key }),
    );
    if (delivery.status !== "delivered") return delivery;
    this.#change(task, (record) => afterPosting(record, news, { ...post, postId: delivery.postId }, this.canEdit));
    this.#count(quotaOf(news), 1);
    return delivery;
  }

  async #postFolded(notifier: Notifier, tasks: Task[], storm: Storm | undefined): Promise<Delivery> {
    const news = newsOf(tasks[0] as Task);
    const fold = news.attempt?.fold ?? this.#keyOf(tasks[0] as Task, `storm of ${tasks.length}`);
    const key = news.attempt?.key ?? storm?.key ?? fold;
    const posts = await mapPaced(tasks, ({ record, due }) => {
      const post = newPost(record, due.why as PostReason, this.#core.clock());
      return Object.assign(post, { storms: [...(post.storms ?? []).filter((one) => this.storms.has(one)), key] });
    });
    // A crash can leave records behind that their storm already counts.
    if (storm?.fold !== fold) {
      const message = { ...stormMessage(joined(storm, posts), this.#wording()), key };
      const delivery = await this.#attempt(tasks, { key, fold }, () =>
        storm ? notifier.edit(this.#to.channel, storm.postId, message) : notifier.post(this.#to.channel, message),
      );
      if (delivery.status === "gone") this.storms.delete(key);
      if (delivery.status !== "delivered") return delivery;
      const now = this.#core.clock();
      const first = { key, group: stormGroup(news), postId: delivery.postId, postedAt: now, editedAt: now };
      const shown = storm && this.#afterShowing(storm);
      this.storms.set(key, { ...first, ...shown, ...joined(shown, posts), fold, grewAt: now });
      for (const old of oldestFirst(this.storms).slice(0, -STORMS_KEPT)) this.storms.delete(old.key);
      // The storm is stored ahead of its many records, so that a crash among them does not post it again.
      await this.#store.saveBeforeSending();
    }
    this.#count(quotaOf(news), tasks.length);
    const named = this.storms.get(key)?.worst.map(({ id }) => id);
    await mapPaced(tasks, (task, index) => {
      // A webhook has no message to keep current, so each signal whose id it was given is followed like a post.
      const isFollowed = this.#to.type === "webhook" && (livePost(task.record)?.postId || named?.includes(task.id));
      const post = { ...(posts[index] as Posted), postId: isFollowed ? this.#key(key, task.id) : undefined };
      this.#change(task, (record) => afterPosting(record, newsOf(task), post, this.canEdit));
    });
    return { status: "delivered", postId: key };
  }

  /** If grouping is behind, the alert goes without its theme. */
  async #withTheme(post: Posted): Promise<Posted> {
    const isGrouped = await within(THEME_WITHIN, this.#core.themes.readySoon()).catch(() => false);
    if (!isGrouped) return { ...post, lacksTheme: post.theme ? undefined : "awaited" };
    return { ...post, theme: themeNote(this.#core, post.id, this.#to) ?? post.theme };
  }

  async #postSurge(notifier: Notifier, surge: Surge): Promise<Delivery> {
    const key = this.#key("surge", surge.entry.key);
    const message = { ...surgeMessage(surge, this.#wording()), key };
    const delivery = await this.#onceSaved(() => notifier.post(this.#to.channel, message));
    if (delivery.status !== "delivered") return delivery;
    this.#store.surges(this.#to.id).delete(surge.id);
    this.#count("surges", 1);
    return delivery;
  }

  async #editStorm(notifier: Notifier, storm: Storm): Promise<Delivery> {
    const message = { ...stormMessage(storm, this.#wording()), key: storm.key };
    const delivery = await notifier.edit(this.#to.channel, storm.postId, message);
    if (delivery.status === "gone") this.storms.delete(storm.key);
    if (delivery.status === "delivered") this.storms.set(storm.key, this.#afterShowing(storm));
    return delivery;
  }

  /** Its signals may have changed again while the request was under way, and then it needs another edit. */
  #afterShowing(sent: Storm): Storm {
    const [storm, now] = [this.storms.get(sent.key) ?? sent, this.#core.clock()];
    return { ...storm, editedAt: now, editAt: storm === sent ? undefined : now + STORM_EDIT_EVERY };
  }

  async #edit(notifier: Notifier, task: Task, due: Due & { action: "edit" }): Promise<Delivery> {
    const post = await this.#withTheme(editedPost(task.record, due, this.#core.clock()));
    const undone = due.why === "reopened" ? task.record.post?.resolution : undefined;
    if (undone) post.reopenedBy = await reopenerOf(this.#core.history, task.id, undone);
    const key = this.#key(post.postId, post.edits, post.state, post.count);
    const message = { ...alertMessage(post, this.#wording()), key };
    const delivery = await notifier.edit(this.#to.channel, post.postId as string, message);
    if (delivery.status === "delivered") this.edited(task, post);
    if (delivery.status === "gone") this.#changePost(task, { postId: undefined, isDeleted: true });
    return delivery;
  }

  async #markReplaced(notifier: Notifier, task: Task): Promise<Delivery> {
    const post = task.record.replaced as Posted;
    const message = { ...replacedMessage(post, this.#wording()), key: this.#key(post.postId, "replaced") };
    const delivery = await notifier.edit(this.#to.channel, post.postId as string, message);
    if (["delivered", "gone"].includes(delivery.status)) this.#change(task, (old) => ({ ...old, replaced: undefined }));
    return delivery;
  }

  async #reply(notifier: Notifier, task: Task, milestone: number): Promise<Delivery> {
    const post = task.record.post as Posted;
    const message = { ...milestoneMessage(post, milestone, this.#wording()), key: this.#key(post.postId, milestone) };
    const delivery = await this.#onceSaved(() => notifier.post(this.#to.channel, message));
    if (delivery.status === "gone") this.#changePost(task, { postId: undefined, isDeleted: true });
    if (delivery.status !== "delivered") return delivery;
    this.#changePost(task, { repliedAt: post.tally });
    this.#count("replies", 1);
    return delivery;
  }

  /** Stores the post's key before it is sent, so that after a crash it is repeated only in the same form. */
  async #attempt(tasks: Task[], form: Omit<Attempt, "count">, send: () => Promise<Delivery>): Promise<Delivery> {
    const mark = (task: Task, attempt: Attempt | undefined) =>
      this.#change(task, (record) => ({ ...record, news: record.news && { ...record.news, attempt } }));
    const fresh = tasks.filter((task) => !newsOf(task).attempt);
    await mapPaced(fresh, (task) => mark(task, { ...form, count: newsOf(task).count }));
    const delivery = await this.#onceSaved(send);
    // A storm's edit that met a rate limit did not happen, and its alerts may go sooner in a new post.
    const isLimited = delivery.status === "retry" && delivery.afterMs !== undefined && this.storms.has(form.key);
    const unsent = delivery.status === "gone" ? tasks : delivery.status === "refused" || isLimited ? fresh : [];
    for (const task of unsent) mark(task, undefined);
    return delivery;
  }

  async #onceSaved(send: () => Promise<Delivery>): Promise<Delivery> {
    return (await this.#store.saveBeforeSending()) ? send() : { status: "retry", error: "the server is stopping" };
  }

  #change({ id }: Task, change: (record: AlertRecord) => AlertRecord): void {
    const records = this.#store.alerts(this.#to.id);
    const record = records.get(id);
    if (record) records.set(id, change(record));
  }

  #changePost(task: Task, change: Partial<Posted>): void {
    this.#change(task, (record) => ({ ...record, post: { ...(record.post as Posted), ...change } }));
  }

  #count(quota: Quota, posts: number): void {
    const times = Array<number>(Math.min(posts, FLOOD_POSTS)).fill(this.#core.clock());
    this.recent[quota] = [...this.recent[quota], ...times].slice(-FLOOD_POSTS);
  }

  /** Where it can, it depends on the ledger alone, so a post that could not be stored has the same key after a restart. */
  #keyOf(task: Task, form: string): string {
    const { raisedBy, entry, heardAt } = newsOf(task);
    return this.#key(form, task.id, raisedBy ?? `${entry.key} ${heardAt}`);
  }

  #key(...parts: (string | number | undefined)[]): string {
    return digest([this.#to.id, ...parts].join(" "));
  }

  #wording(): Wording {
    const { settings, backlog, clock } = this.#core;
    return { settings, shortId: (id) => backlog.signals.shortId(id), now: clock() };
  }
}
