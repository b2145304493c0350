import { backoffMs } from "../../src/backoff.ts";
import { messageOf } from "../../src/errors.ts";
import { TrackerError } from "../../src/insight/tracker.ts";
import { clip, oneLine } from "../../src/text/clip.ts";
import { MINUTE, SECOND, showTime } from "../../src/text/time.ts";

/** GitHub asks for at least a minute, so no wait is cut short. */
const LIMIT_WAIT = { first: MINUTE, longest: 64 * MINUTE, jitter: 0 };

/** What Octokit rejects with. It has no `response` if none came. */
export interface Rejection {
  response?: { status: number; headers: Record<string, string | number | undefined> };
}

/** When a rate limit ends, if that is why the request was refused. `refusals` counts the ones in a row before it. */
export function limitedUntil(error: Rejection, now: number, refusals: number): number | undefined {
  const { status, headers = {} } = error.response ?? {};
  if (status !== 403 && status !== 429) return undefined;
  const [after, reset] = [Number(headers["retry-after"]), Number(headers["x-ratelimit-reset"])];
  if (after >= 0) return now + after * SECOND;
  // A reset that seems past means that our clock is ahead of GitHub's.
  if (headers["x-ratelimit-remaining"] === "0" && reset > 0)
    return reset * SECOND > now ? reset * SECOND : now + MINUTE;
  return status === 429 || /rate limit/i.test(messageOf(error)) ? now + backoffMs(refusals, LIMIT_WAIT) : undefined;
}

export const limitError = (until: number): TrackerError =>
  new TrackerError("limited", `GitHub's rate limit was reached. Try again after ${showTime(until + MINUTE - 1)}.`);

export function failureOf(error: Rejection, status: number, repo: string): TrackerError {
  const said = clip(oneLine(messageOf(error)).replace(/ - https:\S+$/, ""), 200);
  if (status >= 500) return new TrackerError("unknown", `GitHub failed with status ${status}.`);
  const fixes: Record<number, string> = {
    401: "Set FRICTION_GITHUB_TOKEN to a token that has not expired.",
    403: `Give the token write access to the issues of ${repo}.`,
    404: `Check that ${repo} exists, that the token may see it, and github.api_url.`,
    410: `Either ${repo} has issues turned off, or the issue was deleted.`,
  };
  const failure = new TrackerError(
    status === 401 ? "unauthorised" : "refused",
    `GitHub refused (${status}: ${said}). ${fixes[status] ?? ""}`.trimEnd(),
  );
  return Object.assign(failure, { status });
}
