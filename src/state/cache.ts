import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../errors.ts";
import { hashBytes, hashText, viewOf } from "../ledger/hash.ts";

/** Work that one short process leaves for the next. Whoever reads it must check that it still fits what it was made from. */
export interface Cache {
  read(key: string): Buffer | undefined;
  write(key: string, bytes: Buffer): void;
}

const SUM_BYTES = 8;

/**
 * A file for each key, of which the `most` newest are kept. One that is missing, damaged, can't be written or comes from
 * another `build` of the program only makes the caller slower.
 */
export function fileCache(folder: string, build: string, most: number): Cache {
  const pathOf = (key: string) => join(folder, hashText(key).toString(36));
  const sumOf = (key: string, bytes: Buffer) => hashBytes(viewOf(bytes), 0, bytes.length, hashText(build + key));

  function prune(): void {
    const names = readdirSync(folder);
    if (names.length <= most) return;
    const files = names.map((name) => ({ name, time: statSync(join(folder, name)).mtimeMs }));
    for (const { name } of files.sort((a, b) => b.time - a.time).slice(most)) rmSync(join(folder, name));
  }

  return {
    read: (key) =>
      attempt(() => {
        const file = readFileSync(pathOf(key));
        const bytes = file.subarray(SUM_BYTES);
        return file.readDoubleLE() === sumOf(key, bytes) ? bytes : undefined;
      }),
    write: (key, bytes) =>
      attempt(() => {
        const [sum, draft] = [Buffer.alloc(SUM_BYTES), `${pathOf(key)}.${process.pid}`];
        sum.writeDoubleLE(sumOf(key, bytes));
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        writeFileSync(draft, Buffer.concat([sum, bytes]), { mode: 0o600 });
        renameSync(draft, pathOf(key));
        prune();
      }),
  };
}
