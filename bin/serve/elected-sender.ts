import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "../../adapters/postgres/database.ts";
import type { SenderLock } from "../../adapters/postgres/sender-lock.ts";
import { Sender, type SenderOptions } from "../../src/alerts/sender.ts";
import type { Core } from "../../src/core.ts";
import { FrictionError, messageOf } from "../../src/errors.ts";
import { SECOND } from "../../src/text/time.ts";

const TRY_EVERY = SECOND / 2;

/**
 * Sends the alerts whenever this replica holds the database's lock. Settles after the first try for it, with the
 * function that stops it.
 */
export async function sendWhenElected(core: Core, database: Database, options: SenderOptions) {
  const stopping = new AbortController();
  const { signal } = stopping;
  const stopped = once(signal, "abort");
  let onTried = () => {};
  const tried = new Promise<void>((resolve) => {
    onTried = resolve;
  });
  let problem: string | undefined;

  async function sendWhileLocked(lock: SenderLock): Promise<void> {
    const ended = once(lock.ended, "abort");
    while (!(await lock.tryTake())) {
      onTried();
      await sleep(TRY_EVERY, undefined, { signal });
    }
    // The last sender's records may name entries that have yet to reach us.
    await core.catchUp();
    const { error } = core.own.store.health();
    if (error) throw new FrictionError(error);
    const sender = await Sender.start(core, { ...options, state: lock.state, isHeld: lock.isAlive });
    core.log.info("This replica sends the alerts.");
    problem = undefined;
    onTried();
    await Promise.race([ended, stopped]);
    if (!lock.ended.aborted) return sender.stop();
    await sender.stop({ isSaving: false });
    core.log.warn("This replica lost its lock on the database, and no longer sends the alerts.");
  }

  async function contend(): Promise<void> {
    while (!signal.aborted) {
      try {
        const lock = await database.openSenderLock();
        await sendWhileLocked(lock).finally(lock.end);
      } catch (error) {
        if (!signal.aborted && problem === undefined)
          core.log.warn(`This replica can't send alerts. ${messageOf(error)}`);
        problem = messageOf(error);
      }
      onTried();
      await sleep(TRY_EVERY, undefined, { signal }).catch(() => {});
    }
  }

  const contending = contend();
  await tried;
  return () => {
    stopping.abort();
    return contending;
  };
}
