import { mkdirSync, promises, statSync } from "node:fs";
import { join } from "node:path";
import { fileError } from "../errors.ts";
import { flushFolder, readAt } from "../files/bytes.ts";
import { withLock } from "../files/lock.ts";
import { replaceFile } from "../files/replace-file.ts";
import { startPace } from "../pace.ts";
import { decodeRecord, encodeRecord, type RecordChange, type Records, type State, type StateTable } from "./state.ts";

// A table is a JSONL file of changes, in which the last line for a key wins. Each time the file doubles, it is read and,
// if half of its lines are outdated, written afresh. So the cost of compacting is in proportion to the appends.

const NEWLINE = 0x0a;
const SMALLEST_COMPACTED = 64 * 1024;

const doublings = (size: number) => Math.floor(Math.log2(Math.max(size, SMALLEST_COMPACTED - 1)));

const linesOf = <T>(table: StateTable<T>, changes: Iterable<RecordChange<T>>) =>
  Array.from(changes, (change) => `${encodeRecord(table, change)}\n`).join("");

async function readTable<T>(table: StateTable<T>, path: string): Promise<Records<T> & { lines: number }> {
  const lines = (await promises.readFile(path, "utf8")).split("\n");
  const records = new Map<string, T>();
  const pace = startPace();
  let damaged = 0;
  for (const [index, line] of lines.entries()) {
    const change = decodeRecord(table, line, path);
    // A last line without its end is still being written, or its writer was never told that it was stored.
    if (!change) damaged += line.trim() && index < lines.length - 1 ? 1 : 0;
    else if (change[1] === null) records.delete(change[0]);
    else records.set(change[0], change[1]);
    if (pace.due()) await pace.rest();
  }
  return { records, damaged, lines: lines.length };
}

/** The tables of a state folder. */
export function fileRecords(folder: string): Pick<State, "readRecords" | "writeRecords"> {
  const cache = new WeakMap<object, { version: string; table: Records<unknown> }>();
  const damagedPaths = new Set<string>();
  const pathOf = (name: string) => join(folder, `${name}.jsonl`);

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
    const { records, lines } = await readTable(table, path);
    if (isDamaged || lines >= 2 * records.size) await replaceFile(path, linesOf(table, records));
  }

  return {
    async readRecords<T>(table: StateTable<T>) {
      const path = pathOf(table.name);
      try {
        const stats = statSync(path, { throwIfNoEntry: false });
        if (!stats) return { records: new Map(), damaged: 0 };
        const version = `${stats.ino}:${stats.size}:${stats.mtimeMs}`;
        const cached = cache.get(table);
        if (cached?.version === version) return cached.table as Records<T>;
        const { records, damaged } = await readTable(table, path);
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
