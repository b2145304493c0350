import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { remoteFrom } from "../adapters/push/client.ts";
import { givenName } from "../src/capture/agent.ts";
import { type Pushed, Pusher } from "../src/hub/push/pusher.ts";
import { retrying } from "../src/hub/push/retry.ts";
import { serialise } from "../src/ledger/compose.ts";
import type { Log } from "../src/log.ts";
import { fileState } from "../src/state/file-state.ts";
import { SECOND } from "../src/text/time.ts";
import { number, plural } from "../src/text/words.ts";
import { EXIT, type Invocation } from "./invocation.ts";
import { plainLog } from "./plain-log.ts";

/** About six seconds of waits, enough for a replica to give way to another. */
const RETRIES = 5;
/** Retries stop after this long, so that a hub that hangs does not hold up the end of a job. */
const RETRY_TIME_LIMIT = 20 * SECOND;
/** How long the last push may take once we are told to stop. */
const GRACE = 5 * SECOND;
const PROGRESS_FROM = 5000;

interface Run {
  pusher: Pusher;
  log: Log;
  stopped: AbortSignal;
  report(pushed: Pushed): void;
}

/** `friction push`. It reads the local files whatever else the environment names. */
export async function push({ env, paths }: Invocation, flags: { follow?: boolean; json?: boolean }): Promise<number> {
  const log = plainLog();
  const stopping = new AbortController();
  const stopped = stopping.signal;
  const cutOff = new AbortController();
  stopped.addEventListener("abort", () => setTimeout(() => cutOff.abort(), GRACE).unref());
  const remote = remoteFrom(env, cutOff.signal);
  const here = { paths, state: fileState(paths.state), hostname: hostname(), clock: Date.now };
  const pusher = await Pusher.open({
    ...here,
    remote,
    log,
    isForAgent: Boolean(givenName(env)),
    onProgress: progressTo(log),
  });
  const report = (pushed: Pushed) =>
    process.stdout.write(`${flags.json ? serialise(pushed) : summaryOf(pushed, remote.url)}\n`);
  if (flags.follow) for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stopping.abort());
  const run = { pusher, log, stopped, report };
  try {
    if (flags.follow) await follow(run).catch((error) => stopped.aborted || Promise.reject(error));
    // Also after following, since a machine that is shutting down has just written its last entries.
    return await pushOnce(run);
  } finally {
    await pusher.close();
  }
}

async function pushOnce({ pusher, log, stopped, report }: Run): Promise<number> {
  let firstFailedAt: number | undefined;
  const goOn = (_: Error, failures: number) => {
    firstFailedAt ??= performance.now();
    return failures < RETRIES && performance.now() - firstFailedAt < RETRY_TIME_LIMIT;
  };
  const pushed = await retrying(() => pusher.round(), { goOn, stopped });
  report(pushed);
  for (const note of skippedNotes(pushed)) log.warn(note);
  for (const failure of pushed.failures) log.error(failure);
  return pushed.failures.length > 0 ? EXIT.failed : EXIT.done;
}

async function follow({ pusher, log, stopped, report }: Run): Promise<never> {
  let said: string[] = [];
  for (let isFirst = true; ; isFirst = false) {
    let outage: string | undefined;
    const goOn = ({ message }: Error) => {
      if (message !== outage) log.warn(`${message} Entries wait here, and it will be tried again.`);
      outage = message;
      return true;
    };
    const pushed = await retrying(() => pusher.round(), { goOn, stopped });
    if (outage) log.info("The hub is back.");
    if (isFirst || pushed.added + pushed.sent + pushed.taken > 0) report(pushed);
    const problems = [...skippedNotes(pushed), ...pushed.failures];
    for (const problem of problems) if (!said.includes(problem)) log.warn(problem);
    said = problems;
    await sleep(SECOND, undefined, { signal: stopped });
  }
}

const entries = (count: number) => plural(count, "entry", "entries");

function summaryOf({ entries: all, added, sent, taken }: Pushed, url: string): string {
  return [
    `Pushed ${plural(added, "new entry", "new entries")} to ${url}, which has ${number(all)} from here.`,
    ...(sent > 0 ? [`Resolved or reopened ${entries(sent)} there.`] : []),
    ...(taken > 0 ? [`The hub resolved or reopened ${entries(taken)} here.`] : []),
  ].join(" ");
}

const skippedNotes = ({ skipped }: Pushed) =>
  Object.entries(skipped).map(([path, count]) => `Left out ${plural(count, "line")} of ${path} that held no entry.`);

/** Logs a line for each tenth of a large push. */
function progressTo(log: Log): (sent: number, total: number) => void {
  let last = 0;
  return (sent, total) => {
    const tenths = Math.floor((10 * sent) / total);
    if (total >= PROGRESS_FROM && tenths !== last) log.info(`Sent ${number(sent)} of ${entries(total)}.`);
    last = tenths % 10;
  };
}
