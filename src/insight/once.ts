import type { Core } from "../core.ts";
import { isObject } from "../is-object.ts";
import type { StateDocument } from "../state/state.ts";
import { MINUTE } from "../text/time.ts";

/** By job: the last round that was finished, and until when some process is at work on the next. */
type Rounds = Record<string, { done: number; heldUntil: number }>;

const ROUNDS: StateDocument<Rounds> = {
  name: "insight-rounds",
  version: 1,
  empty: {},
  hasShape: isObject,
};

/** After this, the process that claimed a round is taken to have died. */
const HOLD_MS = 5 * MINUTE;

/**
 * Does a round of a job unless it, or a later one, has been done or is under way, in any process that shares the
 * state. If `work` throws, the round is left to be tried again. Says whether the round is now known to be done.
 */
export async function once(
  { state, clock }: Pick<Core, "state" | "clock">,
  job: string,
  round: number,
  work: () => Promise<void>,
): Promise<boolean> {
  const doneIn = (rounds: Rounds) => rounds[job]?.done ?? 0;
  const isFree = (rounds: Rounds) => doneIn(rounds) < round && (rounds[job]?.heldUntil ?? 0) <= clock();
  const mark = (rounds: Rounds, done: number, heldUntil: number) => ({
    ...rounds,
    [job]: { done: Math.max(done, doneIn(rounds)), heldUntil },
  });

  let isOurs = false;
  let known = await state.read(ROUNDS);
  if (isFree(known)) {
    known = await state.update(ROUNDS, (rounds) => {
      isOurs = isFree(rounds);
      return isOurs ? mark(rounds, 0, clock() + HOLD_MS) : rounds;
    });
  }
  if (!isOurs) return doneIn(known) >= round;
  let done = 0;
  try {
    await work();
    done = round;
  } finally {
    await state.update(ROUNDS, (rounds) => mark(rounds, done, 0));
  }
  return true;
}
