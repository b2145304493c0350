import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { allDestinations, TERMINAL } from "../../src/alerts/routing.ts";
import { Sender, type SenderOptions } from "../../src/alerts/sender.ts";
import { CHANNEL_KEYS } from "../../src/config/platforms.ts";
import { FrictionError, fileError } from "../../src/errors.ts";
import { type Release, tryLock } from "../../src/files/lock.ts";
import type { State } from "../../src/state/state.ts";
import { SECOND } from "../../src/text/time.ts";
import { databases } from "../open-core.ts";
import { integrationOf } from "./destinations.ts";
import { sendWhenElected } from "./elected-sender.ts";
import type { Part, Server } from "./server.ts";

/** Whoever holds the state folder sends the alerts, or among replicas, whoever holds the database's lock. */
export const startAlerts: Part = async (server) => {
  const { core, screen } = server;
  const options: SenderOptions = {
    integrationOf: (to) => integrationOf(to, server),
    hasTerminal: screen !== undefined,
  };
  const database = databases.get(core);
  const stop = await (database ? sendWhenElected(core, database, options) : sendAlone(server, options));
  const names = [...allDestinations(core.settings), ...(screen ? [TERMINAL] : [])].map(({ name }) => name);
  const where = `Alerts go to: ${names.join(", ")}${database ? " (from one replica at a time)" : ""}`;
  const nowhere = `Alerts go nowhere: set ${CHANNEL_KEYS} or alerts.routes in the config.`;
  return { banner: [names.length > 0 ? where : nowhere], stop };
};

/** A server that is paused for long loses the folder to any other that starts, and stops when it wakes. */
async function sendAlone({ core, fail }: Server, options: SenderOptions): Promise<() => Promise<void>> {
  const release = claimStateFolder(core.paths.state);
  const { isHeld } = release;
  const lost = new FrictionError(
    `This server lost its lock on ${core.paths.state}: another took it while this one was paused, or the folder was deleted. It has stopped, so that no alert is sent twice.`,
  );
  const state: State = {
    ...core.state,
    update: (...args) => (isHeld() ? core.state.update(...args) : Promise.reject(lost)),
    writeRecords: (...args) => (isHeld() ? core.state.writeRecords(...args) : Promise.reject(lost)),
  };
  try {
    const sender = await Sender.start(core, { ...options, state, isHeld });
    const watch = setInterval(() => isHeld() || fail(lost), SECOND / 4).unref();
    return () => {
      clearInterval(watch);
      return sender.stop({ isSaving: isHeld() }).finally(release);
    };
  } catch (error) {
    release();
    throw error;
  }
}

function claimStateFolder(folder: string): Release {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const release = tryLock(join(folder, "server"));
    if (release) return release;
  } catch (error) {
    throw fileError("write", folder, error);
  }
  throw new FrictionError(
    `Another friction server is using ${folder}, and two would send every alert twice. Stop that one, or give this one its own XDG_STATE_HOME.`,
  );
}
