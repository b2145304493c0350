import type { Wanted } from "../history/file-history.ts";
import type { History } from "../history/history.ts";
import type { Clock } from "../text/time.ts";
import type { Standing } from "./answer.ts";
import { standingIn } from "./answers.ts";

/** Where a run finds its answers. Most calls get no further than `standing`. */
export interface AnswerSource {
  standing(): Promise<Standing>;
  /** Up to date at least on these records, for recording what was told. */
  history(records: readonly Wanted[]): Promise<History>;
  clock: Clock;
}

/** For a process that has the history open. */
export function answersIn({ history, clock }: { history: History; clock: Clock }): AnswerSource {
  const fresh = () => history.refresh().then(() => history);
  return { standing: async () => standingIn(await fresh(), clock()), history: fresh, clock };
}
