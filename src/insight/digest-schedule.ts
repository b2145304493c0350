import { hash } from "node:crypto";
import { Cron } from "croner";
import type { Notifier, Post } from "../alerts/notifier.ts";
import { backoffMs } from "../backoff.ts";
import type { Settings } from "../config/schema.ts";
import type { Core } from "../core.ts";
import { FrictionError, messageOf } from "../errors.ts";
import type { StateDocument } from "../state/state.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../text/time.ts";
import { isZone } from "../text/zone.ts";
import { once } from "./once.ts";
import type { Period } from "./period.ts";

export interface DigestChannel {
  name: string;
  channel: string;
  notifier: Notifier;
}

/** The schedule in force and when it was set. Its times before that were never missed. */
const SCHEDULE: StateDocument<{ schedule: string; since: number }> = {
  name: "digest",
  version: 1,
  empty: { schedule: "", since: 0 },
  hasShape: (value) => typeof (value as { since?: unknown } | null)?.since === "number",
};

const FIRST_RETRY_MS = 5 * SECOND;

/** Undefined if no schedule is set. Throws if it is wrong. */
export function cronOf({ cron, timezone }: Settings["digest"]): Cron | undefined {
  if (cron === undefined) return undefined;
  if (!isZone(timezone)) {
    throw new FrictionError(`digest.timezone: "${timezone}" is not a time zone. Write it like Europe/Berlin or UTC.`);
  }
  try {
    // Croner would take text with a colon for a single date.
    if (cron.includes(":")) throw new Error("it has a colon");
    const parsed = new Cron(cron, { timezone });
    if (!parsed.nextRun()) throw new Error("it names no time that will come");
    return parsed;
  } catch (error) {
    const cause = messageOf(error).replace(/^CronPattern: |\.$/g, "");
    throw new FrictionError(`digest.cron: "${cron}" is not a schedule (${cause}). "0 9 * * MON" is Mondays at 09:00.`);
  }
}

/** Posts each period's digest to each channel once. After a gap it posts only the latest period's. */
export class DigestSchedule {
  readonly #core: Core;
  readonly #channels: () => DigestChannel[];
  readonly #compose: (period: Period) => Promise<Pick<Post, "message" | "preview">>;
  readonly #retries = new Map<string, { failures: number; at: number }>();
  #problem = "";

  constructor(
    core: Core,
    channels: () => DigestChannel[],
    compose: (period: Period) => Promise<Pick<Post, "message" | "preview">>,
  ) {
    this.#core = core;
    this.#channels = channels;
    this.#compose = compose;
  }

  /** Posts what is due, and says in how many milliseconds more may be. Never rejects. */
  async pass(): Promise<number> {
    const { clock, log, settings } = this.#core;
    try {
      const now = clock();
      const cron = cronOf(settings.digest);
      const since = await this.#inForceSince(cron ? `${settings.digest.cron} ${settings.digest.timezone}` : "");
      const [to = 0, from = to - 7 * DAY] = cron?.previousRuns(2, new Date(now)).map(Number) ?? [];
      if (to > since) await Promise.all(this.#channels().map((channel) => this.#post(channel, { from, to })));
      this.#problem = "";
      const retries = [...this.#retries.values()].map(({ at }) => at).filter((at) => at > now);
      return Math.min(Number(cron?.nextRun(new Date(now)) ?? Infinity), ...retries) - clock();
    } catch (error) {
      if (messageOf(error) !== this.#problem) log.error(`No digest is posted. ${messageOf(error)}`);
      this.#problem = messageOf(error);
      return MINUTE;
    }
  }

  async #inForceSince(schedule: string): Promise<number> {
    const { state, clock } = this.#core;
    const known = await state.read(SCHEDULE);
    if (known.schedule === schedule) return known.since;
    return (await state.update(SCHEDULE, (old) => (old.schedule === schedule ? old : { schedule, since: clock() })))
      .since;
  }

  async #post({ name, channel, notifier }: DigestChannel, period: Period): Promise<void> {
    const { clock, log } = this.#core;
    const job = `digest ${name}`;
    const { failures = 0, at = 0 } = this.#retries.get(job) ?? {};
    if (at > clock()) return;
    let waitMs = backoffMs(failures, { first: FIRST_RETRY_MS, longest: HOUR, jitter: 0 });
    try {
      await once(this.#core, job, period.to, async () => {
        const key = hash("sha256", `${job} ${period.to}`).slice(0, 25);
        const delivery = await notifier.post(channel, { ...(await this.#compose(period)), key });
        if (delivery.status === "delivered") return;
        if (delivery.status === "retry") waitMs = Math.max(waitMs, delivery.afterMs ?? 0);
        const fix = delivery.status === "refused" ? ` ${delivery.fix}` : "";
        throw new FrictionError("error" in delivery ? delivery.error + fix : "The channel is gone.");
      });
      this.#retries.delete(job);
    } catch (error) {
      this.#retries.set(job, { failures: failures + 1, at: clock() + waitMs });
      log.warn(`The digest did not reach ${name}, and will be tried again. ${messageOf(error)}`);
    }
  }
}
