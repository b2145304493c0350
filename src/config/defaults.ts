import { isCalled } from "../files/repository.ts";
import { byPlatform } from "./platforms.ts";
import type { Settings } from "./schema.ts";

export const CONFIG_LIMIT = 1024 * 1024;

/** Apart from the schema, so that a command with no config file to read loads neither zod nor yaml. */
export const DEFAULTS: Settings = {
  friction: {
    enabled: true,
    working_state: true,
    working_state_limit: 3,
    working_state_repeat_threshold: 3,
    issue_repo: "",
    escape_hatch_exempt: [],
    tools: [],
    max_entries: 2000,
    major_owners: ["operator"],
  },
  agents: {},
  ledgers: undefined,
  ...byPlatform(() => ({ operators: [], viewers: [] })),
  http: { host: "127.0.0.1", port: 7380 },
  alerts: { detail: false, repeat_after: 4 * 3_600_000, surges: true, routes: [] },
  fleet: { members: [] },
  github: { api_url: "https://api.github.com" },
  lessons: { dirs: [], firings: [] },
  digest: { timezone: "UTC" },
};

/** `friction:`, with `agents.<name>` laid over it, and over that any key such as `clientA/app` for its repository. */
export function settingsFor(settings: Settings, agent: string | { name: string; repo?: string }): Settings["friction"] {
  const { name, repo } = typeof agent === "string" ? { name: agent, repo: undefined } : agent;
  const keys = Object.keys(settings.agents).filter((key) => isCalled(key, name, repo));
  const layers = keys.sort((a, b) => a.length - b.length).map((key) => settings.agents[key]);
  return layers.length > 0 ? Object.assign({}, settings.friction, ...layers) : settings.friction;
}
