import { signalTest } from "../src/backlog/filter-table.ts";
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
 * The time after which a signal is new to this caller, or `NO_TIME` on their first look. Within an hour of a look it
 * stays the same, so that they can list, page through and resolve what that look counted.
 */
export async function newSince(core: Core, caller: Caller): Promise<number> {
  const [looks, now] = [await looksOf(core, caller), core.clock()];
  if (looks && Math.abs(now - looks.latest) < SITTING) return looks.before;
  const before = Math.min(looks?.latest ?? NO_TIME, now);
  await keep(core, caller, { latest: now, before });
  return before;
}

/** Starts a new look, and counts what is new since the last. */
export async function lookAgain(core: Core, caller: Caller): Promise<number> {
  const [looks, now] = [await looksOf(core, caller), core.clock()];
  const since = Math.min(looks?.latest ?? NO_TIME, now);
  const count = countNew(core, since);
  // With nothing new, the two looks are as good as one, and later ones need not wait for the disk.
  if (count > 0 || !looks) await keep(core, caller, { latest: now, before: since });
  else if (looks.before !== looks.latest || since === now) await keep(core, caller, { latest: now, before: now });
  return count;
}

/** The open signals first seen after this time. On a first look, none is. */
export function countNew({ backlog }: Core, since: number): number {
  const isNew = signalTest({ new: since });
  let count = 0;
  for (const signal of since === NO_TIME ? [] : backlog.signals.all.values()) {
    if (signal.firstSeen > since && signal.open && isNew(signal)) count++;
  }
  return count;
}

const looksOf = async ({ state }: Core, caller: Caller) => (await state.readRecords(LOOKS)).records.get(tagOf(caller));

/** Someone who may only read the state folder still gets their list. */
const keep = ({ state, log }: Core, caller: Caller, looks: Looks) =>
  state
    .writeRecords(LOOKS, [[tagOf(caller), looks]])
    .catch((error) => log.warn(`What is new will stay new. ${messageOf(error)}`));
