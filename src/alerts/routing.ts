import { hash } from "node:crypto";
import { NARROWINGS, narrowingsIn } from "../backlog/filter-table.ts";
import { matchForm } from "../backlog/match.ts";
import type { Occurrence } from "../backlog/signal.ts";
import { PLATFORM_NAMES, PLATFORMS, type PlatformName } from "../config/platforms.ts";
import type { Route, Settings } from "../config/schema.ts";
import type { Kind, Owner, Source } from "../ledger/entry.ts";

/** One place where alerts go. */
export interface Destination {
  /** Names it in stored records. Like `name`, it holds no secret. */
  id: string;
  name: string;
  type: PlatformName | "webhook" | "terminal";
  /** A channel id, or a webhook's whole address, which must never be shown. */
  channel: string;
  mention?: string;
  secretEnv?: string;
}

/** What a route can ask of an entry. */
export interface Traits {
  kind: Kind;
  summary: string;
  owner: Owner | "";
  source: Source;
  agent: string;
  tool: string;
  /** Its repository, or else its workspace. These three are left out where empty. */
  repo?: string;
  tags?: readonly string[];
  harness?: string;
}

export function traitsOf({ subject: { kind, summary }, origin }: Occurrence): Traits {
  const { owner, source, agent, tool, tags, harness } = origin;
  return { kind, summary, owner, source, agent, tool, repo: origin.repo || origin.workspace, tags, harness };
}

export const TERMINAL: Destination = { id: "terminal", name: "Terminal", type: "terminal", channel: "" };

/** The channels that get whatever no route takes. */
export function defaultChannels(settings: Settings): Destination[] {
  return PLATFORM_NAMES.flatMap((name) => destinationOf({ [name]: settings[name].channel }));
}

/** Every destination that the settings name, once. */
export function allDestinations(settings: Settings): Destination[] {
  const routed = settings.alerts.routes.flatMap(({ to }) => to.flatMap(destinationOf));
  return distinct([...defaultChannels(settings), ...routed]);
}

/** Where an entry's alert goes under these settings: the first matching route wins. */
export function router(settings: Settings): (traits: Traits) => Destination[] {
  const routes = settings.alerts.routes.map(({ match, to }) => ({
    takes: matcher(match),
    to: distinct(to.flatMap(destinationOf)),
  }));
  const otherwise = defaultChannels(settings);
  return (traits) => routes.find(({ takes }) => takes(traits))?.to ?? otherwise;
}

function matcher({ text, owner, kind, source, tool, ...others }: Route["match"]): (traits: Traits) => boolean {
  const needle = text === undefined ? undefined : matchForm(text);
  const exact = Object.entries({ owner, kind, source, tool }) as ["owner" | "kind" | "source" | "tool", string?][];
  return ({ repo = "", tags = [], harness = "", ...traits }) =>
    exact.every(([trait, value]) => value === undefined || traits[trait].toLowerCase() === value.toLowerCase()) &&
    narrowingsIn(others).every(([name, wanted]) =>
      NARROWINGS[name].holds({ agent: traits.agent, repo, workspace: "", tags, harness }, wanted),
    ) &&
    (needle === undefined || matchForm(traits.summary).includes(needle));
}

function destinationOf(to: Route["to"][number]): Destination[] {
  const { webhook, mention, secret_env } = to;
  for (const type of PLATFORM_NAMES) {
    const channel = to[type];
    if (channel)
      return [{ id: `${type}:${channel}`, name: `${PLATFORMS[type].title} ${channel}`, type, channel, mention }];
  }
  if (!webhook) return [];
  // The path and query are often the credential, so a digest tells two hooks on one host apart.
  const digest = hash("sha256", webhook);
  const name = `Webhook ${new URL(webhook).host} #${digest.slice(0, 4)}`;
  const id = `webhook:${digest.slice(0, 16)}`;
  return [{ id, name, type: "webhook", channel: webhook, mention, secretEnv: secret_env }];
}

/** The first of each, with a mention or secret that only a later one names. */
function distinct(destinations: Destination[]): Destination[] {
  const byId = new Map<string, Destination>();
  for (const one of destinations) {
    const first = byId.get(one.id) ?? one;
    byId.set(one.id, { ...first, mention: first.mention ?? one.mention, secretEnv: first.secretEnv ?? one.secretEnv });
  }
  return [...byId.values()];
}
