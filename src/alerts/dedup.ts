import type { Occurrence } from "../backlog/signal.ts";
import type { Core } from "../core.ts";
import type { Ledger } from "../ledger/store.ts";
import { digest } from "../text/digest.ts";
import { DAY, NO_TIME } from "../text/time.ts";
import type { Seen } from "./record.ts";
import type { AlertStore } from "./store.ts";

/** An entry that left every ledger is remembered this long, in case a backup or a branch brings it back. */
const GONE_KEPT = 90 * DAY;

/** `JSON.parse` gives strings this short one copy for all the records that have them. */
const TAG_LENGTH = 10;
const tags = new WeakMap<Ledger, string>();

function tagOf(ledger: Ledger): string {
  if (!tags.has(ledger)) tags.set(ledger, digest(ledger.location).slice(0, TAG_LENGTH));
  return tags.get(ledger) as string;
}

/** An entry with an owner is remembered even while it is minor, so that a change of `major_owners` announces nothing. */
export const mayBeMajor = ({ origin }: Occurrence): boolean => origin.severity === "major" || origin.owner !== "";

/** Tells news from history, by which entries and ledgers have been read before. */
export class Dedup {
  readonly #core: Core;
  readonly #store: AlertStore;

  constructor(core: Core, store: AlertStore) {
    [this.#core, this.#store] = [core, store];
  }

  /** Whether the history of this ledger has been read. Undefined for a ledger that is new to the config. */
  hasRead({ location, pattern = location }: Ledger): boolean | undefined {
    return this.#store.ledgers.get(location) ?? this.#store.ledgers.get(pattern);
  }

  /** Call it once the ledgers of these paths and globs are read. A ledger that left the config is forgotten. */
  markRead(patterns: string[], ledgers: readonly Ledger[]): void {
    const stored = this.#store.ledgers;
    const current = new Map(patterns.map((pattern) => [pattern, true]));
    for (const one of ledgers) current.set(one.location, this.hasRead(one) || !one.store.health().error);
    for (const name of stored.keys()) if (!current.has(name)) stored.delete(name);
    for (const [name, isRead] of current) if (stored.get(name) !== isRead) stored.set(name, isRead);
  }

  hasSeen({ key, time, subject, origin }: Occurrence): boolean {
    const seen = this.#store.seen.get(`${key}`);
    if (!seen || seen.ledgers.includes(tagOf(origin.ledger))) return seen !== undefined;
    // Two agents can use the same entry_id or write the same undated line, and then it is not a moved entry.
    return seen.signal === subject.id && (time !== NO_TIME || !this.#exists(seen.ledgers.slice(-TAG_LENGTH)));
  }

  /** An undated entry is forgotten while it is resolved, since after a rotation its next repeat gets the same key. */
  markSeen({ key, time, subject, origin, resolution }: Occurrence, routed?: Seen["routed"]): void {
    const [old, tag] = [this.#store.seen.get(`${key}`), tagOf(origin.ledger)];
    if (resolution && time === NO_TIME) {
      if (!old?.ledgers.includes(tag)) return;
      const others = old.ledgers.split(" ").filter((other) => other !== tag);
      if (others.length === 0) this.#store.seen.delete(`${key}`);
      else this.#store.seen.set(`${key}`, { ...old, ledgers: others.join(" ") });
    } else if (!old?.ledgers.includes(tag)) {
      this.#store.seen.set(`${key}`, { signal: subject.id, ledgers: old ? `${old.ledgers} ${tag}` : tag, routed });
    }
  }

  /** The destinations that this entry was routed to and that have no record of it, which takes a damaged record. */
  lostBy({ key, subject }: Occurrence): string[] {
    const { to = [], at = 0 } = this.#store.seen.get(`${key}`)?.routed ?? {};
    return to.filter((destination) => (this.#store.alerts(destination).get(subject.id)?.touchedAt ?? 0) < at);
  }

  /** Forgets the entries that have long been gone. */
  expire(present: Occurrence[]): void {
    const [keys, now] = [new Set(present.map(({ key }) => `${key}`)), this.#core.clock()];
    for (const [key, seen] of this.#store.seen) {
      const goneAt = keys.has(key) ? undefined : (seen.goneAt ?? now);
      if (goneAt !== undefined && now - goneAt > GONE_KEPT) this.#store.seen.delete(key);
      else if (goneAt !== seen.goneAt) this.#store.seen.set(key, { ...seen, goneAt });
    }
  }

  #exists(tag: string): boolean {
    return this.#core.backlog.ledgers.some((ledger) => tagOf(ledger) === tag && ledger.store.health().exists);
  }
}
