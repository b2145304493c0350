import { FrictionError } from "../../errors.ts";
import { type Amender, amenderFor, inTurn } from "../amend.ts";
import { type Entry, isSameStamp, type Key, LINE_LIMIT } from "../entry.ts";
import { hashLine } from "../hash.ts";
import { NO_ROW } from "../key-index.ts";
import { parseLine } from "../parse.ts";
import type { Edit } from "../store.ts";
import type { Layout } from "./layout.ts";
import { replaceLedger } from "./replace.ts";
import { copyWithSplices, type Splice } from "./splice.ts";

interface Amended {
  row: number;
  length: number;
  sum: number;
  entry: Entry;
}

/**
 * One attempt to apply edits to a ledger file, moving the layout along so that nothing has to be read again.
 * `onSwap` gets the changed entries in the same tick as the rename. False if the attempt must be repeated.
 */
export async function amendFile(
  path: string,
  layout: Layout,
  edits: readonly Edit[],
  onSwap: (entries: Entry[]) => void,
): Promise<boolean> {
  const amended: Amended[] = [];
  const splices = [...amendersByRow(layout, edits)]
    .sort(([a], [b]) => a - b)
    .map(([row, amend]): Splice => {
      const edit = (line: Buffer) => {
        const edited = amend(line);
        if (!edited || edited.equals(line)) return undefined;
        if (edited.length > LINE_LIMIT) {
          throw new FrictionError(`Can't change ${path}: one of these lines would pass the limit of 1 MiB.`);
        }
        const entry = sharing(amended.at(-1)?.entry, parseLine(edited.toString()) as Entry);
        entry.key = layout.keys[row] as Key;
        entry.position = layout.positions[row] as number;
        amended.push({ row, length: edited.length, sum: hashLine(edited), entry });
        return edited;
      };
      return { row, edit };
    });
  if (splices.length === 0) return true;

  let isNeedless = false;
  const isSwapped = await replaceLedger(path, layout, {
    async copy(source, draft) {
      const isIntact = await copyWithSplices(source, draft, layout, splices);
      isNeedless = isIntact && amended.length === 0;
      return isIntact && !isNeedless;
    },
    onSwap(file, end, fd) {
      moveRows(layout, amended);
      layout.adopt(file, end, fd);
      onSwap(amended.map(({ entry }) => entry));
    },
  });
  return isSwapped || isNeedless;
}

/** All the entries are held until the swap and are mostly of one signal, so each with its own text would tax the collector. */
function sharing(previous: Entry | undefined, entry: Entry): Entry {
  if (previous?.summary === entry.summary) entry.summary = previous.summary;
  if (previous?.detail === entry.detail) entry.detail = previous.detail;
  if (entry.stamp && isSameStamp(entry.stamp, previous?.stamp)) entry.stamp = previous?.stamp;
  return entry;
}

function amendersByRow(layout: Layout, edits: readonly Edit[]): Map<number, Amender> {
  const amenders = new Map<number, Amender>();
  for (const { keys, amendment } of edits) {
    const amend = amenderFor(amendment);
    for (const key of keys) {
      const row = layout.rowOf(key);
      if (row !== NO_ROW) amenders.set(row, inTurn(amenders.get(row), amend));
    }
  }
  return amenders;
}

function moveRows({ offsets, lengths, sums }: Layout, amended: readonly Amended[]): void {
  let shift = 0;
  amended.forEach(({ row, length, sum }, index) => {
    shift += length - (lengths[row] as number);
    lengths[row] = length;
    sums[row] = sum;
    const last = amended[index + 1]?.row ?? offsets.length - 1;
    for (let later = row + 1; later <= last; later++) offsets[later] = (offsets[later] as number) + shift;
  });
}
