// Through `promises`, which loads when first used; importing node:fs/promises would slow every hook.
import { closeSync, fstatSync, openSync, promises, readSync, writeSync } from "node:fs";

/** Up to `length` bytes from `offset`; fewer where the file ends. A long copy saves time by reading `into` one buffer. */
export function readAt(fd: number, offset: number, length = fstatSync(fd).size - offset, into?: Buffer): Buffer {
  const bytes = into?.subarray(0, Math.max(0, length)) ?? Buffer.allocUnsafe(Math.max(0, length));
  return bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, offset));
}

/** A short write means a full disk, and only the next one says so. */
export function writeAll(fd: number, bytes: Buffer, offset?: number): void {
  for (let done = 0; done < bytes.length; ) {
    done += writeSync(fd, bytes, done, bytes.length - done, offset === undefined ? null : offset + done);
  }
}

export async function withFile<T>(path: string, flags: string, use: (fd: number) => T | Promise<T>): Promise<T> {
  const fd = openSync(path, flags, 0o600);
  try {
    return await use(fd);
  } finally {
    closeSync(fd);
  }
}

/** Makes a rename or a new name in this folder survive a power cut. Windows can't open a folder, and needs no flush. */
export async function flushFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await promises.open(path, "r");
  await folder.sync().finally(() => folder.close());
}
