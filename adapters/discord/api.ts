import { DefaultRestOptions, REST, type RESTOptions, RequestMethod, type RouteLike } from "discord.js";
import type { Settings } from "../../src/config/schema.ts";
import { SECOND } from "../../src/text/time.ts";
import { dispatcherFor } from "../network.ts";
import { tokenIn } from "./setup.ts";

const TIME_LIMIT = 10 * SECOND;

/** Discord's REST API. Each call is one attempt, and rejects when `deadline` (10 s from now unless given) passes. */
export interface Api {
  get<Result>(route: RouteLike, call?: Call): Promise<Result>;
  post<Result>(route: RouteLike, call: Call): Promise<Result>;
  patch<Result>(route: RouteLike, call: Call): Promise<Result>;
  /** Abandons the calls under way, and fails later ones. */
  close(): void;
}

export interface Call {
  body?: unknown;
  /** False where an interaction's token in the route is the credential. */
  auth?: boolean;
  deadline?: number;
}

/** A deadline that several calls can share. */
export const newDeadline = (): number => performance.now() + TIME_LIMIT;

export class RateLimited extends Error {
  readonly retryAfter: number;
  constructor(milliseconds: number) {
    super("rate limited");
    this.retryAfter = milliseconds;
  }
}

/** The SDK reads a 429's wait from a header in whole seconds; the exact one is in the body. */
const makeRequest: RESTOptions["makeRequest"] = async (url, init) => {
  const response = await DefaultRestOptions.makeRequest(url, init);
  if (response.status !== 429 && response.status < 500) return response;
  // The SDK leaves a 5xx unread, which would hold its socket.
  const body = (await response.json().catch(() => null)) as { retry_after?: number } | null;
  if (response.status !== 429) return response;
  throw new RateLimited(Math.ceil((Number(body?.retry_after ?? response.headers.get("Retry-After")) || 1) * SECOND));
};

export function createApi(settings: () => Settings, env: NodeJS.ProcessEnv): Api {
  // The SDK has an older undici of its own, whose types differ from those of ours.
  const agent = dispatcherFor(env) as unknown as RESTOptions["agent"];
  const rest = new REST({ agent, retries: 0, rejectOnRateLimit: () => true, makeRequest });
  const underWay = new Set<AbortController>();
  let closed = false;

  async function request<Result>(method: RequestMethod, fullRoute: RouteLike, call: Call = {}): Promise<Result> {
    if (closed) throw new Error("the server is stopping");
    const { deadline = newDeadline(), ...data } = call;
    const controller = new AbortController();
    const { signal } = controller;
    const timer = setTimeout(
      () => controller.abort(new Error(`no answer within ${TIME_LIMIT / SECOND} s`)),
      Math.max(0, deadline - performance.now()),
    );
    underWay.add(controller);
    rest.options.api = settings().discord.api_url?.replace(/(\/v\d+)?\/*$/, "") ?? DefaultRestOptions.api;
    // The SDK forgets its token after any 401.
    rest.setToken(tokenIn(env));
    try {
      return await new Promise<Result>((resolve, reject) => {
        // An abort doesn't reach a request whose socket is still connecting.
        signal.addEventListener("abort", () => reject(signal.reason));
        rest.request({ ...data, method, fullRoute, signal }).then((result) => resolve(result as Result), reject);
      });
    } finally {
      clearTimeout(timer);
      underWay.delete(controller);
    }
  }

  return {
    get: (route, call) => request(RequestMethod.Get, route, call),
    post: (route, call) => request(RequestMethod.Post, route, call),
    patch: (route, call) => request(RequestMethod.Patch, route, call),
    close() {
      closed = true;
      for (const controller of underWay) controller.abort(new Error("the server is stopping"));
      rest.clearHashSweeper();
      rest.clearHandlerSweeper();
    },
  };
}
