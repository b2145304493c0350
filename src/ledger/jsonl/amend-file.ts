import { amending } from "../amend.ts";
import type { Entry, Key } from "../entry.ts";
import { hashLine } from "../hash.ts";
import type { Edit } from "../store.ts";
import type { Editor } from "./editor.ts";
import type { Layout } from "./layout.ts";
import { storedLine, visitRows } from "./read-lines.ts";
import { growthOf, type Splice } from "./redo.ts";

/** One attempt to apply edits to a ledger file. Undefined means that it must be repeated. */
export async function amendFile(
  fd: number,
  layout: Layout,
  editor: Editor,
  edits: readonly Edit[],
  onWritten: (entries: Entry[], fd: number) => void,
): Promise<true | undefined> {
  const { keys: edited, amend } = amending(edits);

  const splices: (Splice & { row: number })[] = [];
  const entries: Entry[] = [];
  const isIntact = await visitRows(fd, layout, layout.rows.of(edited), (row, line, following) => {
    const key = layout.rows.keys[row] as Key;
    const bytes = amend(key, line);
    if (!bytes) return;
    // The spaces that a reopen left are used again.
    let room = 0;
    while (following[room] === 0x20) room++;
    splices.push({ row, offset: layout.rows.offsets[row] as number, length: line.length + room, bytes });
    if (layout.rows.byKey.get(key) === row) entries.push(storedLine(layout, row, bytes).entry);
  });
  if (!isIntact || splices.length === 0) return isIntact || undefined;

  const moves = splices.map((splice, index) => {
    const { row, bytes } = splice;
    return { row, length: bytes.length, sum: hashLine(bytes), growth: growthOf(splice, index) };
  });
  const isApplied = await editor.apply(layout, splices, (written) => {
    layout.move(written, moves);
    onWritten(entries, written);
  });
  return isApplied || undefined;
}
