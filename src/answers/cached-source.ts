import { readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../errors.ts";
import type { AnswersInForce } from "../history/answer.ts";
import type { AnswerSource } from "./source.ts";

const FORMAT = 1;

/**
 * For a process that lasts one tool call. The answers in force are kept in a file beside the history, so until the
 * history changes, a hook with nothing to say reads that file alone, however long the history is.
 */
export function cachedAnswers(stateFolder: string): AnswerSource {
  const cache = join(stateFolder, "answers-in-force.json");
  const history: AnswerSource["history"] = async (records) =>
    (await import("./open-history.ts")).historyOf(stateFolder, records);

  async function inForce(): Promise<AnswersInForce> {
    const stats = statSync(join(stateFolder, "history.jsonl"), { throwIfNoEntry: false });
    if (!stats) return { replies: [], hints: [] };
    const version = [FORMAT, stats.ino, stats.size, stats.mtimeMs].join();
    const kept = attempt(() => JSON.parse(readFileSync(cache, "utf8")));
    if (kept?.version === version) return kept;
    const fresh = await (await import("./open-history.ts")).readAnswersInForce(stateFolder);
    attempt(() => {
      writeFileSync(`${cache}.${process.pid}`, JSON.stringify({ version, ...fresh }), { mode: 0o600 });
      renameSync(`${cache}.${process.pid}`, cache);
    });
    return fresh;
  }
  return { inForce, history, clock: Date.now };
}
