import { type Logger, webApi } from "@slack/bolt";
import { fetch, type RequestInit } from "undici";
import { SECOND } from "../../src/text/time.ts";
import { openDispatcher } from "../network.ts";

const SLACK_API = "https://slack.com/api/";
export const TIME_LIMIT = 10 * SECOND;

/** Every HTTP request to Slack: one attempt, with a time limit, over connections that `close` ends. */
export interface Web {
  /** A new object each time, since the SDKs write into the options they are given. */
  clientOptions(): webApi.WebClientOptions;
  client(token: string | undefined): webApi.WebClient;
  close(): Promise<void>;
}

export function createWeb(
  env: NodeJS.ProcessEnv,
  apiUrl: () => string | undefined,
  logger: Logger,
  timeLimit = TIME_LIMIT,
): Web {
  const dispatcher = openDispatcher(env);
  // Clients fix their base URL when they are made, while the settings can change at any time.
  const located = (url: string) => {
    const base = apiUrl();
    return base && url.startsWith(SLACK_API) ? `${base.replace(/\/$/, "")}/${url.slice(SLACK_API.length)}` : url;
  };
  const clientOptions = (): webApi.WebClientOptions => ({
    slackApiUrl: SLACK_API,
    logger,
    // The SDK's retries repost a message whose answer was lost.
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    // Time in the SDK's queue would not count towards the limit.
    maxRequestConcurrency: Number.POSITIVE_INFINITY,
    // The limit is set here since Bolt's `respond` uses this function but not the `timeout` option.
    fetch: (url, init) =>
      fetch(located(String(url)), { ...(init as RequestInit), dispatcher, signal: AbortSignal.timeout(timeLimit) }),
  });
  return {
    clientOptions,
    client: (token) => new webApi.WebClient(token, clientOptions()),
    close: () => dispatcher.destroy(),
  };
}
