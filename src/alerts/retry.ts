import { backoffMs } from "../backoff.ts";
import type { Log } from "../log.ts";
import { mask } from "../text/secrets.ts";
import { HOUR, SECOND } from "../text/time.ts";
import { type DestinationHealth, failingMessage } from "./health.ts";
import type { Failure } from "./notifier.ts";

const FIRST_WAIT = 200;
const LONGEST_WAIT = 30 * SECOND;
const FAILURES_UNREPORTED = 2;

/** When one destination may be tried again, and what to tell people meanwhile. */
export class Retry {
  notBefore = 0;
  /** Slack and Discord limit edits apart from posts, and more tightly. A new alert must not wait for them. */
  editsNotBefore = 0;
  readonly health: DestinationHealth;
  #failures = 0;
  /** The platform named the wait, so nothing may cut it short. */
  #wasTold = false;
  readonly #logged = new Set<string>();
  readonly #log: Log;

  constructor(health: DestinationHealth, log: Log) {
    [this.health, this.#log] = [health, log];
  }

  succeeded(now: number): void {
    if (this.health.isFailing) this.#log.info(`Alerts reach ${this.health.name} again.`);
    Object.assign(this.health, { lastSuccess: now, isFailing: false });
    this.#failures = 0;
  }

  failed(failure: Failure, now: number): void {
    const isRefused = failure.status === "refused";
    const told = isRefused ? undefined : failure.afterMs;
    const wait = backoffMs(this.#failures++, { first: isRefused ? SECOND : FIRST_WAIT, longest: LONGEST_WAIT });
    this.notBefore = now + Math.max(wait, Math.min(told ?? 0, HOUR));
    this.#wasTold = told !== undefined;
    this.health.lastError = { at: now, error: mask(failure.error), fix: isRefused ? failure.fix : undefined };
    this.health.isFailing ||= isRefused || this.#failures > FAILURES_UNREPORTED;
    const message = failingMessage(this.health);
    if (!this.health.isFailing || this.#logged.has(message)) return;
    this.#logged.add(message);
    this.#log[isRefused ? "error" : "warn"](message);
  }

  editsLimited(afterMs: number, now: number): void {
    this.editsNotBefore = now + Math.min(Math.max(afterMs, FIRST_WAIT), HOUR);
  }

  /** A new alert or a new config may fare better, so the next try comes within a second of the last failure. */
  hurry(): void {
    if (!this.#wasTold) this.notBefore = Math.min(this.notBefore, (this.health.lastError?.at ?? 0) + SECOND);
  }

  /** Nothing waits any more, so the next failure is a new one. */
  drained(): void {
    if (!this.health.isFailing) this.#logged.clear();
  }
}
