import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { FrictionError, fileError } from "../errors.ts";
import { withLock } from "../files/lock.ts";
import { createQueue, shared } from "../files/queue.ts";
import { serialise } from "../ledger/compose.ts";
import type { Entry, Key } from "../ledger/entry.ts";
import { unrankedKey } from "../ledger/identity.ts";
import { toEntry } from "../ledger/parse.ts";
import type { Amendment, Change, Edit, Health, Store, StoredLine } from "../ledger/store.ts";
import { fileRecords } from "../state/file-records.ts";
import { type Clock, NO_TIME } from "../text/time.ts";
import { type Copies, copiesOf, filesOf, isAsRead, type LogFile } from "./copies.ts";
import type { SourceLog } from "./logs.ts";
import {
  type Copy,
  type Decided,
  decidedKey,
  type KnownReport,
  type LogRecords,
  logsFolder,
  noteLogRead,
  tableOf,
} from "./records.ts";

export interface SourceOptions {
  /** The agent of all its entries. */
  agent: string;
  /** The state folder. */
  state: string;
  clock: Clock;
  /** How long a log that lost entries must hold still to be believed. */
  stillMs?: number;
}

/** Another tool's log as a ledger. It only reads the log: what we decide about its entries goes to the state folder. */
export class SourceStore implements Store {
  readonly log: SourceLog;
  readonly #options: SourceOptions;
  readonly #table: ReturnType<typeof tableOf>;
  readonly #state: ReturnType<typeof fileRecords>;
  readonly #inTurn = createQueue();
  #listener: (change: Change) => void = () => {};
  /** As last read from the state folder, and as last reported, which differ only if that can't be written. */
  #stored: LogRecords | undefined;
  #records: LogRecords = new Map();
  #version: string | undefined;
  readonly #reported = new Map<string, { edition: string; position: number }>();
  readonly #ids = new Map<Key, string>();
  #places = new Map<string, string>();
  #health: Health = { exists: false, entries: 0, skippedCount: 0, skipped: [], changedAt: NO_TIME };

  constructor(log: SourceLog, options: SourceOptions) {
    [this.log, this.#options] = [log, options];
    this.#table = tableOf(log.location);
    this.#state = fileRecords(logsFolder(options.state));
  }

  follow(listener: (change: Change) => void): Promise<void> {
    this.#listener = listener;
    return this.#inTurn(() => this.#look("history"));
  }

  readonly refresh = shared(this.#inTurn, () => this.#look("live"));

  async read(keys: readonly Key[]): Promise<StoredLine[]> {
    return keys.flatMap((key) => {
      const id = this.#ids.get(key);
      if (!id) return [];
      const fields = this.#fieldsOf(id);
      return { entry: this.#entryOf(id, fields), text: serialise(fields) };
    });
  }

  async append(): Promise<number> {
    throw new FrictionError(`${this.log.location} is another tool's log, and we never write to it.`);
  }

  amend(edits: readonly Edit[]): Promise<Key[]> {
    return this.#inTurn(async () => {
      const changed = new Map<Key, [string, Decided]>();
      await this.#locked(async () => {
        const { records } = await this.#state.readRecords(this.#table);
        for (const { keys, amendment } of edits) {
          for (const key of keys) {
            const id = this.#ids.get(key);
            if (!id) continue;
            const before = changed.get(key)?.[1] ?? (records.get(decidedKey(id)) as Decided | undefined);
            const after = amended((records.get(id) ?? this.#records.get(id)) as KnownReport, before, amendment);
            if (after) changed.set(key, [decidedKey(id), after]);
          }
        }
        await this.#state.writeRecords(this.#table, changed.values());
      });
      await this.#look("live");
      return [...changed.keys()];
    });
  }

  health(): Health {
    return this.#health;
  }

  close(): Promise<void> {
    return this.#inTurn(async () => {});
  }

  async #look(arrival: Change["arrival"]): Promise<void> {
    try {
      const { records } = await this.#state.readRecords(this.#table);
      const copies = copiesOf(this.log);
      const version = versionOf(copies);
      const isNewInState = records !== this.#stored && (records.size > 0 || !this.#stored);
      if (version === this.#version && !isNewInState) return;
      this.#health = { ...this.#health, error: undefined, changedAt: changedAtOf(copies) };
      if (isNewInState) [this.#stored, this.#records] = [records, records];
      this.#version = version;
      // A repository that is gone, as on a disk that is not mounted, says nothing about its entries.
      if (!isReadIn(this.#records, copies) && existsSync(this.log.repo)) await this.#reconcile();
    } catch (error) {
      this.#health = { ...this.#health, error: fileError("read", this.log.location, error).message };
      // Its version does not change when a file's folder becomes readable again.
      if (!(error instanceof FrictionError)) this.#version = undefined;
    }
    this.#report(arrival);
  }

  /** Under a lock, so that two processes can't give an undated report two different times. */
  async #reconcile(): Promise<void> {
    const { Reconciliation } = await import("./reconcile.ts");
    const { clock, state, stillMs = 500 } = this.#options;
    const changesTo = async (records: LogRecords) => {
      for (;;) {
        const copies = copiesOf(this.log);
        const { changes, hasRemovals } = await Reconciliation.of(this.log, records, copies, clock());
        const { files = [] } = copies.get(this.log.location) ?? {};
        const isStill = files.length > 0 && Date.now() - changedAtOf(copies) > stillMs;
        if (hasRemovals && !isStill) await sleep(stillMs);
        if (!hasRemovals || versionOf(copiesOf(this.log)) === versionOf(copies)) return changes;
      }
    };
    const take = async (records: LogRecords) => {
      const changes = await changesTo(records);
      this.#records = new Map([...new Map([...records, ...changes])].filter(([, record]) => record)) as LogRecords;
      return changes;
    };
    let isRead = false;
    try {
      await this.#locked(async () => {
        const { records } = await this.#state.readRecords(this.#table);
        isRead = true;
        const changes = await take(records);
        if (records.size === 0) noteLogRead(state, this.log);
        await this.#state.writeRecords(this.#table, changes);
      });
    } catch (error) {
      // An agent's sandbox may forbid writing to the state folder, and the entries are still worth showing.
      if (isRead) throw error;
      await take(this.#records);
    }
  }

  async #locked(work: () => Promise<void>): Promise<void> {
    const folder = logsFolder(this.#options.state);
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
    } catch (error) {
      throw fileError("write", folder, error);
    }
    await withLock(join(folder, this.#table.name), work);
  }

  #report(arrival: Change["arrival"]): void {
    const copies = [...this.#records].filter((pair): pair is [string, Copy] => pair[1].type === "copy");
    const mainLast = copies.sort(([a], [b]) => Number(a === this.log.location) - Number(b === this.log.location));
    const files = mainLast.flatMap(([, copy]) => Object.entries(copy.files));
    this.#places = new Map(
      files.flatMap(([path, { sightings }]) => sightings.map(([id, line]) => [id, `${path}:${line}`])),
    );

    const put: Entry[] = [];
    for (const [id, known] of this.#records) {
      if (known.type !== "report") continue;
      const decided = this.#records.get(decidedKey(id));
      const edition = known.stamp || decided ? JSON.stringify([known.hash, known.stamp, decided]) : `${known.hash}`;
      const before = this.#reported.get(id);
      if (before?.edition === edition) continue;
      this.#reported.set(id, { edition, position: before?.position ?? this.#reported.size });
      const entry = this.#entryOf(id, this.#fieldsOf(id));
      this.#ids.set(entry.key, id);
      put.push(entry);
    }
    const skipped = files.flatMap(([file, read]) =>
      read.skipped.map(({ line, cause }) => ({
        line,
        cause: file === this.log.location ? cause : `in ${file}, ${cause}`,
      })),
    );
    this.#health = {
      ...this.#health,
      exists: copies.length > 0,
      entries: this.#ids.size,
      skippedCount: skipped.length,
      skipped: skipped.slice(0, 5),
    };
    if (put.length > 0) this.#listener({ put, gone: [], arrival });
  }

  #fieldsOf(id: string): Record<string, unknown> {
    const known = this.#records.get(id) as KnownReport;
    const decided = this.#records.get(decidedKey(id)) as Decided | undefined;
    const stamp = stampOf(known, decided);
    return {
      ...known.line,
      agent: this.#options.agent,
      repo: this.log.repo,
      workspace: this.log.repo,
      logged_in: this.#places.get(id) ?? this.log.location,
      backfill: known.isBackfill || undefined,
      issue_url: decided?.issueUrl ?? known.line.issue_url,
      resolved_at: stamp?.at,
      resolved_reason: stamp?.reason || undefined,
      resolved_by: stamp?.by || undefined,
    };
  }

  #entryOf(id: string, fields: Record<string, unknown>): Entry {
    const entry = toEntry(fields) as Entry;
    return Object.assign(entry, { key: unrankedKey(entry), position: this.#reported.get(id)?.position ?? 0 });
  }
}

/** Ours if we resolved it, else the log's own unless an operator overruled that. */
const stampOf = ({ stamp }: KnownReport, decided: Decided | undefined) =>
  decided?.stamp ?? (stamp?.at === decided?.overrules ? undefined : stamp);

/** Undefined if nothing changes. */
function amended(known: KnownReport, before: Decided | undefined, amendment: Amendment): Decided | undefined {
  const decided: Decided = before ?? { type: "decided" };
  const stamp = stampOf(known, before);
  switch (amendment.type) {
    case "resolve":
      return stamp ? undefined : { ...decided, stamp: amendment.stamp };
    case "reopen": {
      if (!stamp || (amendment.at ?? stamp.at) !== stamp.at) return undefined;
      // Undoing our own resolve leaves what the log says in force.
      const isUndo = amendment.at !== undefined && decided.stamp;
      return { ...decided, stamp: undefined, overrules: isUndo ? decided.overrules : known.stamp?.at };
    }
    case "link":
      return decided.issueUrl === amendment.issueUrl ? undefined : { ...decided, issueUrl: amendment.issueUrl };
  }
}

const versionOf = (copies: Copies) =>
  `${copies.size} ${filesOf(copies).map(({ version, isFresh }) => [version, isFresh])}`;
const changedAtOf = (copies: Copies) =>
  filesOf(copies).reduce((latest, file) => Math.max(latest, file.changedAt), NO_TIME);

/** Whether the records hold these very files, and no others. */
function isReadIn(records: LogRecords, copies: Copies): boolean {
  const read = [...records].filter((pair): pair is [string, Copy] => pair[1].type === "copy");
  const isSame = ([path, copy]: [string, Copy]) => {
    const files = copies.get(path)?.files;
    const holds = (file: LogFile, known = copy.files[file.path]) =>
      isAsRead(file, known) && known.sightings.every(([id]) => records.has(id));
    return files?.length === Object.keys(copy.files).length && files.every((file) => holds(file));
  };
  return read.length === copies.size && read.every(isSame);
}
