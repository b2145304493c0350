import { closeSync, existsSync, fchmodSync, fchownSync, fdatasync, fstatSync, openSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { flushFolder, readAt, withFile, writeAll } from "../../files/bytes.ts";
import { startPace } from "../../pace.ts";
import { claimRoom, giveUpRoom, joinBlankRoom } from "./room.ts";

// A ledger is changed in place, so writers that hold it open lose nothing. They only ever touch its end, so we append
// the room that a change needs, and all before that room is ours to rewrite. The new bytes go to a redo file first,
// from which any of our processes can finish the work after a crash. That file has three parts:
//
//   a line of JSON   `Header`
//   the new bytes    from the first change to the end of what we had read
//   JSON             `Commit`; until this is whole, the ledger has gained at most some room

export interface Files {
  ledger: string;
  redo: string;
}

/** Puts `bytes` in place of a part of the file. Spaces make up any shortfall. */
export interface Splice {
  offset: number;
  length: number;
  bytes: Buffer;
}

/** What has been read of the file, on which the splices rest. */
export interface Basis {
  end: number;
  isStartOf(fd: number): boolean;
}

export interface Written {
  /** The lines from the first change on, as they should now stand. They are left out for a large ledger. */
  lines?: Buffer;
  /** Another program may rewrite the ledger just before our write, or during it. Then it may need mending. */
  outcome: "done" | "abandoned" | "disturbed";
}

interface Header {
  from: number;
  length: number;
  /** Our room is the first at or after this offset. */
  readTo: number;
}

/** Both in base64. */
interface Commit {
  /** What follows the new bytes: mostly the lines that others appended before our room. */
  rest: string;
  /** The last bytes that we overwrite, by which we know that the ledger has not been trimmed since. */
  before: string;
}

/** A ledger that protoAgent trims is smaller than this, so it is overwritten in one call. */
const CHUNK_BYTES = 4 * 1024 * 1024;
const CHECKED_BYTES = 4096;
const flush = promisify(fdatasync);

/**
 * How much each splice lengthens the file. The first always does, so that all after it moves: that is how readers tell
 * any change of ours from an append, without reading the whole file.
 */
export const growthOf = ({ length, bytes }: Splice, index: number): number =>
  Math.max(bytes.length - length, index === 0 ? 1 : 0);

/**
 * Applies splices, which must be in order, and flushes. Needs the lock. `onWritten` is called as soon as the bytes are
 * in place. Returns undefined, having changed no line, if the file is not what `basis` says.
 */
export function rewrite(files: Files, basis: Basis, splices: Splice[], onWritten: (fd: number) => void) {
  return withFile(files.ledger, "r+", async (fd): Promise<Written | undefined> => {
    const [first, last] = [splices[0], splices.at(-1)] as [Splice, Splice];
    const growth = splices.reduce((sum, splice, index) => sum + growthOf(splice, index), 0);
    const readTo = Math.max(last.offset + last.length, basis.end - 1);
    const header = { from: first.offset, length: readTo - first.offset + growth, readTo };
    const redo = createRedo(files.redo, fd);
    let isCommitted = false;
    try {
      writeAll(redo, Buffer.from(`${JSON.stringify(header)}\n`));
      await copySpliced(fd, redo, splices, readTo);
      await Promise.all([flush(redo), flushFolder(dirname(files.redo))]);
      if (!basis.isStartOf(fd)) return undefined;

      const room = claimRoom(files.ledger, growth);
      const checked = Math.min(CHECKED_BYTES, room + growth - header.from);
      const [rest, before] = [readAt(fd, readTo, room - readTo), readAt(fd, room + growth - checked, checked)];
      if (room < readTo || before.length !== checked || !basis.isStartOf(fd)) return undefined;
      const commit: Commit = { rest: joinBlankRoom(rest, true).toString("base64"), before: before.toString("base64") };
      writeAll(redo, Buffer.from(JSON.stringify(commit)));
      await Promise.all([flush(redo), flush(fd)]);
      isCommitted = true;
    } catch (error) {
      giveUpRoom(fd, readTo);
      throw error;
    } finally {
      closeSync(redo);
      if (!isCommitted) rmSync(files.redo);
    }
    return replay(files.redo, fd, onWritten);
  });
}

/** Finishes what a process that died left undone. Needs the lock. */
export async function finishRewrite({ ledger, redo }: Files): Promise<Written | undefined> {
  return existsSync(redo) ? withFile(ledger, "r+", (fd) => replay(redo, fd)) : undefined;
}

/** Whoever may write the ledger must be able to finish our work, and nobody else may read it. */
function createRedo(path: string, ledger: number): number {
  const { uid, gid, mode } = fstatSync(ledger);
  const redo = openSync(path, "wx", 0o600);
  try {
    fchownSync(redo, process.getuid?.() === 0 ? uid : -1, gid);
    fchmodSync(redo, mode & 0o666);
  } catch {
    // We are not in the ledger's group, so the file stays ours alone.
  }
  return redo;
}

async function copySpliced(fd: number, redo: number, splices: Splice[], end: number): Promise<void> {
  const pace = startPace();
  const buffer = Buffer.allocUnsafe(Math.min(end, CHUNK_BYTES) + 1);
  for (let at = (splices[0] as Splice).offset, next = 0; at < end || next < splices.length; ) {
    const base = at;
    const limit = Math.min(base + CHUNK_BYTES, end);
    const chunk = joinBlankRoom(readAt(fd, base, limit - base + 1, buffer), false).subarray(0, limit - base);
    const parts: Buffer[] = [];
    for (let splice = splices[next]; splice && splice.offset <= limit; splice = splices[++next]) {
      const spaces = Buffer.allocUnsafe(splice.length + growthOf(splice, next) - splice.bytes.length).fill(" ");
      parts.push(chunk.subarray(at - base, splice.offset - base), splice.bytes, spaces);
      at = splice.offset + splice.length;
    }
    const rest = chunk.subarray(at - base);
    writeAll(redo, parts.length > 0 ? Buffer.concat([...parts, rest]) : rest);
    at = Math.max(at, limit);
    if (pace.due()) await pace.rest();
  }
}

/**
 * Overwrites the ledger from the redo file, and deletes that. If a write fails, it stays for the next attempt. With no
 * `onWritten`, the file is that of a process that died, and may have been written in part.
 */
async function replay(path: string, fd: number, onWritten?: (fd: number) => void): Promise<Written | undefined> {
  const written = await withFile(path, "r", async (redo): Promise<Written | undefined> => {
    const opening = readAt(redo, 0, 200);
    const start = opening.indexOf("\n") + 1;
    const header = parsed<Header>(opening.subarray(0, start));
    const commit = header && parsed<Commit>(readAt(redo, start + header.length));
    if (!commit) return void (header && giveUpRoom(fd, header.readTo));

    const [rest, before] = [Buffer.from(commit.rest, "base64"), Buffer.from(commit.before, "base64")];
    const length = header.length + rest.length;
    const newBytes = (from: number, to: number, into?: Buffer) => {
      const body = readAt(redo, start + from, Math.min(to, header.length) - from, into);
      return to <= header.length
        ? body
        : Buffer.concat([body, rest.subarray(Math.max(0, from - header.length), to - header.length)]);
    };
    const after = newBytes(length - before.length, length);
    // A crash can leave any mix of the old bytes and the new. The quick test comes first, since a trim that ran
    // between this check and our write could cost a line that we never saw.
    const isOurs = (now: Buffer) =>
      before.equals(now.subarray(0, before.length)) ||
      before.every((byte, at) => now[at] === byte || now[at] === after[at]);
    const readEnd = () => readAt(fd, header.from + length - before.length);

    let [chunk, end]: [Buffer, Buffer] = [after, after];
    const buffer = Buffer.allocUnsafe(Math.min(length, CHUNK_BYTES));
    for (let at = 0; at < length; at += CHUNK_BYTES) {
      if (at > 0) await startPace().rest();
      chunk = newBytes(at, Math.min(length, at + CHUNK_BYTES), buffer);
      end = readEnd();
      if (!isOurs(end) && at === 0 && onWritten) return undefined;
      if (!isOurs(end)) return { lines: newBytes(0, length), outcome: "abandoned" };
      writeAll(fd, chunk, header.from + at);
    }
    onWritten?.(fd);
    const appended = end.subarray(before.length);
    const isDisturbed = !readEnd()
      .subarray(0, end.length)
      .equals(Buffer.concat([after, appended]));
    await flush(fd);
    const lines = length <= CHUNK_BYTES ? chunk : isDisturbed ? newBytes(0, length) : undefined;
    return { lines: lines && Buffer.concat([lines, appended]), outcome: isDisturbed ? "disturbed" : "done" };
  });
  rmSync(path);
  return written;
}

function parsed<T>(json: Buffer): T | undefined {
  try {
    return JSON.parse(json.toString());
  } catch {
    return undefined;
  }
}
