import * as z from "zod/mini";
import { KINDS, OWNERS, SOURCES } from "../ledger/entry.ts";
import { parseDuration } from "../text/time.ts";
import {
  byPlatform,
  type IdForm,
  PLATFORM_NAMES,
  PLATFORMS,
  type PlatformName,
  type PlatformSettings,
} from "./platforms.ts";

/** Converts what YAML gave; `undefined` from `read` reports what was `expected`. */
function scalar<T>(expected: string, read: (text: string) => T | undefined) {
  return z.pipe(
    z.unknown(),
    z.transform((input, context) => {
      const isScalar = ["string", "number", "boolean"].includes(typeof input);
      const value = isScalar ? read(String(input).trim()) : undefined;
      if (value === undefined) context.issues.push({ code: "custom", input, message: `expected ${expected}` });
      return value as T;
    }),
  );
}

const matching = (expected: string, pattern: RegExp) =>
  scalar(expected, (text) => (pattern.test(text) ? text : undefined));
const oneOf = <T extends string>(values: readonly T[]) =>
  scalar(`one of ${values.join(", ")}`, (text) => values.find((value) => value === text.toLowerCase()));
const whole = (least: number, most = 1e9) =>
  scalar(`a whole number from ${least} to ${most}`, (text) =>
    /^\d+$/.test(text) && Number(text) >= least && Number(text) <= most ? Number(text) : undefined,
  );
/** A single value stands for a list of one. */
const list = <T extends z.ZodMiniType>(item: T) =>
  z.pipe(
    z.transform((input): unknown => (Array.isArray(input) ? input : [input])),
    z.array(item),
  );
/** A section whose keys are each optional, laid over its defaults. */
const section = <Shape extends z.core.$ZodLooseShape, Defaults extends object>(shape: Shape, defaults: Defaults) =>
  z.pipe(
    z.optional(z.partial(z.strictObject(shape))),
    z.transform((given) => ({ ...defaults, ...given }) as Defaults),
  );

// YAML takes curly quotes for part of the value, which is never what someone who pasted them meant.
const name = matching("some text, with straight quotes around it if any", /^[^“”‘’]/);
// protoAgent reads YAML 1.1, where yes and off are booleans too.
const flag = scalar("true or false", (text) =>
  /^(true|yes|on)$/i.test(text) ? true : /^(false|no|off)$/i.test(text) ? false : undefined,
);
const url = scalar("an http:// or https:// address", (text) =>
  /^https?:\/\//i.test(text) && URL.canParse(text) ? text : undefined,
);
const duration = scalar("a duration such as 30m, 4h or 7d", parseDuration);
const variable = matching("the name of an environment variable", /^[A-Za-z_]\w*$/);
const id = ({ expected, pattern }: IdForm) => matching(expected, pattern);
const repository = scalar("owner/name", (text) => {
  const path = text.replace(/^(https?:\/\/)?(www\.)?github\.com\//i, "").replace(/(\.git)?\/*$/, "");
  return /^([\w.-]+\/[\w.-]+)?$/.test(path) ? path : undefined;
});

const frictionKeys = {
  enabled: flag,
  working_state: flag,
  working_state_limit: whole(0, 100),
  working_state_repeat_threshold: whole(1),
  issue_repo: repository,
  escape_hatch_exempt: list(name),
  tools: list(name),
  max_entries: whole(1),
  major_owners: list(oneOf(OWNERS)),
};

const matchKeys = {
  owner: oneOf(OWNERS),
  kind: oneOf(KINDS),
  source: oneOf(SOURCES),
  agent: name,
  repo: name,
  tag: name,
  harness: name,
  tool: name,
  text: name,
};
const toKeys = {
  ...byPlatform((platform) => id(PLATFORMS[platform].channel)),
  webhook: url,
  mention: name,
  secret_env: variable,
};
const destination = z
  .partial(z.strictObject(toKeys))
  .check(
    z.refine(
      (to) => [...PLATFORM_NAMES.map((platform) => to[platform]), to.webhook].filter(Boolean).length === 1,
      `expected exactly one of ${PLATFORM_NAMES.join(", ")} and webhook`,
    ),
  );
const route = z.strictObject({ match: z._default(z.partial(z.strictObject(matchKeys)), {}), to: list(destination) });

const member = z.strictObject({ name, url, token_env: z.optional(variable) });
const ledgerKeys = { name: z.optional(name), path: name };
const ledger = z.pipe(
  z.transform((input): unknown => (typeof input === "string" ? { path: input } : input)),
  z.strictObject(ledgerKeys),
);

function platformKeys(platform: PlatformName) {
  const { member, channel, ownKeys } = PLATFORMS[platform];
  const members = list(
    scalar(`${member.expected}, or "*"`, (text) => (text === "*" || member.pattern.test(text) ? text : undefined)),
  );
  const own = Object.entries<IdForm>(ownKeys).map(([key, form]) => [key, id(form)] as const);
  return { ...Object.fromEntries(own), operators: members, viewers: members, channel: id(channel), api_url: url };
}

const sections = {
  friction: frictionKeys,
  ...byPlatform(platformKeys),
  http: { host: name, port: whole(0, 65535), public_url: url },
  alerts: { detail: flag, repeat_after: duration, surges: flag, routes: list(route) },
  fleet: { members: list(member) },
  github: { api_url: url },
  lessons: { dirs: list(name), firings: list(name) },
  digest: { cron: name, timezone: name },
};

export type FrictionSettings = z.output<z.ZodMiniObject<typeof frictionKeys>>;
export type Route = z.output<typeof route>;
export type Member = z.output<typeof member>;

/** Keys are spelled as in the file. Durations are milliseconds, and paths are absolute. */
export interface Settings extends PlatformSettings {
  friction: FrictionSettings;
  agents: Record<string, Partial<FrictionSettings>>;
  /** Undefined when the key is absent, which follows protoAgent's usual places. */
  ledgers?: z.output<typeof ledger>[];
  http: { host: string; port: number; public_url?: string };
  alerts: { detail: boolean; repeat_after: number; surges: boolean; routes: Route[] };
  fleet: { members: Member[] };
  github: { api_url: string };
  lessons: { dirs: string[]; firings: string[] };
  digest: { cron?: string; timezone: string };
}

export const schemaWith = (defaults: Settings): z.ZodMiniType<Settings> =>
  z.strictObject({
    friction: section(sections.friction, defaults.friction),
    agents: z._default(z.record(z.string(), z.partial(z.strictObject(frictionKeys))), {}),
    ledgers: z.optional(list(ledger)),
    ...byPlatform((platform) => section(sections[platform], defaults[platform])),
    http: section(sections.http, defaults.http),
    alerts: section(sections.alerts, defaults.alerts),
    fleet: section(sections.fleet, defaults.fleet),
    github: section(sections.github, defaults.github),
    lessons: section(sections.lessons, defaults.lessons),
    digest: section(sections.digest, defaults.digest),
  });

/** The keys allowed under each key ("" is the top level), for suggesting one in place of an unknown key. */
export const KNOWN_KEYS: Record<string, string[]> = Object.fromEntries(
  Object.entries({
    "": { ...sections, agents: {}, ledgers: {} },
    ...sections,
    ledgers: ledgerKeys,
    routes: route.shape,
    match: matchKeys,
    to: toKeys,
    members: member.shape,
  }).map(([parent, keys]) => [parent, Object.keys(keys)]),
);
