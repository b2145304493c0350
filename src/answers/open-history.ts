import { FrictionError } from "../errors.ts";
import { fileHistory } from "../history/file-history.ts";
import { History } from "../history/history.ts";
import type { Standing } from "./answer.ts";
import { ANSWERS, standingIn } from "./answers.ts";

/** As much of the history as says what runs were told. */
export const openAnswerHistory = (stateFolder: string): History =>
  new History(fileHistory(stateFolder, ["delivered", "shown"]));

export async function readStanding(stateFolder: string): Promise<Standing> {
  const history = new History(fileHistory(stateFolder, ANSWERS.kinds));
  await history.refresh();
  if (history.error) throw new FrictionError(history.error);
  return standingIn(history, Date.now());
}
