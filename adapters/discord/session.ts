import { GatewayCloseCodes, GatewayDispatchEvents, GatewayVersion, GatewayOpcodes as Op } from "discord.js";
import type { APIInteraction, GatewayReceivePayload } from "discord-api-types/v10";
import { WebSocket } from "undici";
import { SECOND } from "../../src/text/time.ts";
import { within } from "../../src/within.ts";
import { openSocketCarrier } from "../network.ts";
import { tokenIn } from "./setup.ts";

export interface SessionEvents {
  /** Called just before the frame that Discord counts as a login. */
  identifying(): void;
  /** Called after the login with the application's id, and after each resume without it. */
  connected(application?: string): void;
  lost(loss: Loss): void;
  interaction(interaction: APIInteraction): void;
}

export interface Loss {
  code?: number;
  reason: string;
  canResume: boolean;
}

/** One login to the gateway. It never reconnects by itself. */
export interface Session {
  resume(): void;
  close(): Promise<void>;
}

const NORMAL_CLOSURE = 1000;
const { NotAuthenticated, InvalidSeq, SessionTimedOut } = GatewayCloseCodes;
const ENDS_SESSION = [NORMAL_CLOSURE, NotAuthenticated, InvalidSeq, SessionTimedOut];
const OPEN_WITHIN = 30 * SECOND;
const CLOSE_WITHIN = 1 * SECOND;

/**
 * Speaks the gateway's protocol itself. The SDK's client can't use a proxy, and it reconnects every half second for
 * ever, which uses up the bot's daily logins.
 */
export function openSession(env: NodeJS.ProcessEnv, gatewayUrl: string, events: SessionEvents): Session {
  const token = tokenIn(env);
  let saved: { id: string; url: string } | undefined;
  let sequence: number | null = null;
  let close = connect();

  /** Opens a socket, and returns the function that closes it. */
  function connect(): () => Promise<void> {
    const carrier = openSocketCarrier(env);
    const url = `${saved?.url ?? gatewayUrl}?v=${GatewayVersion}&encoding=json`;
    const socket = new WebSocket(url, { dispatcher: carrier.dispatcher });
    const send = (op: Op, d: unknown) => socket.send(JSON.stringify({ op, d }));
    const deadline = setTimeout(() => lose("no answer in time"), OPEN_WITHIN);
    let heartbeat: NodeJS.Timeout | undefined;
    let isOpen = false;
    let awaitsAcknowledgement = false;

    function stopListening(): void {
      clearTimeout(deadline);
      clearTimeout(heartbeat);
      socket.onmessage = socket.onclose = null;
    }

    /** Sends no close frame, since a normal closure would end the session. */
    function lose(reason: string, mayResume = true, code?: number): void {
      stopListening();
      carrier.hangUp();
      events.lost({ code, reason, canResume: mayResume && isOpen });
    }

    function beatAfter(wait: number, interval: number): void {
      heartbeat = setTimeout(() => {
        if (awaitsAcknowledgement) return lose("it stopped answering");
        awaitsAcknowledgement = true;
        send(Op.Heartbeat, sequence);
        beatAfter(interval, interval);
      }, wait);
    }

    function logIn(): void {
      if (saved) {
        send(Op.Resume, { token, session_id: saved.id, seq: sequence });
        return;
      }
      events.identifying();
      const properties = { os: process.platform, browser: "frictiond", device: "frictiond" };
      send(Op.Identify, { token, intents: 0, properties });
    }

    function opened(application?: string): void {
      clearTimeout(deadline);
      isOpen = true;
      events.connected(application);
    }

    function receive(frame: GatewayReceivePayload): void {
      sequence = frame.s ?? sequence;
      if (frame.op === Op.Hello) {
        beatAfter(frame.d.heartbeat_interval * Math.random(), frame.d.heartbeat_interval);
        logIn();
      } else if (frame.op === Op.Heartbeat) send(Op.Heartbeat, sequence);
      else if (frame.op === Op.HeartbeatAck) awaitsAcknowledgement = false;
      else if (frame.op === Op.Reconnect) lose("it asked for a new connection");
      else if (frame.op === Op.InvalidSession) lose("the session is no longer valid", frame.d);
      else if (frame.t === GatewayDispatchEvents.InteractionCreate) events.interaction(frame.d);
      else if (frame.t === GatewayDispatchEvents.Resumed) opened();
      else if (frame.t === GatewayDispatchEvents.Ready) {
        saved = { id: frame.d.session_id, url: frame.d.resume_gateway_url };
        opened(frame.d.application.id);
      }
    }

    socket.onmessage = ({ data }) => {
      try {
        receive(JSON.parse(data));
      } catch {
        lose("it sent a frame that can't be read");
      }
    };
    socket.onclose = ({ code }) => lose(carrier.problem ?? `close code ${code}`, !ENDS_SESSION.includes(code), code);

    return async () => {
      stopListening();
      if (socket.readyState === socket.OPEN) {
        const closed = new Promise((resolve) => socket.addEventListener("close", resolve));
        socket.close(NORMAL_CLOSURE);
        await within(CLOSE_WITHIN, closed);
      }
      carrier.hangUp();
    };
  }

  return {
    resume() {
      close = connect();
    },
    close: () => close(),
  };
}
