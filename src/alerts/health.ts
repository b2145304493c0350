import type { Core } from "../core.ts";
import { messageOf } from "../errors.ts";
import type { StateDocument } from "../state/state.ts";

export interface DestinationHealth {
  id: string;
  name: string;
  /** Signals with a post, edit or reply still to be sent. */
  waiting: number;
  lastSuccess?: number;
  lastError?: { at: number; error: string; fix?: string };
  /** It was refused or has failed several times running, and nothing got through since. */
  isFailing: boolean;
}

export interface DeliveryHealth {
  destinations: DestinationHealth[];
  /** What is wrong with the stored records themselves. */
  problem?: string;
}

/** What the sender last stored, for `status` in other processes. */
export const HEALTH: StateDocument<DestinationHealth[]> = {
  name: "alerts-health",
  version: 1,
  empty: [],
  hasShape: (value) =>
    Array.isArray(value) && value.every((one) => typeof one?.name === "string" && Number.isFinite(one.waiting)),
};

/** The senders that run in this process, which can be asked directly. */
export const runningSenders = new WeakMap<Core, () => DeliveryHealth>();

export async function deliveryHealth(core: Core): Promise<DeliveryHealth> {
  try {
    return runningSenders.get(core)?.() ?? { destinations: await core.state.read(HEALTH) };
  } catch (error) {
    return { destinations: [], problem: messageOf(error) };
  }
}

export const PASSING_FIX = "It is being retried; if this lasts, check the network and the service.";

/** "Alerts to Slack C012AB3CD are failing: not_in_channel. Add the app: …" */
export function failingMessage({ name, lastError }: DestinationHealth): string {
  return `Alerts to ${name} are failing: ${lastError?.error}. ${lastError?.fix ?? PASSING_FIX}`;
}
