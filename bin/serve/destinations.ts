import { missingVariables } from "../../adapters/platforms.ts";
import { webhookIntegration } from "../../adapters/webhook/notifier.ts";
import type { Integration, Notifier } from "../../src/alerts/notifier.ts";
import { type Destination, defaultChannels, TERMINAL } from "../../src/alerts/routing.ts";
import type { Server } from "./server.ts";

type Senders = Pick<Server, "core" | "env" | "platforms" | "screen">;

/** The notifier that reaches a destination from this process. */
export function integrationOf(
  { type, secretEnv }: Destination,
  { core, env, platforms, screen }: Senders,
): Integration {
  if (type === "webhook") return webhookIntegration({ secretEnv, env, clock: core.clock });
  if (type === "terminal") return screen ?? { status: "refused", error: "no terminal", fix: "Serve with --chat." };
  const fix = `Set ${missingVariables(type, env)}, then restart. "friction setup ${type}" has the steps.`;
  return platforms[type]?.notifier ?? { status: "refused", error: "its token is not set", fix };
}

/** Each platform's default channel and the terminal, as far as they can be reached with the settings now in force. */
export function defaultDestinations(server: Senders): { name: string; channel: string; notifier: Notifier }[] {
  return [...defaultChannels(server.core.settings), TERMINAL].flatMap((destination) => {
    const integration = integrationOf(destination, server);
    return "post" in integration
      ? [{ name: destination.name, channel: destination.channel, notifier: integration }]
      : [];
  });
}
