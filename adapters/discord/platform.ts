import { setMaxListeners } from "node:events";
import { backoffMs } from "../../src/backoff.ts";
import { MINUTE, SECOND } from "../../src/text/time.ts";
import type { Platform, PlatformOptions } from "../platform.ts";
import { createApi } from "./api.ts";
import { explained, type Failure } from "./failure.ts";
import { keepConnected } from "./gateway.ts";
import { interactionHandler } from "./interactions.ts";
import { createNotifier } from "./notifier.ts";
import { guildAdvice, guildFailure, register } from "./registration.ts";
import { tokenIn } from "./setup.ts";

/** The start-up banner waits no longer than this for a gateway that says nothing. */
const START_WITHIN = 10 * SECOND;
const LOOK_AT_CONFIG_EVERY = 1 * SECOND;
const REGISTER_WAIT = { first: 1 * SECOND, longest: 1 * MINUTE };

export function createDiscord(options: PlatformOptions): Platform {
  const { settings, env, log } = options;
  const api = createApi(settings, env);
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  let disconnect: (() => Promise<void>) | undefined;
  let watch: NodeJS.Timeout | undefined;
  let banner: ((status: string) => void) | undefined;
  let said = "";
  /** Set while the gateway is connected. */
  let application: string | undefined;
  let offer: { guild?: string; failures: number; dueAt: number; status?: string } | undefined;

  /** The first status goes to the banner; later ones are logged when they differ. */
  function say(level: "info" | "warn" | "error", status: string): void {
    if (banner) banner(status);
    else if (status !== said && !stopping.signal.aborted) log[level](status);
    [banner, said] = [undefined, status];
  }

  const sayFailure = (failure: Failure) => say(failure.status === "refused" ? "error" : "warn", explained(failure));

  /** Registers `/friction` in the configured guild: at first, when the config names another, and after a failure. */
  async function offerCommand(): Promise<void> {
    const { guild } = settings().discord;
    if (!application) return;
    if (!offer || offer.guild !== guild) offer = { guild, failures: 0, dueAt: 0 };
    const current = offer;
    if (performance.now() < current.dueAt) return;
    current.dueAt = Number.POSITIVE_INFINITY;
    try {
      if (guild) await register(api, application, guild);
      current.status = guild
        ? `Discord: /friction answers in server ${guild}`
        : `Discord: /friction answers nowhere yet. ${await guildAdvice(api)}`;
      say(guild ? "info" : "warn", current.status);
    } catch (error) {
      const failure = guildFailure(error, guild ?? "");
      const asked = failure.status === "retry" ? (failure.afterMs ?? 0) : 0;
      current.dueAt = performance.now() + Math.max(backoffMs(current.failures++, REGISTER_WAIT), asked);
      sayFailure(failure);
    }
  }

  function connect(): void {
    disconnect = keepConnected(api, env, {
      interaction: interactionHandler(options, api, stopping.signal),
      connected(id) {
        application = id;
        if (offer?.status) say("info", offer.status);
        void offerCommand();
      },
      failed(failure, routine) {
        application = undefined;
        // Discord asks every client to reconnect a few times a day, which is no cause for a warning.
        if (routine) say("info", "Discord closed the connection; resuming.");
        else sayFailure(failure);
      },
    });
    watch = setInterval(offerCommand, LOOK_AT_CONFIG_EVERY).unref();
  }

  return {
    notifier: createNotifier(api, log),
    async start() {
      if (!tokenIn(env)) return "Discord: DISCORD_TOKEN is not set. Run `friction setup discord`.";
      const status = new Promise<string>((resolve) => {
        banner = resolve;
      });
      const slow = setTimeout(
        () => sayFailure({ status: "retry", error: "Discord has not answered yet" }),
        START_WITHIN,
      );
      connect();
      return status.finally(() => clearTimeout(slow));
    },
    async stop() {
      stopping.abort();
      say("info", "Discord: stopped before it connected");
      clearInterval(watch);
      api.close();
      await disconnect?.();
    },
  };
}
