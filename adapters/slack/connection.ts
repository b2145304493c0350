import type { SocketModeReceiver } from "@slack/bolt";
import { attempt } from "../../src/errors.ts";
import { within } from "../../src/within.ts";
import type { SocketCarrier } from "../network.ts";
import { type Failure, failureOf } from "./failure.ts";

/** With these reasons Slack asks for a new socket, but goes on delivering on the old one for a while. */
const REFRESH = ["warning", "refresh_requested"];

const refused = (error: string, fix: string): Failure => ({ status: "refused", error, fix });
const REFUSALS = new Map(
  Object.entries({
    link_disabled: refused(
      "Socket Mode was switched off",
      "Switch it on in the app's settings at https://api.slack.com/apps.",
    ),
    too_many_websockets: refused(
      "too_many_websockets",
      "Slack allows an app 10 sockets. Stop the other programs that use this app, or give this server an app of its own.",
    ),
  }),
);

/** One socket, which is never reopened. */
export interface Connection {
  /** Settles at Slack's greeting, or with the reason why none came. */
  opened: Promise<Failure | undefined>;
  /** Settles once another socket is needed. After "refresh", this one goes on taking commands until Slack closes it. */
  ended: Promise<"refresh" | "closed" | Failure>;
  close(): Promise<void>;
}

/** Each socket needs a new client. A reused one would acknowledge a closed socket's commands on the next socket. */
export function openConnection(
  client: SocketModeReceiver["client"],
  carrier: SocketCarrier,
  timeLimit: number,
): Connection {
  let refusal: Failure | undefined;

  const ended: Connection["ended"] = new Promise((resolve) => {
    client.once("disconnected", () => {
      carrier.hangUp();
      resolve(refusal ?? "closed");
    });
    // With its own reconnection off, the SDK hangs up at a request to refresh, so it must not hear one.
    const sdk = client.listeners("ws_message");
    client.removeAllListeners("ws_message").on("ws_message", (frame: unknown, ...rest: unknown[]) => {
      const reason = disconnectReason(frame) ?? "";
      if (REFRESH.includes(reason)) return resolve("refresh");
      refusal ??= REFUSALS.get(reason);
      for (const listener of sdk) listener(frame, ...rest);
    });
  });

  async function open(): Promise<Failure | undefined> {
    try {
      const greeted = client.start().then(() => true);
      if (await within(timeLimit, greeted)) return undefined;
      await client.disconnect();
      return { status: "retry", error: "no answer in time" };
    } catch (error) {
      if (carrier.problem) return { status: "retry", error: `the socket did not open (${carrier.problem})` };
      if (error) return failureOf(error, "app");
      return refusal ?? { status: "retry", error: "the socket closed before Slack's greeting" };
    }
  }

  return { opened: open(), ended, close: () => client.disconnect() };
}

function disconnectReason(frame: unknown): string | undefined {
  if (typeof frame !== "string" || !frame.includes('"disconnect"')) return undefined;
  const { type, reason } = attempt(() => JSON.parse(frame)) ?? {};
  return type === "disconnect" ? reason : undefined;
}
