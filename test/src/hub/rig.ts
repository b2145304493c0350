import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { remoteFrom } from "../../../adapters/push/client.ts";
import { Pusher } from "../../../src/hub/push/pusher.ts";
import { fileState } from "../../../src/state/file-state.ts";
import { memoryLog } from "../../support/core.ts";
import { makeHome } from "../../support/home.ts";
import { client, serveHttp } from "../../support/http.ts";
import { friction } from "../../support/process.ts";

export const TOKEN = "the-operator-token-for-tests";

/** A hub as a process. With a database's URL it is a replica. */
export async function startHub(database = undefined, { config = {}, env = {} } = {}) {
  const home = makeHome({ FRICTION_TOKEN: TOKEN, FRICTION_DATABASE_URL: database, ...env });
  home.configure(config);
  const hub = {
    home,
    ...(await serveHttp(home)),
    cli: (...args) => friction(home, args),
    pushToken: async (name) => (await hub.cli("token", "create", name, "--push")).stdout.trim(),
    exported: async () => (await hub.cli("export")).stdout.split("\n").filter(Boolean),
    /** Entries by summary. */
    counts: async (query = "") =>
      Object.fromEntries((await hub.get(query)).body.items.map(({ summary, count }) => [summary, count])),
    /** Starts it again on the same port. */
    async restart() {
      home.configure({ ...config, http: { port: Number(new URL(hub.url).port) } });
      hub.server = (await serveHttp(home)).server;
    },
  };
  return hub;
}

export async function pusherFor({ env, paths }) {
  const remote = remoteFrom(env, new AbortController().signal);
  const here = { paths, state: fileState(paths.state), hostname: "host", clock: Date.now };
  return Pusher.open({ ...here, remote, log: memoryLog() });
}

/** An agent's machine. `push` is one round by a new pusher in this process, as `friction push` would run it. */
export function machine(url, token) {
  const home = makeHome({ FRICTION_URL: url, FRICTION_PUSH_TOKEN: token });
  return {
    ...home,
    api: client(url, token),
    cli: (...args) => friction(home, args),
    /** Without the spaces that a reopen leaves in place of a stamp. */
    text: () => readFileSync(home.ledger, "utf8").replace(/ +$/gm, ""),
    resolved: () => home.entries().flatMap(({ summary, resolved_at }) => (resolved_at ? [summary] : [])),
    async push() {
      const pusher = await pusherFor(home);
      return pusher.round().finally(() => pusher.close());
    },
  };
}

export async function listenOn(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Passes requests on and keeps them. While `loses` is true of one, the hub acts on it and its answer is lost. */
export async function proxyTo(url) {
  const proxy = { requests: [], loses: (_request) => false };
  proxy.url = await listenOn(async (request, response) => {
    const { method, headers } = request;
    const seen = { route: `${method} ${request.url.replace(/.*\/push|\?.*/g, "")}`, body: await buffer(request) };
    proxy.requests.push(seen);
    const answer = await fetch(url + request.url, {
      method,
      headers: { authorization: headers.authorization, "content-type": headers["content-type"] ?? "text/plain" },
      body: method === "GET" ? undefined : seen.body,
    });
    const text = await answer.text();
    if (proxy.loses(seen)) response.destroy();
    else response.writeHead(answer.status).end(text);
  });
  return proxy;
}

export const timesElected = ({ server }) => server.stderr.split("This replica sends the alerts").length - 1;
