import { fileError } from "../errors.ts";
import { copiesOf, filesOf } from "./copies.ts";
import type { SourceLog } from "./logs.ts";
import { readLogFile } from "./read-file.ts";

export interface Counts {
  open: number;
  resolved: number;
  problems: string[];
}

/** What a log says now, over all its worktrees. Nothing is masked or kept, which is most of the cost of following it. */
export async function countLog(log: SourceLog): Promise<Counts> {
  const isDone = new Map<string, boolean>();
  const problems: string[] = [];
  try {
    for (const file of filesOf(copiesOf(log))) {
      const { reports, skipped } = await readLogFile(log.source, file);
      for (const { id, done } of reports) isDone.set(id, isDone.get(id) || done !== undefined);
      problems.push(...skipped.slice(0, 5).map(({ line, cause }) => `${file.path}:${line} was skipped: ${cause}`));
    }
  } catch (error) {
    problems.unshift(fileError("read", log.location, error).message);
  }
  const resolved = [...isDone.values()].filter(Boolean).length;
  return { open: isDone.size - resolved, resolved, problems: problems.slice(0, 5) };
}
