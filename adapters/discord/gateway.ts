import { GatewayCloseCodes, Routes } from "discord.js";
import type { APIGatewayBotInfo, APIInteraction } from "discord-api-types/v10";
import { backoffMs } from "../../src/backoff.ts";
import { MINUTE, SECOND } from "../../src/text/time.ts";
import type { Api } from "./api.ts";
import { type Failure, failureOf, TOKEN_FIX } from "./failure.ts";
import { type Loss, openSession, type Session } from "./session.ts";

/** Discord resets the token of a bot that logs in 1,000 times in a day; these waits keep below that. */
const LOGIN_WAIT = { first: 1 * SECOND, longest: 2 * MINUTE, jitter: 0 };
/** Replicas share the bot's daily logins and may log in at the same moment, so the last few are left unused. */
const SPARE_LOGINS = 10;
/** Discord refuses a login that comes sooner than this after the bot's last. */
const LOGIN_GAP = 5 * SECOND;
const RESUME_WAIT = { first: 250, longest: 5 * SECOND };
/** Only a connection that lasted this long starts the waits afresh, so one that keeps dropping still backs off. */
const STABLE = 15 * MINUTE;
/** Bad shard, sharding required, bad API version, bad or disallowed intents. */
const HOPELESS_CODES = [4010, 4011, 4012, 4013, 4014];

export interface GatewayEvents {
  connected(application: string): void;
  /** After `refused`, nothing more is tried. `routine` is a drop that a resume should mend at once. */
  failed(failure: Failure, routine: boolean): void;
  interaction(interaction: APIInteraction): void;
}

/** Connects, and keeps connected until the returned function is called. */
export function keepConnected(api: Api, env: NodeJS.ProcessEnv, events: GatewayEvents): () => Promise<void> {
  let session: Session | undefined;
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;
  let application = "";
  let connectedAt: number | undefined;
  let [logins, resumes] = [0, 0];
  let nextLoginAt = 0;

  async function logIn(): Promise<void> {
    try {
      await session?.close();
      const gateway = await api.get<APIGatewayBotInfo>(Routes.gatewayBot());
      if (stopped) return;
      const { remaining, reset_after: afterMs } = gateway.session_start_limit;
      if (remaining <= SPARE_LOGINS) {
        return fail({ status: "retry", error: "The bot has used up today's Discord logins", afterMs });
      }
      session = openSession(env, gateway.url, { identifying, connected, lost, interaction: events.interaction });
    } catch (error) {
      fail(failureOf(error));
    }
  }

  function identifying(): void {
    nextLoginAt = performance.now() + LOGIN_GAP;
  }

  function connected(id = application): void {
    application = id;
    connectedAt = performance.now();
    events.connected(id);
  }

  function lost({ code = 0, reason, canResume }: Loss): void {
    if (connectedAt !== undefined && performance.now() - connectedAt > STABLE) [logins, resumes] = [0, 0];
    connectedAt = undefined;
    if (code === GatewayCloseCodes.AuthenticationFailed) {
      fail({ status: "refused", error: "Discord refused DISCORD_TOKEN (close code 4004)", fix: TOKEN_FIX });
    } else if (HOPELESS_CODES.includes(code)) {
      const fix = "Upgrade frictiond, and give it a bot of its own.";
      fail({ status: "refused", error: `Discord refused the connection (close code ${code})`, fix });
    } else {
      fail({ status: "retry", error: `The connection to Discord failed (${reason})` }, canResume);
    }
  }

  function fail(failure: Failure, canResume = false): void {
    if (stopped) return;
    events.failed(failure, canResume && resumes === 0);
    if (failure.status === "refused") return;
    timer = canResume
      ? setTimeout(() => session?.resume(), backoffMs(resumes++, RESUME_WAIT))
      : setTimeout(
          logIn,
          Math.max(backoffMs(logins++, LOGIN_WAIT), failure.afterMs ?? 0, nextLoginAt - performance.now()),
        );
  }

  void logIn();
  return async () => {
    stopped = true;
    clearTimeout(timer);
    await session?.close();
  };
}
