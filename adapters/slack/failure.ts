import { webApi } from "@slack/bolt";
import type { Failure } from "../../src/alerts/notifier.ts";
import { clip, oneLine } from "../../src/text/clip.ts";
import { mask } from "../../src/text/secrets.ts";
import { SECOND } from "../../src/text/time.ts";
import { whyUnanswered } from "../network.ts";
import { APP_TOKEN_FIX, BOT_TOKEN_FIX } from "./credentials.ts";

export type { Failure };

const TOKEN_ERRORS = new Set([
  "not_authed",
  "invalid_auth",
  "account_inactive",
  "token_revoked",
  "token_expired",
  "not_allowed_token_type",
  "user_removed_from_team",
]);

const INVITE = "type /invite @friction in that channel";
const ASK_ADMIN = "Ask a workspace admin to let the app post and reply in that channel, or choose another.";
const REPORT = "Slack refused the message itself, which is a fault in frictiond. Please report it.";

const FIXES = new Map(
  Object.entries({
    not_in_channel: `Add the app: ${INVITE}.`,
    channel_not_found: `Check the channel id in the config. If the channel is private, ${INVITE}.`,
    is_archived: "Unarchive the channel, or name another in the config.",
    no_such_subteam: "Check the user-group id in the config.",
    plan_upgrade_required: "User groups need a paid Slack plan; list user ids instead.",
    team_access_not_granted: "Ask an admin of the organisation to add the app to this workspace.",
    team_disabled: "The workspace is disabled. Ask its owner, or install the app in another.",
    restricted_action: ASK_ADMIN,
    restricted_action_read_only_channel: ASK_ADMIN,
    restricted_action_thread_only_channel: ASK_ADMIN,
    restricted_action_non_threadable_channel: ASK_ADMIN,
    ekm_access_denied: ASK_ADMIN,
    access_denied: ASK_ADMIN,
    no_permission: ASK_ADMIN,
    accesslimited: "The workspace takes API calls only from listed addresses. Ask an admin to allow this machine's.",
    message_limit_exceeded: "The workspace has passed its plan's limit on messages. Ask a workspace admin.",
    messages_tab_disabled: "Switch on the Messages tab under App Home in the app's settings, or name a channel.",
    is_inactive: "Unarchive the channel, or name another in the config.",
    invalid_arguments: REPORT,
    no_text: REPORT,
    invalid_blocks: REPORT,
    invalid_blocks_format: REPORT,
    msg_blocks_too_long: REPORT,
    msg_too_long: REPORT,
  }),
);

export const scopeFix = (scope: string): string =>
  `Add the bot scope ${scope} under OAuth & Permissions at https://api.slack.com/apps, then reinstall the app.`;

/** The `error` of an answer with `ok: false`. */
export const slackCode = (error: unknown): string | undefined =>
  error instanceof webApi.WebAPIPlatformError ? String(error.data.error) : undefined;

/** Reads what a call made with the bot or app token threw. An error that we don't know counts as passing. */
export function failureOf(error: unknown, token: "bot" | "app" = "bot"): Failure {
  if (error instanceof webApi.WebAPIRateLimitedError) {
    return { status: "retry", error: "rate limited", afterMs: error.retryAfter * SECOND };
  }
  if (error instanceof webApi.WebAPIHTTPError) return { status: "retry", error: `HTTP ${error.statusCode}` };
  if (!(error instanceof webApi.WebAPIPlatformError)) return { status: "retry", error: brief(whyUnanswered(error)) };

  // Where the body is not JSON, as from a proxy, the SDK gives all of it as the code.
  const code = brief(String(error.data.error));
  const { needed, response_metadata } = error.data as webApi.WebAPICallResult & { needed?: string };
  let fix = FIXES.get(code);
  if (code === "missing_scope") fix = token === "app" ? APP_TOKEN_FIX : scopeFix(needed ?? "chat:write");
  if (TOKEN_ERRORS.has(code)) fix = token === "app" ? APP_TOKEN_FIX : BOT_TOKEN_FIX;
  if (fix) return { status: "refused", error: code, fix };
  const seconds = response_metadata?.retryAfter;
  return { status: "retry", error: code, afterMs: seconds === undefined ? undefined : seconds * SECOND };
}

export const fixOf = (failure: Failure): string =>
  failure.status === "refused"
    ? failure.fix
    : "If this lasts, check that this machine can reach slack.com (or slack.api_url), and see https://slack-status.com.";

/** "invalid_auth. Set SLACK_BOT_TOKEN to …" */
export const explained = (failure: Failure): string => `${failure.error}. ${fixOf(failure)}`;

const brief = (text: string) => clip(oneLine(mask(text.slice(0, 1000))), 200);
