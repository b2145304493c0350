import {
  Client,
  Events,
  GatewayDispatchEvents,
  Options,
  type SessionInfo,
  SimpleShardingStrategy,
  type WebSocketShardDestroyOptions,
  WebSocketShardDestroyRecovery,
} from "discord.js";
import type { APIGatewayBotInfo, APIInteraction } from "discord-api-types/v10";
import type { WebSocket } from "ws";
import { messageOf } from "../../src/errors.ts";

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

/** The parts of the SDK's shard that we use. discord.js does not export its class. */
interface Shard {
  connection: WebSocket | null;
  connect(): Promise<void>;
  destroy(options?: WebSocketShardDestroyOptions): Promise<void>;
}

type Manager = ConstructorParameters<typeof SimpleShardingStrategy>[0];

const NORMAL_CLOSURE = 1000;

/**
 * Left alone, the SDK reconnects every half second for ever, can't be stopped between tries, and abandons a socket
 * that is still opening, whose next error then kills the process. All of that goes through its shard's `destroy`,
 * so this replaces that with one that ends the socket and reports the loss.
 */
export function openSession(token: string, gateway: APIGatewayBotInfo, events: SessionEvents): Session {
  let state: "opening" | "open" | "lost" | "closed" = "opening";
  let cause: string | undefined;
  let resume = () => {};

  function lose(code: number | undefined, reason: string | undefined, canResume: boolean): void {
    if (state === "lost" || state === "closed") return;
    const loss = { code, reason: cause ?? reason ?? `close code ${code}`, canResume: canResume && state === "open" };
    state = "lost";
    events.lost(loss);
  }

  function takeOver(shard: Shard, manager: Manager): void {
    const destroy = shard.destroy.bind(shard);
    let saved: SessionInfo | null = null;
    shard.destroy = async ({ code, reason, recover } = {}) => {
      const socket = shard.connection?.on("error", () => {});
      // A normal closure ends the session, so only a stop sends one. A dead peer would never answer it.
      if (state === "closed" && socket?.readyState === socket?.OPEN) socket?.close(NORMAL_CLOSURE);
      socket?.terminate();
      const info = manager.options.retrieveSessionInfo(0);
      const destroyed = destroy({ code, reason });
      saved = (await info) ?? saved;
      lose(code, reason, recover === WebSocketShardDestroyRecovery.Resume);
      await destroyed;
    };
    resume = async () => {
      [state, cause] = ["opening", undefined];
      await manager.options.updateSessionInfo(0, saved);
      shard.connect().catch((error) => lose(undefined, messageOf(error), false));
    };
  }

  function buildStrategy(manager: Manager): SimpleShardingStrategy {
    manager.fetchGatewayInformation = async () => gateway;
    const strategy = new SimpleShardingStrategy(manager);
    const spawn = strategy.spawn.bind(strategy);
    strategy.spawn = async (ids) => {
      await spawn(ids);
      for (const shard of (Reflect.get(strategy, "shards") as Map<number, Shard>).values()) takeOver(shard, manager);
    };
    return strategy;
  }

  function open(application?: string): void {
    if (state !== "opening") return;
    state = "open";
    events.connected(application);
  }

  const client = new Client({
    intents: [],
    makeCache: Options.cacheWithLimits({ MessageManager: 0 }),
    // The caller's back-off spaces logins; the SDK's own wait can't be cancelled.
    ws: { buildStrategy, buildIdentifyThrottler: () => ({ waitForIdentify: async () => events.identifying() }) },
  });
  const remember = (error: Error) => {
    cause = messageOf(error);
  };
  client.on(Events.Error, remember).on(Events.ShardError, remember);
  client.ws.on(GatewayDispatchEvents.Ready, (ready) => open(ready.application.id));
  client.ws.on(GatewayDispatchEvents.Resumed, () => open());
  client.ws.on(GatewayDispatchEvents.InteractionCreate, events.interaction);
  client.login(token).catch((error) => lose(undefined, messageOf(error), false));

  return {
    resume: () => resume(),
    async close() {
      state = "closed";
      await client.destroy();
    },
  };
}
