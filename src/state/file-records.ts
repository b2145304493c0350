import { fstatSync, mkdirSync, promises, statSync } from "node:fs";
import { join } from "node:path";
import { batches } from "../batches.ts";
import { fileError } from "../errors.ts";
import { flushFolder, readAt, withFile } from "../files/bytes.ts";
import { withLock } from "../files/lock.ts";
import { replaceFile } from "../files/replace-file.ts";
import { versionOf } from "../files/version.ts";
import { startPace } from "../pace.ts";
import { decodeRecord, encodeRecord, type RecordChange, type Records, type State, type StateTable } from "./state.ts";

// A table is a JSONL file of changes, in which the last line for a key wins. Each time the file doubles, it is read and,
// if half of its lines are outdated, written afresh. So the cost of compacting is in proportion to the appends.

const NEWLINE = 0x0a;
const SMALLEST_COMPACTED = 64 * 1024;
const READ_BYTES = 64 * 1024;
const WRITTEN_AT_ONCE = 500;

const doublings = (size: number) => Math.floor(Math.log2(Math.max(size, SMALLEST_COMPACTED - 1)));

const linesOf = <T>(table: StateTable<T>, changes: Iterable<RecordChange<T>>) =>
  Array.from(changes, (change) => `${encodeRecord(table, change)}\n`).join("");

function* partsOf<T>(table: StateTable<T>, changes: RecordChange<T>[]): Generator<string> {
  for (const batch of batches(changes, WRITTEN_AT_ONCE)) yield linesOf(table, batch);
}

/** Plays the file's changes, and keeps of each record what `keep` gives. The file is read in parts, as it may be large. */
async function readTable<T, Kept>(table: StateTable<T>, path: string, keep: (value: T) => Kept) {
  const records = new Map<string, Kept>();
  const pace = startPace();
  let [damaged, lines] = [0, 0];
  const take = (line: string, isWhole: boolean) => {
    const change = decodeRecord(table, line, path);
    lines++;
    if (!change) damaged += line.trim() && isWhole ? 1 : 0;
    else if (change[1] === null) records.delete(change[0]);
    else records.set(change[0], keep(change[1]));
  };
  await withFile(path, "r", async (fd) => {
    const { size } = fstatSync(fd);
    let rest = Buffer.alloc(0);
    for (let at = 0; at < size; at += READ_BYTES) {
      const bytes = Buffer.concat([rest, readAt(fd, at, Math.min(READ_BYTES, size - at))]);
      const end = bytes.lastIndexOf(NEWLINE);
      if (end >= 0) for (const line of bytes.toString("utf8", 0, end).split("\n")) take(line, true);
      rest = bytes.subarray(end + 1);
      if (pace.due()) await pace.rest();
    }
    // A last line without its end is still being written, or its writer was never told that it was stored.
    take(rest.toString(), false);
  });
  return { records, damaged, lines };
}

const whole = <T>(value: T) => value;

export const tablePath = (folder: string, name: string): string => join(folder, `${name}.jsonl`);

/** The tables of a state folder. */
export function fileRecords(folder: string): Pick<State, "readRecords" | "writeRecords"> {
  const cache = new WeakMap<object, { version: string; table: Records<unknown> }>();
  const damagedPaths = new Set<string>();
  const pathOf = (name: string) => tablePath(folder, name);

  async function append<T>(table: StateTable<T>, path: string, text: string): Promise<void> {
    const file = await promises.open(path, "a+", 0o600);
    const before = (await file.stat()).size;
    try {
      const isCutShort = before > 0 && readAt(file.fd, before - 1, 1)[0] !== NEWLINE;
      if (isCutShort) damagedPaths.add(path);
      await file.appendFile(isCutShort ? `\n${text}` : text);
      await file.datasync();
    } finally {
      await file.close();
    }
    if (before === 0) await flushFolder(folder);
    const isDamaged = damagedPaths.delete(path);
    const hasDoubled = before > 0 && doublings(before + Buffer.byteLength(text)) > doublings(before);
    if (!isDamaged && !hasDoubled) return;
    const counted = isDamaged ? undefined : await readTable(table, path, () => true);
    if (counted && counted.lines < 2 * counted.records.size) return;
    const { records } = await readTable(table, path, whole);
    await replaceFile(path, partsOf(table, [...records]));
  }

  return {
    async readRecords<T>(table: StateTable<T>) {
      const path = pathOf(table.name);
      try {
        const stats = statSync(path, { throwIfNoEntry: false });
        if (!stats) return { records: new Map(), damaged: 0 };
        const version = versionOf(stats);
        const cached = cache.get(table);
        if (cached?.version === version) return cached.table as Records<T>;
        const { records, damaged } = await readTable(table, path, whole);
        if (damaged > 0) damagedPaths.add(path);
        const read = { records, damaged };
        cache.set(table, { version, table: read });
        return read;
      } catch (error) {
        throw fileError("read", path, error);
      }
    },
    async writeRecords(table, changes) {
      const path = pathOf(table.name);
      const text = linesOf(table, changes);
      if (text === "" && !damagedPaths.has(path)) return;
      try {
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        await withLock(path, () => append(table, path, text));
        cache.delete(table);
      } catch (error) {
        throw fileError("write", path, error);
      }
    },
  };
}
