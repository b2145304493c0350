import { digestPost } from "../../commands/insight/digest.ts";
import { CHANNEL_KEYS } from "../../src/config/platforms.ts";
import type { Core } from "../../src/core.ts";
import { messageOf } from "../../src/errors.ts";
import { createQueue } from "../../src/files/queue.ts";
import { cronOf, DigestSchedule } from "../../src/insight/digest-schedule.ts";
import { IssueSync } from "../../src/insight/issue-sync.ts";
import { MINUTE, showTime } from "../../src/text/time.ts";
import { trackerFrom } from "../open-chat.ts";
import { defaultDestinations } from "./destinations.ts";
import type { Part, Server } from "./server.ts";

/** An unchanged issue costs nothing of GitHub's hourly limit. */
const POLL_MS = 2 * MINUTE;

/** Runs `pass` now, after each edit to the config, and after the delay that it returns. Returns the stop function. */
function repeat({ config }: Core, stopped: AbortSignal, pass: () => Promise<number>): () => Promise<void> {
  const inTurn = createQueue();
  let timer: NodeJS.Timeout | undefined;
  const run = () =>
    void inTurn(async () => {
      clearTimeout(timer);
      if (!stopped.aborted) timer = setTimeout(run, Math.max(0, await pass()));
    });
  const unsubscribe = config.onChange(run);
  run();
  return () => {
    unsubscribe();
    return inTurn(() => clearTimeout(timer));
  };
}

function digestBanner(server: Server): string[] {
  try {
    const next = cronOf(server.core.settings.digest)?.nextRun();
    if (!next) return [];
    const names = defaultDestinations(server).map(({ name }) => name);
    if (names.length === 0) return [`Digest: nowhere to post it; set one of ${CHANNEL_KEYS}.`];
    return [`Digest: next at ${showTime(next.getTime())}, to ${names.join(" and ")}`];
  } catch (error) {
    return [`Digest: off. ${messageOf(error)}`];
  }
}

/** Starts the background jobs: grouping, the scheduled digest, and following linked issues. */
export const startJobs: Part = async (server) => {
  const { core, env } = server;
  const stopper = new AbortController();
  const tracker = trackerFrom(core, env, stopper.signal);
  const schedule = new DigestSchedule(
    core,
    () => defaultDestinations(server),
    async (period) => {
      await core.catchUp();
      return digestPost(core, period);
    },
  );
  const stopGrouping = core.themes.keepCurrent();
  // A timer stands still while the machine sleeps, so none is set for long.
  const stops = [repeat(core, stopper.signal, async () => Math.min(MINUTE, await schedule.pass()))];
  if (tracker) {
    const sync = new IssueSync(core, tracker);
    const unsubscribe = core.config.onChange(() => sync.forgetRefusals());
    stopper.signal.addEventListener("abort", unsubscribe);
    stops.push(repeat(core, stopper.signal, () => sync.pass(stopper.signal).then(() => POLL_MS)));
  }
  const repo = core.settings.friction.issue_repo;
  return {
    banner: [...digestBanner(server), ...(tracker && repo ? [`GitHub: filing and following issues in ${repo}`] : [])],
    async stop() {
      stopper.abort();
      stopGrouping();
      await Promise.all(stops.map((stop) => stop()));
    },
  };
};
