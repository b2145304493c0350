import type { AnswersInForce } from "../history/answer.ts";
import type { Wanted } from "../history/file-history.ts";
import type { History } from "../history/history.ts";
import type { Clock } from "../text/time.ts";
import { answersInForce } from "./answers.ts";

/** Where a run finds its answers. Most calls get no further than `inForce`. */
export interface AnswerSource {
  inForce(): Promise<AnswersInForce>;
  /** Up to date at least on these records, for recording what was told. */
  history(records: readonly Wanted[]): Promise<History>;
  clock: Clock;
}

/** For a process that has the history open. */
export function answersIn({ history, clock }: { history: History; clock: Clock }): AnswerSource {
  const fresh = () => history.refresh().then(() => history);
  return { inForce: async () => answersInForce(await fresh(), clock()), history: fresh, clock };
}
