import { setImmediate } from "node:timers/promises";
import { countNew } from "../src/backlog/new-signals.ts";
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
  keep(core, caller, { latest: now, before });
  return before;
}

/** Starts a new look, and counts what is new since the last. */
export async function lookAgain(core: Core, caller: Caller): Promise<number> {
  const [looks, now] = [await looksOf(core, caller), core.clock()];
  const since = Math.min(looks?.latest ?? NO_TIME, now);
  const count = countNew(core.backlog, since);
  // With nothing new, the two looks are as good as one, and later ones need not be stored.
  if (count > 0 || !looks) keep(core, caller, { latest: now, before: since });
  else if (looks.before !== looks.latest || since === now) keep(core, caller, { latest: now, before: now });
  return count;
}

/** Looks that are on their way to the disk, which no answer waits for. */
const unsaved = new WeakMap<Core, Map<string, Looks>>();

async function looksOf(core: Core, caller: Caller): Promise<Looks | undefined> {
  const tag = tagOf(caller);
  return unsaved.get(core)?.get(tag) ?? (await core.state.readRecords(LOOKS)).records.get(tag);
}

function keep(core: Core, caller: Caller, looks: Looks): void {
  const waiting = unsaved.get(core) ?? new Map<string, Looks>();
  const isSaving = waiting.size > 0;
  unsaved.set(core, waiting.set(tagOf(caller), looks));
  if (!isSaving) core.finishBeforeClosing(save(core, waiting));
}

/** Someone who may only read the state folder still gets their list. */
async function save({ state, log }: Core, waiting: Map<string, Looks>): Promise<void> {
  while (waiting.size > 0) {
    // The answer goes out first.
    await setImmediate();
    const changes = [...waiting];
    await state
      .writeRecords(LOOKS, changes)
      .catch((error) => log.warn(`What is new will stay new. ${messageOf(error)}`));
    for (const [tag, looks] of changes) if (waiting.get(tag) === looks) waiting.delete(tag);
  }
}
