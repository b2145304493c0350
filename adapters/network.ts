import { type buildConnector, type Dispatcher, EnvHttpProxyAgent, fetch, type RequestInit } from "undici";
import { proxyIn } from "../src/config/proxy.ts";
import { codeOf, messageOf } from "../src/errors.ts";

// Every request and socket to another party is made through this file, so all of them follow the same proxy settings.
// Loading undici takes long, so code that every command loads must reach this file with `import()`.

/** A proxy would take these for its own machine. */
const THIS_MACHINE = "localhost,127.0.0.1,[::1]";

/** Connections of the caller's own. `signal` ends them, also one that has become a WebSocket. */
export function openDispatcher(env: NodeJS.ProcessEnv, signal?: AbortSignal): Dispatcher {
  const connect = { signal } as buildConnector.BuildOptions;
  const direct = (env.no_proxy || env.NO_PROXY || "").trim();
  return new EnvHttpProxyAgent({
    httpsProxy: proxyIn(env, "HTTPS_PROXY")?.href ?? "",
    httpProxy: proxyIn(env, "HTTP_PROXY")?.href ?? "",
    noProxy: direct === "*" ? direct : `${direct},${THIS_MACHINE}`,
    // Proxies commonly allow a tunnel only to port 443, so plain HTTP is handed to them as it is.
    proxyTunnel: false,
    connect,
    proxyTls: connect,
  });
}

const shared = new WeakMap<NodeJS.ProcessEnv, Dispatcher>();

/** Connections that are never closed. Idle ones don't keep the process alive. */
export function dispatcherFor(env: NodeJS.ProcessEnv): Dispatcher {
  const dispatcher = shared.get(env) ?? openDispatcher(env);
  shared.set(env, dispatcher);
  return dispatcher;
}

export const fetchFor = (env: NodeJS.ProcessEnv) => (url: string | URL, init: RequestInit) =>
  fetch(url, { ...init, dispatcher: dispatcherFor(env) });

/** Carries one WebSocket, which by itself neither says why it failed to open nor lets go of a dead peer. */
export interface SocketCarrier {
  dispatcher: Dispatcher;
  /** Why the socket did not open. */
  problem?: string;
  hangUp(): void;
}

export function openSocketCarrier(env: NodeJS.ProcessEnv): SocketCarrier {
  const ending = new AbortController();
  const dispatcher = openDispatcher(env, ending.signal).compose(
    (dispatch) => (request, handler) =>
      dispatch(request, {
        onRequestStart: (...args) => handler.onRequestStart?.(...args),
        onRequestUpgrade: (...args) => handler.onRequestUpgrade?.(...args),
        onResponseStart: (controller, status) => controller.abort(new Error(`HTTP ${status}`)),
        onResponseError(controller, error) {
          if (!ending.signal.aborted) carrier.problem ??= whyUnanswered(error);
          handler.onResponseError?.(controller, error);
        },
      }),
  );
  const carrier: SocketCarrier = { dispatcher, hangUp: () => ending.abort() };
  return carrier;
}

/** Why a request got no answer, such as "ECONNREFUSED". `fetch` itself says only that it failed. */
export function whyUnanswered(error: unknown): string {
  const { name, cause } = error as Error;
  if (name === "TimeoutError") return "no answer in time";
  if (cause instanceof Error) return whyUnanswered(cause);
  const status = /^Proxy (?:response|Authentication Required) \((\d+)\)/.exec(messageOf(error))?.[1];
  if (status) return `the proxy answered ${status}`;
  const code = codeOf(error);
  // A system's code is plainer than its message, and undici's own codes are not.
  return typeof code === "string" && !code.startsWith("UND_") ? code : messageOf(error);
}
