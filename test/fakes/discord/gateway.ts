import type { Server } from "node:http";
import { WebSocketServer } from "ws";
import { APPLICATION, BOT, type World } from "./guild.ts";

const RESUME_PATH = "/resume";
/** Close codes after which a session can't be resumed: from the client, then from Discord. */
const ENDS_SESSION = [1000, 1001, 4007, 4009];

export function startGateway(server: Server, url: string, world: World, onReady: () => void) {
  const sockets = new WebSocketServer({ noServer: true });
  const sessions = new Map<string, { sequence: number }>();
  /** Sockets that have logged in or resumed, oldest first. */
  const ready = new Map();
  let identifiedAt = Number.NEGATIVE_INFINITY;

  const gateway = {
    /** When each socket was asked for, in `performance.now()` time. */
    attempts: [] as number[],
    identifies: 0,
    resumes: 0,
    /** Discord's is 5 s. A login within it gets an invalid session. Off unless set, since tests restart servers. */
    loginGap: 0,
    refusedLogins: 0,
    /** A close code with which to answer a login. */
    closesLoginWith: undefined as number | undefined,
    heartbeatInterval: 41_250,
    /** Leaves the sockets open but reads nothing from them, like a network that has lost them. */
    stall: () => each((socket) => socket.pause()),
    liveSessions: () => sessions.size,
    /** `refuse` answers the handshake with 503, `hang` never answers it, and `silent` never says hello. */
    trouble: undefined as "refuse" | "hang" | "silent" | undefined,
    open: () => sockets.clients.size,
    isReady: () => ready.size > 0,
    /** To the newest session, which is the restarted server if the old one's socket lingers. */
    dispatch(type: string, data: object) {
      for (const socket of [...ready.keys()].slice(gateway.hasReplicas ? 0 : -1)) dispatch(socket, type, data);
    },
    /** Makes `dispatch` reach every session. */
    hasReplicas: false,
    /** Such as 7, which asks the client to reconnect. */
    sendOp: (op: number, d: unknown = null) => each((socket) => socket.send(JSON.stringify({ op, d }))),
    closeWith: (code: number) => each((socket) => socket.close(code)),
    drop: () => each((socket) => socket.terminate()),
  };

  function each(end) {
    ready.clear();
    for (const socket of sockets.clients) end(socket);
  }

  function dispatch(socket, t, d) {
    socket.send(JSON.stringify({ op: 0, t, s: ++ready.get(socket).sequence, d }));
  }

  function identify(socket) {
    if (--world.loginsLeft <= 0) world.token = "reset for too many logins";
    if (gateway.closesLoginWith) return socket.close(gateway.closesLoginWith);
    if (performance.now() - identifiedAt < gateway.loginGap) {
      gateway.refusedLogins++;
      return invalidate(socket);
    }
    identifiedAt = performance.now();
    const id = `session-${++gateway.identifies}`;
    endWith(socket, id);
    mayResume.add(socket);
    sessions.set(id, { sequence: 0 });
    ready.set(socket, sessions.get(id));
    dispatch(socket, "READY", {
      v: 10,
      user: BOT,
      guilds: world.guilds.map(({ id }) => ({ id, unavailable: true })),
      session_id: id,
      resume_gateway_url: url + RESUME_PATH,
      shard: [0, 1],
      application: { id: APPLICATION, flags: 0 },
    });
  }

  const invalidate = (socket) => socket.send(JSON.stringify({ op: 9, d: false }));
  const endWith = (socket, id) => socket.on("close", (code) => ENDS_SESSION.includes(code) && sessions.delete(id));

  /** A session is resumed at the address that READY gave, or on the socket that it began on. */
  const mayResume = new WeakSet();

  function receive(socket, { op, d }) {
    if (op === 1) return socket.send(JSON.stringify({ op: 11 }));
    if (op !== 2 && op !== 6) return;
    if (d.token !== world.token) return socket.close(4004, "Authentication failed.");
    if (op === 2) identify(socket);
    else if (!sessions.has(d.session_id) || !mayResume.has(socket)) return invalidate(socket);
    else if (!(d.seq >= 1 && d.seq <= sessions.get(d.session_id).sequence)) return socket.close(4007);
    else {
      endWith(socket, d.session_id);
      gateway.resumes++;
      ready.set(socket, sessions.get(d.session_id));
      dispatch(socket, "RESUMED", {});
    }
    onReady();
  }

  server.on("upgrade", (request, raw, head) => {
    gateway.attempts.push(performance.now());
    raw.on("error", () => {});
    if (gateway.trouble === "hang") return raw.resume().on("end", () => raw.destroy());
    if (gateway.trouble === "refuse") return raw.end("HTTP/1.1 503 Service Unavailable\r\nContent-Length: 0\r\n\r\n");
    sockets.handleUpgrade(request, raw, head, (socket) => {
      socket.on("error", () => {}).on("close", () => ready.delete(socket));
      if (request.url.startsWith(RESUME_PATH)) mayResume.add(socket);
      socket.on("message", (data) => receive(socket, JSON.parse(String(data))));
      if (gateway.trouble === "silent") return;
      socket.send(JSON.stringify({ op: 10, d: { heartbeat_interval: gateway.heartbeatInterval } }));
    });
  });
  return gateway;
}
