import { type Stats, statSync } from "node:fs";
import { attempt } from "../errors.ts";

/** Undefined for a file that is missing or out of reach. Reading it will name the cause. */
export const statOf = (path: string): Stats | undefined => attempt(() => statSync(path, { throwIfNoEntry: false }));

/** Differs once the file has changed, unless two changes come within one tick of its clock. */
export const versionOf = (stats: Stats | undefined): string =>
  `${stats?.ino}:${stats?.size}:${stats?.mtimeMs}:${stats?.ctimeMs}`;
