import type { AnswersInForce } from "../history/answer.ts";
import { fileHistory, type Wanted } from "../history/file-history.ts";
import { History } from "../history/history.ts";
import { ANSWERS, answersInForce } from "./answers.ts";

/** As much of the history as says whether these were recorded. It has a line for every hint that was ever shown. */
export async function historyOf(stateFolder: string, records: readonly Wanted[]): Promise<History> {
  const history = new History(fileHistory(stateFolder, records));
  await history.refresh();
  return history;
}

export async function readAnswersInForce(stateFolder: string): Promise<AnswersInForce> {
  const history = new History(fileHistory(stateFolder, ANSWERS.kinds));
  await history.refreshOrThrow();
  return answersInForce(history, Date.now());
}
