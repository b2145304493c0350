import { readFileSync } from "node:fs";
import { FrictionError } from "../errors.ts";
import type { LogFile } from "./copies.ts";
import type { FileRead } from "./records.ts";
import type { Reading, Source } from "./source.ts";

export interface FileReading extends Reading {
  /** If not, what it lacks or marks done means nothing yet. */
  isWhole: boolean;
  endsMidLine: boolean;
  text: string;
}

const SIZE_LIMIT = 16 * 1024 * 1024;
const CONFLICT_START = /^(?:<{7}|>{7})(?: |$)/m;
const CONFLICT_LINES = /^(?:<{7}|={7}|\|{7}|>{7})(?: .*)?$/gm;

export async function readLogFile(source: Source, { path, size }: LogFile, before?: FileRead): Promise<FileReading> {
  if (size > SIZE_LIMIT) throw new FrictionError(`${path} is over the limit of 16 MiB for a log.`);
  const { read } = await source.reader();
  const text = new TextDecoder().decode(readFileSync(path)).replace(/\r\n?/g, "\n");
  if (text.includes("\0")) throw new FrictionError(`${path} is not UTF-8 text. Save it as UTF-8.`);
  const conflict = CONFLICT_START.exec(text);
  const { reports, skipped } = read(conflict ? text.replace(CONFLICT_LINES, "") : text, path);
  const endsMidLine = !text.endsWith("\n");
  if (conflict) {
    const line = text.slice(0, conflict.index).split("\n").length;
    skipped.unshift({ line, cause: "it is a conflict marker, so nothing in this file is resolved for now" });
  }
  // A line that was broken before is no sign of a save that is under way.
  const isWhole =
    !conflict && skipped.length <= (before?.skipped.length ?? Infinity) && (reports.length > 0 || skipped.length === 0);
  return { reports, skipped, isWhole, endsMidLine, text };
}
