import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileError } from "../errors.ts";
import { withLock } from "../files/lock.ts";
import { replaceFile } from "../files/replace-file.ts";
import { versionOf } from "../files/version.ts";
import { fileRecords } from "./file-records.ts";
import { decodeDocument, encodeDocument, type State, type StateDocument } from "./state.ts";

/** State as a JSON file per document and a JSONL file per table, shared by all our processes. */
export function fileState(folder: string): State {
  const cache = new WeakMap<object, { version: string; value: unknown }>();
  const pathOf = (name: string) => join(folder, `${name}.json`);

  function read<T>(document: StateDocument<T>): T {
    const path = pathOf(document.name);
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) return document.empty;
      const version = versionOf(stats);
      if (cache.get(document)?.version !== version) {
        cache.set(document, { version, value: decodeDocument(document, readFileSync(path, "utf8"), path) });
      }
      return cache.get(document)?.value as T;
    } catch (error) {
      throw fileError("read", path, error);
    }
  }

  return {
    ...fileRecords(folder),
    read: async (document) => read(document),
    async update(document, change) {
      const path = pathOf(document.name);
      try {
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        return await withLock(path, async () => {
          // Quick writes can leave the same inode, size and time, and a lost update is worse than a second read.
          cache.delete(document);
          const value = change(read(document));
          await (document.isDisposable ? replaceUnflushed : replaceFile)(path, encodeDocument(document, value));
          cache.delete(document);
          return value;
        });
      } catch (error) {
        throw fileError("write", path, error);
      }
    },
    remove: async (name) => rmSync(pathOf(name), { force: true }),
    async list(prefix) {
      const files = existsSync(folder) ? readdirSync(folder) : [];
      return files.filter((file) => file.startsWith(prefix) && file.endsWith(".json")).map((file) => file.slice(0, -5));
    },
  };
}

function replaceUnflushed(path: string, text: string): void {
  writeFileSync(`${path}.new`, text, { mode: 0o600 });
  renameSync(`${path}.new`, path);
}
