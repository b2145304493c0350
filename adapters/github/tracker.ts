import { setTimeout } from "node:timers/promises";
import { createQueue } from "../../src/files/queue.ts";
import { type Closing, type IssueRef, type Tracker, TrackerError } from "../../src/insight/tracker.ts";
import { type Clock, MINUTE, parseTime, SECOND } from "../../src/text/time.ts";
import { failureOf, limitError, limitedUntil, type Rejection } from "./failure.ts";

export interface GitHubOptions {
  token: string;
  /** Has the proxy settings. */
  env: NodeJS.ProcessEnv;
  /** Asked at each request, so that an edit to the config applies. */
  apiUrl(): string;
  clock: Clock;
  /** Cuts short the request under way. */
  stopped?: AbortSignal;
}

export interface GitHub extends Tracker {
  /** Rejects unless the token can file issues in the repository. It changes nothing. */
  checkAccess(repo: string): Promise<void>;
  checkToken(): Promise<void>;
}

/** The fields that we read of an issue or a comment. */
interface Posted {
  html_url?: string;
  repository_url?: string;
  number?: number;
  body?: string | null;
  state?: string;
  state_reason?: string | null;
  closed_at?: string | null;
}

interface Polled {
  etag: string | undefined;
  closing: Closing | undefined;
  /** Where the issue is now. */
  place: IssueRef;
}

interface Answer<T> {
  status: number;
  headers: { etag?: string; link?: string };
  data: T;
}

const TIMEOUT_MS = 15 * SECOND;
/** Our clock and GitHub's may differ. */
const SKEW_MS = 15 * MINUTE;

/** GitHub asks for this pause between writes. */
const WRITE_GAP_MS = SECOND;

const pathOf = ({ repo, number }: IssueRef) => `/repos/${repo}/issues/${number}`;
/** Octokit gives an empty body in place of one that broke off. */
const unexpected = (data: unknown) =>
  new TrackerError(
    "unknown",
    data === "" ? "GitHub's answer was cut short." : "The answer is not that of GitHub's API. Check github.api_url.",
  );

/** Octokit would print a notice at each request to an API version that GitHub means to retire. */
const NO_LOG = { warn() {} };

export function gitHubTracker({ token, env, apiUrl, clock, stopped }: GitHubOptions): GitHub {
  // GitHub asks for one request at a time, and may ban a client that keeps on while it is limited.
  const inTurn = createQueue();
  const limit = { until: 0, refusals: 0 };
  let wroteAt = -Infinity;
  const polled = new Map<string, Polled>();

  function send<T>(repo: string, route: string, parameters: object = {}, etag?: string): Promise<Answer<T>> {
    return inTurn(async () => {
      if (clock() < limit.until) throw limitError(limit.until);
      const [{ request }, { fetchFor, whyUnanswered }] = await Promise.all([
        import("@octokit/request"),
        import("../network.ts"),
      ]);
      if (route.startsWith("POST")) {
        await setTimeout(Math.min(WRITE_GAP_MS, Math.max(0, wroteAt + WRITE_GAP_MS - clock())));
        wroteAt = clock();
      }
      const timeout = AbortSignal.timeout(TIMEOUT_MS);
      try {
        const answer = await request(route, {
          ...parameters,
          baseUrl: apiUrl().replace(/\/+$/, ""),
          // No API version is named: a retired one gets 410, while the few fields that we use are the same in all.
          headers: {
            authorization: `Bearer ${token}`,
            accept: "application/vnd.github+json",
            "user-agent": "frictiond",
            "if-none-match": etag,
          },
          request: {
            fetch: fetchFor(env),
            log: NO_LOG,
            signal: stopped ? AbortSignal.any([timeout, stopped]) : timeout,
          },
        });
        limit.refusals = 0;
        return answer;
      } catch (caught) {
        const error = caught as Rejection;
        if (error.response?.status === 304) return error.response as Answer<T>;
        if (!error.response) throw new TrackerError("unknown", `GitHub did not answer (${whyUnanswered(error)}).`);
        const until = limitedUntil(error, clock(), limit.refusals);
        if (until === undefined) throw failureOf(error, error.response.status, repo);
        Object.assign(limit, { until, refusals: limit.refusals + 1 });
        throw limitError(until);
      }
    });
  }

  /** Reads the list itself, since the search index lags behind it. */
  async function findMarked(repo: string, path: string, marker: string, from: number, filters: object = {}) {
    const since = new Date(from - SKEW_MS).toISOString().replace(/\.\d+/, "");
    let query: object = { ...filters, since, per_page: 100 };
    for (;;) {
      const { data, headers } = await send<Posted[]>(repo, `GET ${path}`, query);
      if (!Array.isArray(data)) throw unexpected(data);
      const found = data.find(({ body }) => body?.includes(marker));
      // The next page may be named by a cursor. Only the link's query is taken, so the token goes to no other host.
      const next = /<[^<>?]*\?([^<>]*)>; *rel="next"/.exec(headers.link ?? "")?.[1];
      if (found || !next) return found;
      query = Object.fromEntries(new URLSearchParams(next));
    }
  }

  /** Gives the address of what was made. Success alone proves nothing, since a 301 or 302 turns a POST into a GET. */
  async function post(repo: string, path: string, fields: object): Promise<string> {
    const { data } = await send<Posted>(repo, `POST ${path}`, fields);
    if (typeof data?.html_url !== "string") throw unexpected(data);
    return data.html_url;
  }

  async function poll(issue: IssueRef): Promise<Polled> {
    const path = pathOf(issue);
    const known = polled.get(path);
    const { status, headers, data } = await send<Posted>(issue.repo, `GET ${path}`, {}, known?.etag);
    if (status === 304 && known) return known;
    const repo = /[\w.-]+\/[\w.-]+$/.exec(data?.repository_url ?? "")?.[0];
    if (typeof data?.state !== "string" || !repo) throw unexpected(data);
    const reason = data.state_reason?.replaceAll("_", " ") ?? "";
    const closing = data.state === "closed" ? { at: parseTime(data.closed_at), reason } : undefined;
    const now = { etag: headers.etag, closing, place: { repo, number: Number(data.number) } };
    polled.set(path, now);
    return now;
  }

  /** GitHub redirects the address of an issue that was transferred, but answers 404 at that of its comments. */
  const placeOf = async (issue: IssueRef) => (polled.get(pathOf(issue)) ?? (await poll(issue))).place;

  return {
    create: (repo, title, body) => post(repo, `/repos/${repo}/issues`, { title, body }),
    async find(repo, marker, since) {
      const filters = { state: "all", sort: "created", direction: "desc" };
      return (await findMarked(repo, `/repos/${repo}/issues`, marker, since, filters))?.html_url;
    },
    closing: async (issue) => (await poll(issue)).closing,
    async hasComment(issue, marker, since) {
      const place = await placeOf(issue);
      return (await findMarked(place.repo, `${pathOf(place)}/comments`, marker, since)) !== undefined;
    },
    async comment(issue, body) {
      const place = await placeOf(issue);
      await post(place.repo, `${pathOf(place)}/comments`, { body });
    },
    // This is the one address that every kind of token may read. An Enterprise Server with no rate limit lacks it.
    checkToken: () => send("", "GET /rate_limit").then(() => {}, unlessStatus(404)),
    // Nothing that can be read tells what a fine-grained token may write. An issue with no title is never created,
    // and GitHub objects to that only when the token, the repository and its issues are in order.
    checkAccess: (repo) => post(repo, `/repos/${repo}/issues`, { body: "" }).then(() => {}, unlessStatus(422)),
  };
}

const unlessStatus = (status: number) => (error: { status?: number }) => {
  if (error.status !== status) throw error;
};
