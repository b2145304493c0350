import type { ServerResponse } from "node:http";
import { z } from "zod";
import { subscribe } from "../../src/backlog/events.ts";
import { scopeOf } from "../../src/backlog/filter.ts";
import type { Scope } from "../../src/backlog/view.ts";
import type { Core } from "../../src/core.ts";
import { serialise } from "../../src/ledger/compose.ts";
import { SECOND } from "../../src/text/time.ts";
import { grantWith } from "../../src/tokens/tokens.ts";
import type { App } from "./app.ts";
import type { Bearer } from "./auth.ts";
import { MIB, Refusal } from "./errors.ts";
import { flag, narrowings } from "./query.ts";
import { failure } from "./shapes.ts";
import { followUpdates } from "./updates.ts";

const MOST_UNSENT = 8 * MIB;
const HEARTBEAT = Buffer.from(": heartbeat\n\n");

const querystring = z.object({
  ...narrowings,
  updates: flag
    .default(false)
    .describe("Adds friction.updated, for mutes, assignees, issue links and trims; operator only"),
});

export function addEvents(app: App, core: Core, heartbeatMs = 10 * SECOND): void {
  const open = new Set<ServerResponse>();
  app.addHook("preClose", async () => {
    for (const response of open) response.end();
  });

  const events = z.string().describe("friction.recorded, friction.resolved and friction.reopened");
  const response = { 200: { content: { "text/event-stream": { schema: events } } }, default: failure };
  const schema = { summary: "Follow changes as server-sent events", querystring, response };
  app.get("/events", { schema, exposeHeadRoute: false, config: { access: "operator or agent" } }, (request, reply) => {
    const { updates } = request.query;
    if (updates && request.bearer.grant) throw new Refusal(403, "updates needs the operator's token.");
    const { raw } = reply.hijack();
    // A client that left while its token was checked has had its "close" already.
    if (request.socket.destroyed) return;
    open.add(raw);
    raw.once("close", () => open.delete(raw));
    stream(raw, core, request.bearer, { heartbeatMs, updates, passes: scopeOf(request.query) });
  });
}

/** An event is serialised and encoded once, however many clients it goes to. */
const frames = new WeakMap<object, Buffer>();

function frameOf(event: { type: string; data: object }): Buffer {
  const frame = frames.get(event) ?? Buffer.from(`event: ${event.type}\ndata: ${serialise(event.data)}\n\n`);
  frames.set(event, frame);
  return frame;
}

interface Wanted {
  heartbeatMs: number;
  updates: boolean;
  passes: Scope;
}

function stream(
  response: ServerResponse,
  core: Core,
  { caller, revocable }: Bearer,
  { heartbeatMs, updates, passes }: Wanted,
): void {
  let unsent: Buffer[] = [];
  let unsentBytes = 0;
  async function flush(): Promise<void> {
    const isAllowed = await (!revocable || grantWith(core.state, revocable).catch(() => undefined));
    if (!isAllowed) response.end();
    if (!response.writableEnded && !response.destroyed) response.write(Buffer.concat(unsent));
    [unsent, unsentBytes] = [[], 0];
  }
  function send(frame: Buffer): void {
    if (unsentBytes + response.writableLength > MOST_UNSENT) {
      // The client is too slow. When it reconnects, it lists again and learns what it missed.
      stop();
      response.destroy();
      return;
    }
    if (unsent.push(frame) === 1) void flush();
    unsentBytes += frame.length;
  }

  const scope: Scope = (origin) => (caller.scope?.(origin) ?? true) && passes(origin);
  const unsubscribe = subscribe(core.backlog, core.log, (event) => send(frameOf(event)), scope);
  const stopUpdates = updates
    ? followUpdates(core, (ids) => send(frameOf({ type: "friction.updated", data: { ids } })))
    : undefined;
  const heartbeat = setInterval(() => send(HEARTBEAT), heartbeatMs);
  function stop(): void {
    unsubscribe();
    stopUpdates?.();
    clearInterval(heartbeat);
  }
  response.once("close", stop);
  response.writeHead(200, {
    "content-type": "text/event-stream; charset=utf-8",
    "cache-control": "no-store",
    // Without this, nginx would hold events back.
    "x-accel-buffering": "no",
    connection: "close",
  });
  response.write(": connected\n\n");
}
