import { missingVariables } from "../../adapters/platforms.ts";
import { webhookOutlet } from "../../adapters/webhook/notifier.ts";
import type { Notifier, Outlet } from "../../src/alerts/notifier.ts";
import { type Destination, defaultChannels, TERMINAL } from "../../src/alerts/routing.ts";
import type { Server } from "./server.ts";

type Ways = Pick<Server, "core" | "env" | "platforms" | "screen">;

/** The notifier that reaches a destination from this process. */
export function outletOf({ type, secretEnv }: Destination, { core, env, platforms, screen }: Ways): Outlet {
  if (type === "webhook") return webhookOutlet({ secretEnv, env, clock: core.clock });
  if (type === "terminal") return screen ?? { status: "refused", error: "no terminal", fix: "Serve with --chat." };
  const fix = `Set ${missingVariables(type, env)}, then restart. "friction setup ${type}" has the steps.`;
  return platforms[type]?.notifier ?? { status: "refused", error: "its token is not set", fix };
}

/** Each platform's default channel and the terminal, as far as they can be reached with the settings now in force. */
export function defaultDestinations(server: Ways): { name: string; channel: string; notifier: Notifier }[] {
  return [...defaultChannels(server.core.settings), TERMINAL].flatMap((destination) => {
    const outlet = outletOf(destination, server);
    return "post" in outlet ? [{ name: destination.name, channel: destination.channel, notifier: outlet }] : [];
  });
}
