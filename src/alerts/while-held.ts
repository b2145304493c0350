import type { Delivery, Integration } from "./notifier.ts";
import type { IsHeld } from "./store.ts";

const TAKEN_OVER: Delivery = { status: "retry", error: "another server has taken over" };

/** Asks before each request, since a process that wakes from a long pause does not yet know that it lost its lock. */
export function whileHeld(isHeld: IsHeld, integration: Integration): Integration {
  if (!("post" in integration)) return integration;
  return {
    post: async (...args) => ((await isHeld()) ? integration.post(...args) : TAKEN_OVER),
    edit: async (...args) => ((await isHeld()) ? integration.edit(...args) : TAKEN_OVER),
  };
}
