import type { Core } from "../src/core.ts";
import { messageOf } from "../src/errors.ts";
import type { StateTable } from "../src/state/state.ts";
import { HOUR, NO_TIME } from "../src/text/time.ts";
import { tagOf } from "./callers.ts";
import type { Caller } from "./chat.ts";

/** A caller's latest look at the backlog, and the one before it. */
interface Looks {
  latest: number;
  before: number;
}

const LOOKS: StateTable<Looks> = {
  name: "looks",
  version: 1,
  hasShape: ({ latest, before }) => Number.isFinite(latest) && Number.isFinite(before),
};

const SITTING = HOUR;

/**
 * The time after which a signal is new to this caller, or `NO_TIME` on their first look. The overview starts a new
 * look. Anything else within the hour belongs to the latest, so that it lists, pages and resolves what that one counted.
 */
export async function newSince({ state, log, clock }: Core, caller: Caller, startsLook = false): Promise<number> {
  const now = clock();
  const looks = (await state.readRecords(LOOKS)).records.get(tagOf(caller));
  if (looks && !startsLook && Math.abs(now - looks.latest) < SITTING) return looks.before;
  const before = Math.min(looks?.latest ?? NO_TIME, now);
  await state
    .writeRecords(LOOKS, [[tagOf(caller), { latest: now, before }]])
    .catch((error) => log.warn(`What is new will stay new. ${messageOf(error)}`));
  return before;
}
