import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Source } from "./source.ts";

/** The formats that we read besides ledgers. A new one is a reader and a row here. */
export const SOURCES: readonly Source[] = [
  {
    format: "papercuts",
    isLog: (path) => /[\\/]\.papercuts(?:[\\/]log)?\.jsonl$/.test(path),
    opensWith: (opening, path) => /"kind": ?"(?:cut|resolve)"/.test(opening) || path.endsWith(".papercuts.jsonl"),
    reader: () => import("./papercuts.ts"),
  },
  {
    format: "frog",
    isLog: (path) => /[\\/]\.agents[\\/]friction-log$/.test(path),
    filesIn: (folder) =>
      readdirSync(folder, { withFileTypes: true })
        .filter((child) => child.isDirectory())
        .map(({ name }) => join(name, "friction.md")),
    reader: () => import("./frog.ts"),
  },
  {
    format: "markdown",
    isLog: (path) => /[\\/]\.?(?:papercuts|friction|friction[-_]log)\.(?:md|markdown|txt)$/i.test(path),
    opensWith: (opening, path) => /\.(?:md|markdown|txt)$/i.test(path) && !opening.startsWith("{"),
    reader: () => import("./markdown/read.ts"),
  },
];
