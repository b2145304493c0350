import { stringify } from "yaml";
import type { Settings } from "../../src/config/schema.ts";
import { isGroupId } from "./markup.ts";
import { ZONE_SCOPE } from "./zones.ts";

export const EVENTS_PATH = "/slack/events";

export const namedGroups = ({ slack }: Settings): string[] =>
  [...new Set([...slack.operators, ...slack.viewers])].filter(isGroupId);

/** The fewest bot scopes that these settings need. */
export const neededScopes = (settings: Settings): string[] => [
  "commands",
  "chat:write",
  ...(namedGroups(settings).length ? ["usergroups:read"] : []),
];

function manifest(settings: Settings) {
  return {
    display_information: { name: "friction", description: "What gets in your agents' way, worst first" },
    features: {
      bot_user: { display_name: "friction", always_online: false },
      slash_commands: [
        {
          command: "/friction",
          description: "Show open friction, or resolve what matches",
          usage_hint: "[text to resolve | list | show <id> | help]",
          // Escaped text can be restored exactly; unescaped text is ambiguous.
          should_escape: true,
        },
      ],
    },
    oauth_config: { scopes: { bot: [...neededScopes(settings), ZONE_SCOPE] } },
    settings: { interactivity: { is_enabled: true }, socket_mode_enabled: true, token_rotation_enabled: false },
  };
}

/** What `friction setup slack` prints. The steps are YAML comments, so all of it can be pasted as the manifest. */
export function slackSetup(settings: Settings, _env: NodeJS.ProcessEnv, configNote: string): string {
  const requestUrl = (settings.http.public_url ?? "https://YOUR-HOST").replace(/\/+$/, "") + EVENTS_PATH;
  return `# 1. At https://api.slack.com/apps choose Create New App, From a manifest, YAML, and paste this:

${stringify(manifest(settings))}
# 2. Under Basic Information, App-Level Tokens, make a token with the scope connections:write.
#    Set SLACK_APP_TOKEN to it (xapp-…).
# 3. Under Install App, install it. Set SLACK_BOT_TOKEN to the Bot User OAuth Token (xoxb-…).
# 4. In the channel for alerts, type /invite @friction. Its id is at the foot of the channel's details.
# 5. Name the channel and yourself (your profile, Copy member ID) in the config:
#      slack:
#        channel: ${settings.slack.channel ?? "C012AB3CD"}
#        operators: ${JSON.stringify(settings.slack.operators.length ? settings.slack.operators : ["U012AB3CD"])}
#    A user group (S…) there needs the scope usergroups:read too.
# 6. Run \`friction doctor\`, then \`friction serve\`, and type /friction in Slack.
#
# For HTTP in place of Socket Mode, skip step 2, switch Socket Mode off and set SLACK_SIGNING_SECRET (Basic
# Information). Give this as the Request URL under both Slash Commands and Interactivity:
#   ${requestUrl}
#
# ${configNote}`;
}
