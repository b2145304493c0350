import { randomBytes } from "node:crypto";
import { type Finding, failed, passed } from "../../adapters/platform.ts";
import { ADAPTERS, hasAnyVariable, loadPlatforms, stopPlatforms } from "../../adapters/platforms.ts";
import { deliveryHealth, PASSING_FIX } from "../../src/alerts/health.ts";
import { testMessage } from "../../src/alerts/message.ts";
import { allDestinations, type Destination } from "../../src/alerts/routing.ts";
import { CHANNEL_KEYS, PLATFORM_NAMES } from "../../src/config/platforms.ts";
import type { Settings } from "../../src/config/schema.ts";
import type { Core } from "../../src/core.ts";
import { ago } from "../../src/text/time.ts";
import { openChat } from "../open-chat.ts";
import { integrationOf } from "../serve/destinations.ts";

/** Tokens, channel access and operators, for each platform that has a token or is named in the config. */
export async function checkPlatforms(settings: Settings, env: NodeJS.ProcessEnv): Promise<Finding[]> {
  const destinations = allDestinations(settings);
  const checks = PLATFORM_NAMES.map(async (type): Promise<Finding[]> => {
    const channels = destinations.filter((to) => to.type === type).map(({ channel }) => channel);
    const { operators } = settings[type];
    if (channels.length + operators.length === 0 && !hasAnyVariable(type, env)) return [];
    const findings = await (await ADAPTERS[type]()).check(settings, env, channels);
    if (operators.length > 0) return findings;
    const text = `Nobody is named in ${type}.operators, so nobody can resolve or mute there`;
    return [...findings, failed(text, `Add your user id to ${type}.operators in the config.`)];
  });
  const findings = (await Promise.all(checks)).flat();
  if (findings.length === 0) return [passed("No chat platform is set, so alerts print on the terminal")];
  if (destinations.length > 0) return findings;
  const fix = `Set ${CHANNEL_KEYS} or alerts.routes in the config.`;
  return [...findings, failed("No channel gets alerts", fix)];
}

/** What can be told without sending: each webhook's secret, and what the server last met with. */
export async function checkDestinations(core: Core, env: NodeJS.ProcessEnv): Promise<Finding[]> {
  const health = await deliveryHealth(core);
  return allDestinations(core.settings).flatMap((to): Finding[] => {
    const integration = to.type === "webhook" && integrationOf(to, { core, env, platforms: {}, screen: undefined });
    if (integration && "fix" in integration) return [failed(`${to.name}: ${integration.error}`, integration.fix)];
    const stuck = health.destinations.find(({ id, isFailing, waiting }) => id === to.id && isFailing && waiting > 0);
    if (stuck?.lastError) {
      const { at, error, fix = PASSING_FIX } = stuck.lastError;
      return [failed(`${to.name} has ${stuck.waiting} waiting: ${error} (${ago(at, core.clock())})`, fix)];
    }
    const signing = to.secretEnv ? `signed with ${to.secretEnv}` : "unsigned, as its route names no secret_env";
    return integration ? [passed(`${to.name} is ${signing} (--send-test calls it)`)] : [];
  });
}

/** Posts one test alert to each destination. It leaves out mentions, so that nobody is woken by a test. */
export async function sendTests(core: Core, env: NodeJS.ProcessEnv): Promise<Finding[]> {
  const destinations = allDestinations(core.settings);
  if (destinations.length === 0) {
    return [failed("There is nowhere to send a test", "Name a channel or a route in the config.")];
  }
  const chat = openChat(core, env);
  const platforms = await loadPlatforms({ chat, settings: () => core.settings, env, log: core.log });
  async function sendTo(to: Destination): Promise<Finding> {
    const integration = integrationOf(to, { core, env, platforms, screen: undefined });
    const post = { ...testMessage(core.clock()), key: randomBytes(12).toString("hex") };
    const result = "post" in integration ? await integration.post(to.channel, post) : integration;
    if (!("error" in result)) return passed(`${to.name} took a test alert`);
    const fix = "fix" in result ? result.fix : "Check the network and the service, and try again.";
    return failed(`${to.name} did not take a test alert: ${result.error}`, fix);
  }
  try {
    return await Promise.all(destinations.map(sendTo));
  } finally {
    await stopPlatforms(platforms);
  }
}
