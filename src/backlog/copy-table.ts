import { closeSync, fstatSync, openSync, statSync } from "node:fs";
import { fileError } from "../errors.ts";
import { readAt } from "../files/bytes.ts";
import { versionOf } from "../files/version.ts";
import type { LedgerFile } from "../ledger/discover.ts";
import type { Key } from "../ledger/entry.ts";
import { KeyMap } from "../ledger/key-map.ts";
import { fileRecords, tablePath } from "../state/file-records.ts";
import { decodeRecord, type RecordChange, type StateTable } from "../state/state.ts";

/** An open major, kept so that a trim or a rotation can't take it out of the backlog. */
export interface Copy {
  ledger: LedgerFile;
  /** Masking may change the key that the line would get, so it is kept beside it. */
  key: Key;
  /** The line, masked. Once its ledger has dropped it, a resolve stamps it here. */
  text: string;
}

export const COPIES: StateTable<Copy> = {
  name: "major-copies",
  version: 1,
  hasShape: ({ ledger, key, text }) =>
    typeof key === "number" && typeof text === "string" && typeof ledger?.location === "string",
};

/** Where a copy's line stands in the file. */
interface Place {
  offset: number;
  length: number;
}

interface OwnChange {
  change: RecordChange<Copy>;
  isStored: boolean;
  /** The copy that it amends. */
  before?: Copy | undefined;
}

export type Keys = Pick<KeyMap<unknown>, "size" | "has" | "forEach">;

const READ_BYTES = 64 * 1024;
/** This much of a line's start holds its key, so it tells whether the file is still the one that was read. */
const ANCHOR_BYTES = 64;
const NAME = new RegExp(`^\\{"version":${COPIES.version},"key":"([^"]*)"`);
const NO_LINE = { start: 0, end: 0, anchor: Buffer.alloc(0), inode: 0 };
const NO_COPIES = new KeyMap<never>();

const nameOf = (location: string, key: Key) => `${key} ${location}`;

/** The stored copies. Few are ever needed, so a text stays on disk until it is asked for, unless it may bear a stamp. */
export class CopyTable {
  /** Whether another process has changed anything. Whoever acts on that clears it. */
  hasNews = false;
  readonly #path: string;
  readonly #records: ReturnType<typeof fileRecords>;
  readonly #byLedger = new Map<string, { ledger: LedgerFile; copies: KeyMap<Copy | Place> }>();
  /** What this process has changed and not yet read back. Until it is stored, a reading must not undo it. */
  readonly #ours = new Map<string, OwnChange>();
  /** Those that could not be stored, which go with the next write. */
  readonly #failed: OwnChange[] = [];
  #version = "";
  #last = NO_LINE;

  constructor(folder: string) {
    [this.#path, this.#records] = [tablePath(folder, COPIES.name), fileRecords(folder)];
  }

  /** The ledgers that have copies. */
  get ledgers(): LedgerFile[] {
    return [...this.#byLedger.values()].flatMap(({ ledger, copies }) => (copies.size > 0 ? ledger : []));
  }

  keysOf(location: string): Keys {
    return this.#byLedger.get(location)?.copies ?? NO_COPIES;
  }

  /** The copy, if it is in memory, as every stamped one is. */
  held(location: string, key: Key): Copy | undefined {
    const held = this.#byLedger.get(location)?.copies.get(key);
    return held && "text" in held ? held : undefined;
  }

  /** Those of these copies that there are. */
  get(location: string, keys: readonly Key[]): Copy[] {
    const isOnDisk = (key: Key) => this.keysOf(location).has(key) && !this.held(location, key);
    if (keys.some(isOnDisk)) {
      this.#readOn((fd) => {
        for (const key of keys.filter(isOnDisk)) {
          const place = this.#byLedger.get(location)?.copies.get(key) as Place;
          const stored = decodeRecord(COPIES, readAt(fd, place.offset, place.length).toString(), this.#path);
          this.#apply([nameOf(location, key), stored?.[1] ?? null]);
        }
      });
    }
    return keys.flatMap((key) => this.held(location, key) ?? []);
  }

  /** Takes in what has been stored since the last reading. */
  refresh(): void {
    this.#readOn();
  }

  /** The changes count at once. Returns the function that stores them. */
  change(copies: readonly Copy[], location: string, needless: readonly Key[]): () => Promise<void> {
    const ours = [
      ...needless.map((key): OwnChange => ({ change: [nameOf(location, key), null], isStored: false })),
      ...copies.map((copy): OwnChange => {
        return { change: [nameOf(location, copy.key), copy], isStored: false, before: this.held(location, copy.key) };
      }),
    ];
    for (const one of ours) {
      this.#ours.set(one.change[0], one);
      this.#apply(one.change);
    }
    return () => this.#store(this.#failed.splice(0).filter(this.#isLatest).concat(ours));
  }

  readonly #isLatest = (one: OwnChange) => this.#ours.get(one.change[0]) === one;

  async #store(ours: OwnChange[]): Promise<void> {
    const changes = ours.map(({ change }) => change);
    try {
      await this.#records.writeRecords(COPIES, changes);
    } catch (error) {
      for (const one of ours.filter(this.#isLatest)) {
        if (!one.before) this.#failed.push(one);
        else {
          // Whoever asked for an amendment is told that it failed, so it is taken back.
          this.#ours.delete(one.change[0]);
          this.#apply([one.change[0], one.before]);
        }
      }
      throw error;
    }
    for (const one of ours) one.isStored = true;
    this.#readOn();
    for (const one of ours.filter(this.#isLatest)) this.#ours.delete(one.change[0]);
  }

  #apply([name, copy]: RecordChange<Copy>, place?: Place): void {
    if (!copy) return void this.#copiesFor(name)?.delete(Number.parseInt(name, 10));
    const copies = this.#copiesFor(name) ?? new KeyMap<Copy | Place>();
    copies.set(copy.key, place ?? copy);
    this.#byLedger.set(copy.ledger.location, { ledger: copy.ledger, copies });
  }

  #copiesFor(name: string): KeyMap<Copy | Place> | undefined {
    return this.#byLedger.get(name.slice(name.indexOf(" ") + 1))?.copies;
  }

  /** `use` gets the very file that was read, which another process may replace at any time. */
  #readOn(use?: (fd: number) => void): void {
    let fd: number | undefined;
    try {
      const found = statSync(this.#path, { throwIfNoEntry: false });
      if (!found) return void this.#startAgain();
      if (!use && versionOf(found) === this.#version) return;
      fd = openSync(this.#path, "r");
      const stats = fstatSync(fd);
      const { start, anchor, inode } = this.#last;
      if (stats.ino !== inode || !readAt(fd, start, anchor.length).equals(anchor)) this.#startAgain();
      for (let buffer = Buffer.allocUnsafe(READ_BYTES); ; ) {
        const { end } = this.#last;
        const bytes = readAt(fd, end, Math.min(buffer.length, stats.size - end), buffer);
        this.#take(bytes, stats.ino);
        // A last line without its end is still being written.
        if (bytes.length < buffer.length) break;
        if (this.#last.end === end) buffer = Buffer.allocUnsafe(2 * buffer.length);
      }
      this.#version = versionOf(stats);
      use?.(fd);
    } catch (error) {
      throw fileError("read", this.#path, error);
    } finally {
      if (fd !== undefined) closeSync(fd);
    }
  }

  #startAgain(): void {
    if (this.#last === NO_LINE) return;
    [this.hasNews, this.#version, this.#last] = [true, "", NO_LINE];
    this.#byLedger.clear();
    for (const { change } of this.#ours.values()) this.#apply(change);
  }

  /** Takes in the whole lines among the bytes that follow the last. */
  #take(bytes: Buffer, inode: number): void {
    const base = this.#last.end;
    // In Latin-1 a character is a byte, so a place in the text is a place in the file.
    const text = bytes.toString("latin1", 0, bytes.lastIndexOf("\n") + 1);
    const mayHaveStamps = text.includes("resolved_at");
    let start = 0;
    for (let end = -1; end + 1 < text.length; ) {
      start = end + 1;
      end = text.indexOf("\n", start);
      const line = text.slice(start, end);
      const place =
        mayHaveStamps && line.includes("resolved_at") ? undefined : { offset: base + start, length: end - start };
      // Parsing takes most of the time, and a whole line for a ledger that we know needs none.
      const opening = place && line.endsWith('"}}') ? NAME.exec(line)?.[1] : undefined;
      const copies = opening === undefined ? undefined : this.#copiesFor(opening);
      const change = copies ? undefined : decodeRecord(COPIES, bytes.toString("utf8", start, end), this.#path);
      const name = change?.[0] ?? opening ?? "";
      const ours = this.#ours.size > 0 ? this.#ours.get(name) : undefined;
      if (ours && !ours.isStored) continue;
      this.hasNews ||= !ours || !place;
      if (change) this.#apply(change, place);
      else copies?.set(Number.parseInt(name, 10), place as Place);
    }
    const anchor = Buffer.from(bytes.subarray(start, Math.min(text.length, start + ANCHOR_BYTES)));
    if (text !== "") this.#last = { start: base + start, end: base + text.length, anchor, inode };
  }
}
