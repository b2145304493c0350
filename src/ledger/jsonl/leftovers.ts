import { readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { codeOf, fileError } from "../../errors.ts";
import { withLock } from "../../files/lock.ts";
import type { Key } from "../entry.ts";
import { hashLine } from "../hash.ts";
import { hasId, rankedKey, unrankedKey } from "../identity.ts";
import type { NewLine, Store } from "../store.ts";
import { readLine, splitLines } from "./line.ts";

// A migration. Releases 0.1 and 0.2 resolved by renaming a `.draft-ID` file over the ledger, and kept the old file as
// `.kept-ID-OFFSET-CHECKSUM`. What was written to that past the offset has yet to reach the ledger.

const LEFTOVER = /^\.(.+)\.(?:draft-\w+|kept-(\w+)-(\d+)-(\d+)(?:-\d+-\d+)?)$/;
/** Nothing makes such files any more, so a folder is listed once, however many ledgers it has. */
const listed = new Map<string, string[]>();

type Ledger = Pick<Store, "append"> & { path: string; has(key: Key): boolean };

export async function takeInLeftovers(ledger: Ledger): Promise<void> {
  const real = realpathSync(ledger.path);
  const folder = dirname(real);
  const names = listed.get(folder) ?? readdirSync(folder).filter((name) => LEFTOVER.test(name));
  listed.set(folder, names);
  for (const name of names.sort()) {
    const [, of, id, offset, checksum] = LEFTOVER.exec(name) as RegExpExecArray;
    if (of !== basename(real)) continue;
    const path = join(folder, name);
    try {
      // While its draft exists, the kept file is the ledger itself under a second name.
      const wasReplaced = id !== undefined && !names.includes(`.${of}.draft-${id}`);
      const late = wasReplaced ? lateLines(readFileSync(path), Number(offset), Number(checksum), ledger) : [];
      // Another process may be doing the same, and appending leaves out what is there already.
      if (late.length > 0) await withLock(path, () => ledger.append(late));
      rmSync(path, { force: true });
    } catch (error) {
      if (codeOf(error) !== "ENOENT") throw fileError("take in and delete", path, error);
    }
  }
}

function lateLines(kept: Buffer, offset: number, checksum: number, ledger: Ledger): NewLine[] {
  const wasTrimmed = hashLine(kept.subarray(Math.max(0, offset - 2048), offset)) >>> 0 !== checksum;
  if (!wasTrimmed && kept.length === offset) return [];
  const ranks = new Map<Key, number>();
  let late: NewLine[] = [];
  for (const line of splitLines(kept)) {
    readLine(line, 0, line.length, (entry, start, end) => {
      const rank = hasId(entry) ? 0 : (ranks.get(unrankedKey(entry)) ?? 0);
      ranks.set(unrankedKey(entry), rank + 1);
      const isOld = wasTrimmed
        ? ledger.has(rankedKey(unrankedKey(entry), rank))
        : line.byteOffset - kept.byteOffset + end <= offset;
      if (isOld) late = [];
      else late.push({ text: line.toString("utf8", start, end), rank });
    });
  }
  return late;
}
