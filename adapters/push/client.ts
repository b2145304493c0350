import { STATUS_CODES } from "node:http";
import { request as send } from "undici";
import type { ZodType } from "zod";
import { attempt, FrictionError } from "../../src/errors.ts";
import { HubAway, type Remote } from "../../src/hub/push/remote.ts";
import { clip } from "../../src/text/clip.ts";
import { SECOND } from "../../src/text/time.ts";
import { dispatcherFor, whyUnanswered } from "../network.ts";
import { added, answersPage, changed, greeting, logPage, missing } from "./shapes.ts";

const TIME_LIMIT = 30 * SECOND;

/** The hub that the environment names. Requests under way end when `stopped` does. */
export function remoteFrom(env: NodeJS.ProcessEnv, stopped: AbortSignal): Remote {
  const [url, token, dispatcher] = [urlFrom(env), tokenFrom(env), dispatcherFor(env)];

  async function call<T>(path: string, shape: ZodType<T>, body?: string | object): Promise<T> {
    const type = typeof body === "string" ? "text/plain" : "application/json";
    const request = new AbortController();
    const abort = () => request.abort();
    const timer = setTimeout(abort, TIME_LIMIT);
    if (stopped.aborted) abort();
    stopped.addEventListener("abort", abort);
    let status: number;
    let text: string;
    try {
      // This follows no redirect, so the token goes nowhere else.
      const response = await send(`${url}/api/friction/push${path}`, {
        method: body === undefined ? "GET" : "POST",
        headers: { authorization: `Bearer ${token}`, ...(body !== undefined && { "content-type": type }) },
        body: typeof body === "string" ? body : JSON.stringify(body),
        signal: request.signal,
        dispatcher,
      });
      [status, text] = [response.statusCode, await response.body.text()];
    } catch (error) {
      const why = request.signal.aborted ? "no answer in time" : whyUnanswered(error);
      throw new HubAway(`Can't reach the hub at ${url} (${why}).`);
    } finally {
      clearTimeout(timer);
      stopped.removeEventListener("abort", abort);
    }
    const answer = attempt((): { error?: unknown } | null => JSON.parse(text));
    const parsed = shape.safeParse(answer);
    if (status === 200 && parsed.success) return parsed.data;
    throw refusalOf(url, status, answer?.error);
  }

  return {
    url,
    greet: () => call("", greeting),
    missing: async (keys) => (await call("/missing", missing, { keys })).missing,
    add: async (lines) =>
      (await call("/entries", added, lines.map(({ id, text }) => `${id}\t${text}`).join("\n"))).added,
    triage: async (cursor, actions) => (await call("/log", changed, { cursor, actions })).changed,
    log: (cursor) => call(`/log?cursor=${encodeURIComponent(cursor)}`, logPage),
    answers: (version, told) => call("/answers", answersPage, { version, told }),
  };
}

function urlFrom(env: NodeJS.ProcessEnv): string {
  const given = env.FRICTION_URL?.trim();
  if (!given)
    throw new FrictionError("FRICTION_URL is not set. Set it to the hub, such as https://friction.example.com.");
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new FrictionError("FRICTION_URL must start with http:// or https://, and hold no user or password.");
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}

const MAKE_TOKEN = 'On the hub, "friction token create <machine> --push" makes one.';

function tokenFrom(env: NodeJS.ProcessEnv): string {
  const token = env.FRICTION_PUSH_TOKEN?.trim();
  if (!token) throw new FrictionError(`FRICTION_PUSH_TOKEN is not set. ${MAKE_TOKEN}`);
  if (!/^[!-~]+$/.test(token)) throw new FrictionError("FRICTION_PUSH_TOKEN must be ASCII with no spaces.");
  return token;
}

function refusalOf(url: string, status: number, error: unknown): FrictionError {
  const said = `The hub at ${url} answered ${status}: ${clip(typeof error === "string" ? error : `${STATUS_CODES[status]}.`, 300)}`;
  // A hub answers 429 only to a token that it does not know. A 429 from a proxy is worth another try.
  const isTokenRefused = status === 401 || (typeof error === "string" && (status === 403 || status === 429));
  if (isTokenRefused) {
    return new FrictionError(`The hub at ${url} does not take FRICTION_PUSH_TOKEN as a push token. ${MAKE_TOKEN}`);
  }
  if (status >= 500 || status === 408 || status === 429) return new HubAway(said);
  if (status >= 300 && status < 400) {
    return new FrictionError(`${url} redirects, and the token is not sent on. Set FRICTION_URL to the final address.`);
  }
  if (status === 413) return new FrictionError(`${said} Let the proxy in front of it take bodies of 2 MiB.`);
  if (status >= 400 && status !== 404) return new FrictionError(said);
  // This is worth another try, since a proxy may answer so while its hub restarts.
  return new HubAway(`${url} does not answer as a frictiond hub (status ${status}). Check FRICTION_URL.`);
}
