import type { webApi } from "@slack/bolt";
import type { Settings } from "../../src/config/schema.ts";
import { plural } from "../../src/text/words.ts";
import { type Finding, failed, passed } from "../platform.ts";
import { BOT_TOKEN_FIX, type Credentials, NO_TRANSPORT_FIX, readCredentials } from "./credentials.ts";
import { type Failure, failureOf, fixOf, scopeFix, slackCode } from "./failure.ts";
import { boltLogger } from "./logger.ts";
import { isMemberId, MENTION_FIX, mentionMarkup } from "./markup.ts";
import { EVENTS_PATH, namedGroups, neededScopes } from "./setup.ts";
import { createWeb, type Web } from "./web.ts";

/** A time before Slack existed, so no message has it. */
const NO_SUCH_POST = "1000000000.000001";
const SILENT = { info() {}, warn() {}, error() {} };

const good = (text: string): Finding => passed(`Slack: ${text}`);
const bad = (text: string, fix: string): Finding => failed(`Slack: ${text}`, fix);
const findingOf = (what: string, failure: Failure) => bad(`${what}: ${failure.error}`, fixOf(failure));

/** Checks the tokens, the scopes, and each channel, user group and mention. */
export async function checkSlack(settings: Settings, env: NodeJS.ProcessEnv, channels: string[]): Promise<Finding[]> {
  const credentials = readCredentials(env);
  const web = createWeb(env, () => settings.slack.api_url, boltLogger(SILENT));
  try {
    const [transport, bot] = await Promise.all([
      checkTransport(web, credentials),
      checkBot(web, credentials, settings, channels),
    ]);
    return [transport, ...bot, ...checkMentions(settings)];
  } finally {
    await web.close();
  }
}

async function checkTransport(web: Web, { appToken, signingSecret }: Credentials): Promise<Finding> {
  if (!appToken && signingSecret) {
    return good(`commands come to POST ${EVENTS_PATH} (only a request from Slack can prove SLACK_SIGNING_SECRET)`);
  }
  if (!appToken) return bad("commands have no way in", NO_TRANSPORT_FIX);
  return web
    .client(appToken)
    .apps.connections.open({})
    .then(
      () => good("SLACK_APP_TOKEN works for Socket Mode"),
      (error) => findingOf("SLACK_APP_TOKEN did not work", failureOf(error, "app")),
    );
}

async function checkBot(web: Web, { botToken }: Credentials, settings: Settings, channels: string[]) {
  if (!botToken) return [bad("SLACK_BOT_TOKEN is not set", BOT_TOKEN_FIX)];
  const client = web.client(botToken);
  let identity: webApi.AuthTestResponse;
  try {
    identity = await client.auth.test();
  } catch (error) {
    return [findingOf("SLACK_BOT_TOKEN did not work", failureOf(error))];
  }
  if (!identity.bot_id) return [bad("SLACK_BOT_TOKEN is not a bot's token", BOT_TOKEN_FIX)];

  const granted = identity.response_metadata?.scopes;
  const missing = neededScopes(settings).filter((scope) => granted && !granted.includes(scope));
  const reachable = await Promise.all([
    ...(missing.includes("chat:write") ? [] : [...new Set(channels)]).map((id) => checkChannel(client, id)),
    ...(missing.includes("usergroups:read") ? [] : namedGroups(settings)).map((id) => checkGroup(client, id)),
  ]);
  return [
    good(`SLACK_BOT_TOKEN is @${identity.user} in ${identity.team}`),
    ...missing.map((scope) => bad(`the app lacks the scope ${scope}`, scopeFix(scope))),
    ...(granted && !missing.length ? [good(`the app has ${neededScopes(settings).join(", ")}`)] : []),
    ...reachable,
  ];
}

/** Reading a channel would need more scopes, so this edits a post that does not exist. Slack checks the channel first. */
async function checkChannel(client: webApi.WebClient, channel: string): Promise<Finding> {
  if (isMemberId(channel)) return good(`${channel} is a member (only --send-test can prove that a message gets there)`);
  try {
    await client.chat.update({ channel, ts: NO_SUCH_POST, text: "check" });
  } catch (error) {
    if (slackCode(error) !== "message_not_found") return findingOf(`can't reach channel ${channel}`, failureOf(error));
  }
  return good(`the app can see channel ${channel} (--send-test proves that it may post there)`);
}

const checkGroup = (client: webApi.WebClient, usergroup: string): Promise<Finding> =>
  client.usergroups.users.list({ usergroup }).then(
    ({ users = [] }) => good(`user group ${usergroup} has ${plural(users.length, "member")}`),
    (error) => findingOf(`can't read user group ${usergroup}`, failureOf(error)),
  );

function checkMentions({ alerts }: Settings): Finding[] {
  const mentions = alerts.routes.flatMap(({ to }) => to.flatMap((one) => (one.slack && one.mention) || []));
  return [...new Set(mentions)]
    .filter((mention) => !mentionMarkup(mention))
    .map((mention) => bad(`a route's mention "${mention}" pings nobody`, MENTION_FIX));
}
