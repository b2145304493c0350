import { fstatSync } from "node:fs";
import { readAt, withFile } from "../../files/bytes.ts";
import type { Key } from "../entry.ts";
import { appendLines } from "./append.ts";
import type { Editor } from "./editor.ts";
import type { Layout } from "./layout.ts";
import { NEWLINE, splitLines } from "./line.ts";
import { visitRows } from "./read-lines.ts";
import type { Splice } from "./redo.ts";

export const archivePath = (ledger: string): string => `${ledger.replace(/\.jsonl$/, "")}.archive.jsonl`;

/**
 * One attempt to move entries to the archive, where they are on disk before they leave the ledger. Each becomes spaces
 * before the next line, since shortening the file could cut off another program's append.
 */
export async function moveToArchive(fd: number, layout: Layout, editor: Editor, archive: string, keys: readonly Key[]) {
  const moved: Buffer[] = [];
  const splices: Splice[] = [];
  // The last line stays, or its spaces would be a blank line.
  const rows = layout.rows.of(keys).filter((row) => row < layout.rows.count - 1);
  const isIntact = await visitRows(fd, layout, rows, (row, line, following) => {
    const ending = /^[ \t\r]*\n/.exec(following.toString("latin1", 0, 2048))?.[0] ?? "";
    moved.push(Buffer.concat([line, Buffer.of(NEWLINE)]));
    splices.push({
      offset: layout.rows.offsets[row] as number,
      length: line.length + ending.length,
      bytes: Buffer.alloc(0),
    });
  });
  if (!isIntact || splices.length === 0) return isIntact || undefined;
  const fresh = await withFile(archive, "a+", (archived) => notYetIn(archived, moved));
  appendLines(archive, Buffer.concat(fresh), { flush: true });
  return (await editor.apply(layout, splices)) || undefined;
}

/** An attempt that failed part-way has left some of these lines at the archive's end. */
function notYetIn(fd: number, lines: Buffer[]): Buffer[] {
  const length = 2 * lines.reduce((sum, line) => sum + line.length, 0) + 65_536;
  const counts = new Map<string, number>();
  for (const line of splitLines(readAt(fd, Math.max(0, fstatSync(fd).size - length)))) {
    counts.set(line.toString("latin1"), (counts.get(line.toString("latin1")) ?? 0) + 1);
  }
  return lines.filter((line) => {
    const there = counts.get(line.toString("latin1")) ?? 0;
    counts.set(line.toString("latin1"), there - 1);
    return there <= 0;
  });
}
