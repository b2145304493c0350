/** The form of one of a platform's ids, and how an error in the config describes it. */
export interface IdForm {
  pattern: RegExp;
  expected: string;
}

interface PlatformRow {
  title: string;
  /** The environment variables that start it. It needs one from each list. */
  variables: string[][];
  channel: IdForm;
  /** What `operators` and `viewers` hold, besides "*". */
  member: IdForm;
  /** The keys that only this platform's section of the config has. */
  ownKeys: Record<string, IdForm>;
}

const DISCORD_ID = {
  pattern: /^\d{1,20}$/,
  expected: "a Discord id, all digits (turn on Developer Mode, then Copy ID)",
};
const SLACK_ID = /^[A-Z][A-Z0-9_]+$/;

/** The chat platforms. The config's schema, routes, rights, `setup`, `doctor` and `serve` all follow this table. */
export const PLATFORMS = {
  slack: {
    title: "Slack",
    variables: [["SLACK_BOT_TOKEN"], ["SLACK_APP_TOKEN", "SLACK_SIGNING_SECRET"]],
    channel: {
      pattern: SLACK_ID,
      expected: "a Slack channel id such as C012AB3CD, which is at the foot of the channel's details",
    },
    member: { pattern: SLACK_ID, expected: "a Slack user or user-group id such as U012AB3CD" },
    ownKeys: {},
  },
  discord: {
    title: "Discord",
    variables: [["DISCORD_TOKEN"]],
    channel: DISCORD_ID,
    member: { ...DISCORD_ID, expected: "a Discord user or role id, all digits" },
    ownKeys: { guild: DISCORD_ID },
  },
} satisfies Record<string, PlatformRow>;

export type PlatformName = keyof typeof PLATFORMS;

/** Each platform's section of the config. */
export type PlatformSettings = {
  [Name in PlatformName]: { operators: string[]; viewers: string[]; channel?: string; api_url?: string } & {
    [Key in keyof (typeof PLATFORMS)[Name]["ownKeys"]]?: string;
  };
};

export const PLATFORM_NAMES = Object.keys(PLATFORMS) as PlatformName[];

export const isPlatform = (name: string): name is PlatformName => Object.hasOwn(PLATFORMS, name);

/** An object with one value under each platform's name. */
export const byPlatform = <T>(make: (name: PlatformName) => T) =>
  Object.fromEntries(PLATFORM_NAMES.map((name) => [name, make(name)])) as Record<PlatformName, T>;

/** The keys that name a default channel, for messages: "slack.channel, discord.channel". */
export const CHANNEL_KEYS = PLATFORM_NAMES.map((name) => `${name}.channel`).join(", ");
