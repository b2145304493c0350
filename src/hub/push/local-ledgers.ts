import type { Entry, Key, Stamp } from "../../ledger/entry.ts";
import { formerKey, unrankedKey } from "../../ledger/identity.ts";
import type { Change, Store } from "../../ledger/store.ts";
import type { SourceLog } from "../../sources/logs.ts";
import { openStore, type StoreOptions } from "../../sources/open-store.ts";
import { clipCodePoints } from "../../text/clip.ts";
import { mask } from "../../text/secrets.ts";
import { keyOnHub, OPERATOR } from "../protocol.ts";

export interface Source {
  location: string;
  /** The agent of its entries that name none. */
  agent: string;
  /** What it holds was in another ledger, and for a moment is in both. */
  isArchive: boolean;
  log?: SourceLog;
}

export interface OpenSource extends Source {
  store: Store;
}

export interface LocalEntry {
  source: OpenSource;
  /** In its ledger. */
  key: Key;
  hubKey: Key;
  /** Set once the hub is found to hold it under the key that an earlier release gave it. */
  formerKey?: Key;
  /** How many of this machine's other ledgers held an identical entry before it. */
  copy: number;
  /** Masked. */
  stamp: Stamp | undefined;
}

/** It comes of what identifies the entry, so it survives a rewrite and needs no state. "" keeps the line's own. */
export function idOf({ key, hubKey, copy, formerKey }: LocalEntry): string {
  return hubKey === key ? "" : idAt(formerKey ?? key, copy);
}

const idAt = (key: Key, copy: number) => key.toString(36) + (copy > 0 ? `.${copy}` : "");

/** Another program's stamp may be of any length, and must fit in a request. */
const fitToSend = (text: string) => clipCodePoints(mask(text), 2000);

/** The entries on this machine, by their keys on the hub. */
export class LocalLedgers {
  readonly entries = new Map<Key, LocalEntry>();
  /** Those that the hub is not yet known to have. */
  readonly unconfirmed = new Set<LocalEntry>();
  /** The keys whose stamps may differ from the hub's. */
  readonly unsettled = new Set<Key>();
  readonly #open = new Map<string, OpenSource>();
  /** The archive's copies of entries that are still in their ledger, by key. Each takes over when that one goes. */
  readonly #archivedToo = new Map<Key, { source: OpenSource; entry: Entry }>();
  /** Entries that the hub may hold under a former key, and that key for those that it does. */
  readonly #maybeFormer = new Map<LocalEntry, Key>();
  readonly #formerKeys = new Map<Key, Key>();
  readonly #machine: string;
  readonly #options: StoreOptions;
  #mostCopies = 0;
  #lastStamp: { written: Stamp; masked: Stamp } | undefined;

  constructor(machine: string, options: StoreOptions) {
    [this.#machine, this.#options] = [machine, options];
  }

  get sources(): OpenSource[] {
    return [...this.#open.values()];
  }

  /** Takes in what has changed, and follows these ledgers and no others. */
  async refresh(wanted: readonly Source[]): Promise<void> {
    await Promise.all(this.sources.map(({ store }) => store.refresh()));
    for (const source of this.sources) {
      if (wanted.some(({ location }) => location === source.location)) continue;
      for (const entry of this.entries.values()) if (entry.source === source) this.#forget(entry);
      this.#open.delete(source.location);
      await source.store.close();
    }
    // One after another, so that identical entries are numbered the same way in every run.
    for (const names of wanted.filter(({ location }) => !this.#open.has(location))) {
      const source = { ...names, store: openStore({ ...names, name: names.agent }, this.#options) };
      this.#open.set(source.location, source);
      await source.store.follow((change) => this.#take(source, change));
    }
  }

  /** Makes sure that an entry which an earlier release pushed under another key is not pushed again. */
  async adoptFormerKeys(missingOnHub: (keys: Key[]) => Promise<Key[]>): Promise<void> {
    for (const [entry, key] of this.#maybeFormer) {
      const hubKey = keyOnHub(this.#machine, idAt(key, entry.copy));
      const isOnHub = (await missingOnHub([hubKey])).length === 0;
      this.#maybeFormer.delete(entry);
      if (!isOnHub || !this.entries.delete(entry.hubKey)) continue;
      this.entries.set(hubKey, Object.assign(entry, { hubKey, formerKey: key }));
      this.#formerKeys.set(entry.key, key);
      this.unsettled.add(hubKey);
    }
  }

  /** For when the hub may have lost something. */
  doubtAll(): void {
    for (const entry of this.entries.values()) {
      this.unconfirmed.add(entry);
      this.unsettled.add(entry.hubKey);
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.sources.map(({ store }) => store.close()));
  }

  #take(source: OpenSource, { put, gone }: Pick<Change, "put" | "gone">): void {
    for (const entry of put) {
      const local = this.#find(source, entry.key) ?? this.#add(source, entry);
      if (!local) {
        this.#archivedToo.set(entry.key, { source, entry });
        continue;
      }
      local.stamp = entry.stamp && this.#masked(entry.stamp);
      // Also when it only changed, or a hub that had lost it would seem to have refused the change.
      this.unconfirmed.add(local);
      this.unsettled.add(local.hubKey);
    }
    for (const key of gone) {
      const local = this.#find(source, key);
      if (local) this.#forget(local);
      const archived = this.#archivedToo.get(key);
      this.#archivedToo.delete(key);
      if (archived && archived.source !== source) this.#take(archived.source, { put: [archived.entry], gone: [] });
    }
  }

  #find(source: OpenSource, key: Key): LocalEntry | undefined {
    for (let copy = -1; copy <= this.#mostCopies; copy++) {
      const named = this.#formerKeys.get(key) ?? key;
      const local = this.entries.get(copy < 0 ? key : keyOnHub(this.#machine, idAt(named, copy)));
      if (local?.source === source && local.key === key) return local;
    }
    return undefined;
  }

  #add(source: OpenSource, entry: Entry): LocalEntry | undefined {
    const { key } = entry;
    // The operator moves a hub's ledger to another, where its entries must be known by the same keys as before.
    const name = entry.pushId || entry.id;
    const keepsKey = this.#machine === OPERATOR && name !== "" && mask(name) === name && key === unrankedKey(entry);
    for (let copy = 0; ; copy++) {
      const hubKey = copy === 0 && keepsKey ? key : keyOnHub(this.#machine, idAt(key, copy));
      if (this.entries.has(hubKey) && source.isArchive) return undefined;
      if (this.entries.has(hubKey)) continue;
      const local = { source, key, hubKey, copy, stamp: undefined };
      this.#mostCopies = Math.max(this.#mostCopies, copy);
      this.entries.set(hubKey, local);
      const former = formerKey(entry);
      if (former && copy === 0 && key === unrankedKey(entry)) this.#maybeFormer.set(local, former);
      return local;
    }
  }

  #forget(entry: LocalEntry): void {
    this.entries.delete(entry.hubKey);
    if (entry.formerKey) this.#formerKeys.delete(entry.key);
    this.unconfirmed.delete(entry);
  }

  /** The entries of one action come together, and share one object. */
  #masked(written: Stamp): Stamp {
    const { at, by, reason } = written;
    const last = this.#lastStamp;
    if (last?.written.at === at && last.written.by === by && last.written.reason === reason) return last.masked;
    this.#lastStamp = { written, masked: { at: mask(at), by: fitToSend(by), reason: fitToSend(reason) } };
    return this.#lastStamp.masked;
  }
}
