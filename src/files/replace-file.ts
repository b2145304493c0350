import { promises } from "node:fs";
import { basename, dirname, join } from "node:path";
import { flushFolder } from "./bytes.ts";

/** Writes a whole file so that a crash leaves either the old one or the new. Writers of one path must take turns. */
export async function replaceFile(path: string, text: string | Iterable<string>, mode = 0o600): Promise<void> {
  const draft = join(dirname(path), `.${basename(path)}.new`);
  try {
    const file = await promises.open(draft, "w", mode);
    try {
      await promises.writeFile(file, text);
      await file.sync();
    } finally {
      await file.close();
    }
    await promises.rename(draft, path);
  } catch (error) {
    await promises.rm(draft, { force: true });
    throw error;
  }
  await flushFolder(dirname(path));
}
