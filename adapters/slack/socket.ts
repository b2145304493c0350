import { setTimeout as sleep } from "node:timers/promises";
import type { App, Receiver, SocketModeReceiver } from "@slack/bolt";
import type { Dispatcher } from "undici";
import { backoffMs } from "../../src/backoff.ts";
import type { Log } from "../../src/log.ts";
import { MINUTE, SECOND } from "../../src/text/time.ts";
import { openSocketCarrier } from "../network.ts";
import { type Connection, openConnection } from "./connection.ts";
import { explained, type Failure } from "./failure.ts";

type NewReceiver = (dispatcher: Dispatcher) => SocketModeReceiver;

const RECONNECT_WAIT = { first: 250, longest: MINUTE };
/** A connection that lasted this long, or carried a command, was a good one. */
const STEADY = 10 * SECOND;

/**
 * Keeps a Socket Mode connection up, and two while Slack replaces one. The SDK's own reconnection is off, because it
 * ends the process when Slack refuses an attempt.
 */
export class Socket implements Receiver {
  readonly #newReceiver: NewReceiver;
  readonly #env: NodeJS.ProcessEnv;
  readonly #log: Log;
  readonly #timeLimit: number;
  readonly #stopping = new AbortController();
  #app?: App;
  #current?: Connection;
  /** The last connection that Slack asked to have replaced. */
  #retiring?: Connection;
  /** Attempts since the last good connection. */
  #failures = 0;
  #reported?: string;

  constructor(newReceiver: NewReceiver, env: NodeJS.ProcessEnv, log: Log, timeLimit: number) {
    this.#newReceiver = newReceiver;
    this.#env = env;
    this.#log = log;
    this.#timeLimit = timeLimit;
  }

  init(app: App): void {
    this.#app = app;
  }

  /** Settles after the first attempt, with its failure if it failed, and goes on trying. */
  start(): Promise<Failure | undefined> {
    return new Promise((attempted) => void this.#keepConnected(attempted).finally(() => attempted(undefined)));
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all([this.#current?.close(), this.#retiring?.close()]);
  }

  async #keepConnected(attempted: (failure?: Failure) => void): Promise<void> {
    const { signal } = this.#stopping;
    while (!signal.aborted) {
      this.#current = this.#connect();
      const unopened = await this.#current.opened;
      attempted(unopened);
      if (signal.aborted) return;
      const failure = unopened ?? (await this.#use(this.#current));
      if (failure) this.#report(failure);
      await sleep(this.#nextWait(failure), undefined, { signal }).catch(() => {});
    }
  }

  #connect(): Connection {
    const carrier = openSocketCarrier(this.#env);
    const receiver = this.#newReceiver(carrier.dispatcher);
    if (this.#app) receiver.init(this.#app);
    receiver.client.on("slack_event", () => {
      this.#failures = 0;
    });
    return openConnection(receiver.client, carrier, this.#timeLimit);
  }

  /** Settles when another connection is needed. */
  async #use(connection: Connection): Promise<Failure | undefined> {
    if (this.#reported) this.#log.info("connected.");
    this.#reported = undefined;
    const since = performance.now();
    const end = await connection.ended;
    if (performance.now() - since >= STEADY) this.#failures = 0;
    if (end === "refresh") {
      // Slack closes it in some seconds. To close it sooner would lose a command that is on its way.
      void this.#retiring?.close();
      this.#retiring = connection;
    } else if (end !== "closed") return end;
    else if (!this.#stopping.signal.aborted) this.#log.info("the connection closed; reconnecting.");
    return undefined;
  }

  #report(failure: Failure): void {
    if (failure.error === this.#reported) return;
    this.#reported = failure.error;
    this.#log[failure.status === "refused" ? "error" : "warn"](
      `can't connect, and will keep trying: ${explained(failure)}`,
    );
  }

  /** There is no wait after a good connection, since Slack closes those every few hours. */
  #nextWait(failure?: Failure): number {
    const failures = this.#failures++;
    const wait = failures || failure ? backoffMs(failures, RECONNECT_WAIT) : 0;
    const asked = (failure?.status === "retry" && failure.afterMs) || 0;
    return Math.max(wait, asked);
  }
}
