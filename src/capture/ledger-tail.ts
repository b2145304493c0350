import { closeSync, fstatSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, fileError } from "../errors.ts";
import { readAt } from "../files/bytes.ts";
import { withLock } from "../files/lock.ts";
import type { Entry } from "../ledger/entry.ts";
import { appendLines } from "../ledger/jsonl/append.ts";
import { entriesOn, splitLines } from "../ledger/jsonl/line.ts";

const FIRST_READ = 8 * 1024;
const LONGEST_READ = 8 * 1024 * 1024;
const PATIENCE_MS = 15_000;

/**
 * Appends the lines that `choose` returns on seeing the entries since a time, with none of our other writers in
 * between. The lock is not a resolve's, so an agent never waits for one.
 */
export async function appendAfterLooking(path: string, since: number, choose: (recent: Entry[]) => string[]) {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const append = () => {
      const lines = choose(entriesSince(path, since));
      if (lines.length > 0) appendLines(path, `${lines.join("\n")}\n`, { flush: true });
    };
    await withLock(`${path}.tail`, append, PATIENCE_MS).catch((error) => {
      // A sandbox may let us write the ledger and nothing beside it. An entry matters more than taking turns.
      if (!["EACCES", "EPERM", "EROFS"].includes(codeOf(error) ?? "")) throw error;
      append();
    });
  } catch (error) {
    throw fileError("write", path, error);
  }
}

/** Reads back from the end, until it meets an older entry. */
function entriesSince(path: string, since: number): Entry[] {
  const fd = openSync(path, "a+", 0o600);
  try {
    const { size } = fstatSync(fd);
    for (let length = FIRST_READ; ; length *= 4) {
      const start = Math.max(0, size - length);
      const entries = splitLines(readAt(fd, start, size - start))
        .slice(start > 0 ? 1 : 0)
        .flatMap(entriesOn);
      const recent = entries.filter(({ time }) => time >= since);
      if (start === 0 || length >= LONGEST_READ || recent.length < entries.length) return recent;
    }
  } finally {
    closeSync(fd);
  }
}
