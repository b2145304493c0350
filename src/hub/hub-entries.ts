import type { BacklogChange } from "../backlog/backlog.ts";
import type { Core } from "../core.ts";
import { FrictionError } from "../errors.ts";
import type { Key, Stamp } from "../ledger/entry.ts";
import { archivePath } from "../ledger/jsonl/archive.ts";
import { JsonlStore } from "../ledger/jsonl/store.ts";
import type { Change } from "../ledger/store.ts";
import { mask } from "../text/secrets.ts";
import { OPERATOR } from "./protocol.ts";

interface HubEntry {
  pushedBy: string;
  /** Masked. */
  stamp: Stamp | undefined;
}

const reaches = (machine: string, pushedBy: string | undefined) => machine === OPERATOR || pushedBy === machine;

/** Who pushed each of a hub's entries and what stamp it bears, whether it is in the ledger or in its archive. */
export class HubEntries {
  /** Grows whenever a stamp may have changed. */
  version = 0;
  readonly stop: () => void;
  readonly #core: Core;
  readonly #archived = new Map<Key, HubEntry>();
  readonly #archive: JsonlStore | undefined;
  readonly #following: Promise<void> | undefined;

  constructor(core: Core) {
    this.#core = core;
    const { store } = core.own;
    if (store instanceof JsonlStore)
      this.#archive = new JsonlStore(archivePath(store.path), { log: core.log, stallMs: 0 });
    this.#following = this.#archive?.follow((change) => this.#onArchived(change));
    this.stop = core.backlog.onChange((change) => this.#onChange(change));
  }

  /** Throws if anything could not be read, because a pusher acts on what it is told. */
  async refresh(): Promise<void> {
    const { store } = this.#core.own;
    await store.refresh();
    await this.#following;
    await this.#archive?.refresh();
    const error = store.health().error ?? this.#archive?.health().error;
    if (error) throw new FrictionError(error);
  }

  /** Undefined for an entry that the hub lacks or that is out of this machine's reach. */
  of(machine: string, key: Key): HubEntry | undefined {
    const { backlog, own } = this.#core;
    const entry = backlog.occurrence(own, key);
    const known = entry ? { pushedBy: entry.origin.pushedBy, stamp: entry.resolution } : this.#archived.get(key);
    return reaches(machine, known?.pushedBy) ? known : undefined;
  }

  /** The stamps of this machine's resolved entries. */
  stampsOf(machine: string): Map<Key, Stamp> {
    const { backlog, own } = this.#core;
    const stamps = new Map<Key, Stamp>();
    for (const [key, { pushedBy, stamp }] of this.#archived) {
      if (stamp && reaches(machine, pushedBy) && !backlog.occurrence(own, key)) stamps.set(key, stamp);
    }
    for (const { key, origin, resolution } of backlog.occurrences(own)) {
      if (resolution && reaches(machine, origin.pushedBy)) stamps.set(key, resolution);
    }
    return stamps;
  }

  #onChange({ entries, touched }: BacklogChange): void {
    // One stamp in place of another is neither a resolve nor a reopen, and shows only as a touched signal.
    const { all } = this.#core.backlog.signals;
    for (const subject of touched) if (all.get(subject)?.resolution) return void this.version++;
    if (entries.some(({ type }) => type === "reopened")) this.version++;
  }

  #onArchived({ put, gone }: Change): void {
    let last: HubEntry | undefined;
    for (const { key, pushedBy, stamp } of put) {
      // The entries of one action come together, and share one object.
      if (last?.pushedBy !== pushedBy || last.stamp?.at !== stamp?.at) {
        last = { pushedBy, stamp: stamp && { at: stamp.at, by: mask(stamp.by), reason: mask(stamp.reason) } };
      }
      this.#archived.set(key, last);
    }
    for (const key of gone) this.#archived.delete(key);
    this.version++;
  }
}
