import { createHmac } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { type WebSocket, WebSocketServer } from "ws";
import type { FakePlatform } from "./fake-platform.ts";
import { Interaction, type Submission } from "./slack/interaction.ts";
import type { SlackButton } from "./slack/seen.ts";
import { APP_TOKEN, BOT_TOKEN, createWebApi, type Workspace } from "./slack/web-api.ts";

const SIGNING_SECRET = "0123456789abcdef0123456789abcdef";
const CONNECT_LIMIT = 30_000;
const KEPT_INTERACTIONS = 1000;
const MOST_SOCKETS = 10;

export interface FakeSlack extends FakePlatform, Workspace {
  /** In place of `env`, for a server that takes commands over HTTP. */
  httpEnv: Record<string, string>;
  /** Once set to a server's /slack/events address, `command` and `press` go there, signed. */
  requestUrl?: string;
  /** Posts a form as Slack would. Another secret or time (epoch seconds) makes a request that should be refused. */
  sendSigned(url: string, body: string, as?: { secret?: string; time?: number }): Promise<Response>;
  /** The latest command or press. */
  last?: Interaction;
  /** Delivers the latest command or press again. */
  redeliver(): Promise<void>;
  /** Sends a `disconnect` frame. After a warning or a request to refresh, a socket takes commands until it closes. */
  disconnect(reason?: "warning" | "refresh_requested" | "link_disabled"): void;
  /** Ends the sockets that were sent a `disconnect`, as Slack does some seconds later. */
  dropRetired(): void;
  /** Leaves the sockets open but answers nothing on them, pings included, like a network that has lost them. */
  stallSockets(): void;
  /** Sockets that other programs hold, of the app's ten. */
  otherSockets: number;
  /** What `apps.connections.open` gives. */
  socketUrl: string;
  /** Whether a new socket gets its `hello`. */
  greets: boolean;
  /** How many have got one. */
  greeted: number;
  /** Whether a `response_url` leaves its requests unanswered. */
  responseUrlHangs: boolean;
  openSockets(): number;
  /** Adds a post that an earlier server made, so that it can be edited and replied to. */
  restorePost(post: { id: string; channel: string; text: string }): void;
}

/** Slack's Web API, Socket Mode and `response_url` on a loopback port. Any channel id can be posted to. */
export async function startFakeSlack(): Promise<FakeSlack> {
  const interactions = new Map<string, Interaction>();
  /** The sockets that take commands, each with the interactions that it has not acknowledged. */
  const ready = new Map<WebSocket, Set<Interaction>>();
  const retired = new WeakSet<WebSocket>();
  const events = new EventEmitter().setMaxListeners(0);

  const server = createServer(async (request, response) => {
    const [, area, name = ""] = (request.url ?? "").split("/");
    try {
      const body = await readText(request);
      if (area === "api") return api.handle(name, request.headers.authorization, body, response);
      if (fake.responseUrlHangs) return;
      const interaction = area === "respond" ? interactions.get(name) : undefined;
      const error = interaction ? interaction.responded(JSON.parse(body)) : "expired_url";
      response.writeHead(error ? 404 : 200).end(JSON.stringify({ ok: !error, error }));
    } catch (error) {
      // A client that was killed in mid-request broke no rule.
      if (request.complete) fake.violations.push(`${request.url}: ${error}`);
      response.writeHead(400).end();
    }
  });
  // Closing an idle connection could race with its reuse, which would look like a fault that no test asked for.
  server.keepAliveTimeout = 0;

  const sockets = new WebSocketServer({ server });
  sockets.on("connection", (socket) => {
    const unacknowledged = new Set<Interaction>();
    socket.on("error", () => socket.terminate());
    socket.on("close", () => {
      ready.delete(socket);
      for (const interaction of unacknowledged) interaction.socketClosed();
    });
    socket.on("message", (frame) => {
      const { envelope_id, payload } = JSON.parse(String(frame));
      const interaction = interactions.get(envelope_id);
      // Slack does not promise to take an acknowledgement on any socket but the command's own.
      if (interaction && unacknowledged.delete(interaction)) interaction.acknowledged(payload);
    });
    if (sockets.clients.size > MOST_SOCKETS) fake.violations.push("more than 10 sockets");
    if (sockets.clients.size + fake.otherSockets > MOST_SOCKETS) {
      return socket.send(JSON.stringify({ type: "disconnect", reason: "too_many_websockets" }));
    }
    if (!fake.greets) return;
    socket.send(JSON.stringify({ type: "hello", num_connections: sockets.clients.size }));
    fake.greeted++;
    ready.set(socket, unacknowledged);
    events.emit("ready");
  });

  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const url = `http://${host}`;
  const newest = () => [...ready].findLast(([socket]) => socket.readyState === socket.OPEN);

  async function deliver(interaction: Interaction, attempt: number): Promise<void> {
    const { id, type, payload } = interaction;
    if (!fake.requestUrl) {
      const [socket, unacknowledged] = newest() ?? [];
      if (!socket) return interaction.fail("no socket is open");
      unacknowledged?.add(interaction);
      const accepts_response_payload = type === "slash_commands";
      return socket.send(
        JSON.stringify({ envelope_id: id, type, payload, accepts_response_payload, retry_attempt: attempt }),
      );
    }
    const form = type === "interactive" ? { payload: JSON.stringify(payload) } : (payload as Record<string, string>);
    const response = await fake.sendSigned(fake.requestUrl, String(new URLSearchParams(form)));
    const body = await response.text();
    if (response.ok) interaction.acknowledged(body ? JSON.parse(body) : undefined);
    else interaction.fail(`the request was answered with HTTP ${response.status}`);
  }

  async function interact(act: string | SlackButton | Submission, user = fake.users.operator) {
    await fake.connected();
    const interaction = new Interaction(act, user, { url, channel: fake.channel }, fake.violations);
    fake.last = interaction;
    interactions.set(interaction.id, interaction);
    if (interactions.size > KEPT_INTERACTIONS) {
      const [oldest] = interactions.values();
      if (oldest?.acks) interactions.delete(oldest.id);
    }
    deliver(interaction, 0).catch((error) => interaction.fail(String(error)));
    return interaction.answer;
  }

  const users = { operator: "U0OPERATOR", viewer: "U0VIEWER", stranger: "U0STRANGER" };
  const channel = "C0ALERTS";
  const fake: FakeSlack = {
    env: { SLACK_BOT_TOKEN: BOT_TOKEN, SLACK_APP_TOKEN: APP_TOKEN },
    httpEnv: { SLACK_BOT_TOKEN: BOT_TOKEN, SLACK_SIGNING_SECRET: SIGNING_SECRET },
    config: { slack: { api_url: `${url}/api/`, channel, operators: [users.operator], viewers: [users.viewer] } },
    users,
    channel,
    posts: [],
    violations: [],
    calls: [],
    scopes: ["commands", "chat:write", "usergroups:read", "users:read"],
    groups: {},
    errors: {},
    limits: { postBurst: 10, editsPerMinute: 50 },
    throttled: [],
    retryAfterSeconds: 1,
    socketUrl: `ws://${host}/link`,
    greets: true,
    greeted: 0,
    otherSockets: 0,
    responseUrlHangs: false,
    command: interact,
    press: interact,
    deletePost: (id) => api.deletePost(id),
    restorePost: (post) => api.restorePost(post),
    openSockets: () => sockets.clients.size,
    async connected() {
      while (!fake.requestUrl && !newest()) {
        await once(events, "ready", { signal: AbortSignal.timeout(CONNECT_LIMIT) }).catch((cause) => {
          throw new Error("Fake Slack: no client connected", { cause });
        });
      }
    },
    async redeliver() {
      await fake.connected();
      if (fake.last) await deliver(fake.last, 1);
    },
    sendSigned(to, body, { secret = SIGNING_SECRET, time = Math.floor(Date.now() / 1000) } = {}) {
      const headers = {
        "content-type": "application/x-www-form-urlencoded",
        "x-slack-request-timestamp": String(time),
        "x-slack-signature": `v0=${createHmac("sha256", secret).update(`v0:${time}:${body}`).digest("hex")}`,
      };
      return fetch(to, { method: "POST", headers, body });
    },
    disconnect(reason = "refresh_requested") {
      for (const socket of ready.keys()) {
        socket.send(JSON.stringify({ type: "disconnect", reason }));
        retired.add(socket);
      }
      if (reason === "link_disabled") ready.clear();
    },
    dropRetired() {
      for (const socket of sockets.clients) if (retired.has(socket)) socket.terminate();
    },
    stallSockets() {
      for (const socket of ready.keys()) socket.pause();
      ready.clear();
    },
    dropSockets() {
      for (const socket of sockets.clients) socket.terminate();
      ready.clear();
    },
    async close() {
      for (const interaction of interactions.values()) interaction.fail("closed");
      for (const unacknowledged of ready.values()) unacknowledged.clear();
      fake.dropSockets();
      sockets.close();
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
  const api = createWebApi(
    fake,
    () => fake.socketUrl,
    (trigger, view) => {
      const opener = interactions.get(trigger);
      const user = opener?.payload.user_id ?? Object(opener?.payload.user).id;
      return opener ? opener.opened(view, (submission) => interact(submission, user)) : "invalid_trigger_id";
    },
  );
  return fake;
}
