import type { ServerResponse } from "node:http";
import type { FakePlatform, SeenPost } from "../fake-platform.ts";
import { validate } from "./message.ts";
import { see } from "./seen.ts";

export const BOT_TOKEN = "xoxb-fake-bot-token";
export const APP_TOKEN = "xapp-fake-app-token";

/** The workspace, which a test may change at any time. */
export interface Workspace extends Pick<FakePlatform, "posts" | "onPost" | "fault" | "violations"> {
  /** The bot token's scopes. */
  scopes: string[];
  /** The members of each user group. */
  groups: Record<string, string[]>;
  /** Errors to answer with, by method: a code for `ok: false`, or an HTTP status. */
  errors: Record<string, string | number | undefined>;
  /** Sent with each 429. Slack gives whole seconds. */
  retryAfterSeconds: number;
  /** Posts that a channel takes at once, then one a second; and edits that the workspace takes in a minute. */
  limits: { postBurst: number; editsPerMinute: number };
  /** The method of each request that passed one of those limits. */
  throttled: string[];
  /** The method of each Web API request, in order. */
  calls: string[];
}

type Arguments = Record<string, string | undefined>;
type Result = { ok: boolean } & Record<string, unknown>;

const SCOPES: Record<string, string> = {
  "chat.postMessage": "chat:write",
  "chat.update": "chat:write",
  "usergroups.users.list": "usergroups:read",
  "users.info": "users:read",
};
const FAULTS = {
  "rate-limit": 429,
  "server-error": 503,
  "error-body": "internal_error",
  "no-access": "not_in_channel",
};

const refusal = (error: string, more = {}): Result => ({ ok: false, error, ...more });

export function createWebApi(
  workspace: Workspace,
  socketUrl: () => string,
  openView: (trigger: string, view: unknown) => string | undefined,
) {
  const byId = new Map<string, SeenPost>();
  const buckets = new Map<string, { tokens: number; at: number }>();
  let sequence = 0;

  function write(method: string, { blocks, ...rest }: Arguments): Result {
    const { ts, thread_ts } = rest;
    // Only a post may name a member, and it lands in their conversation with the app.
    const channel = method === "chat.postMessage" ? rest.channel?.replace(/^[UW]/, "D") : rest.channel;
    if (!channel || /^[UW]/.test(channel)) return refusal("channel_not_found");
    const checked = validate({ ...rest, blocks: blocks && JSON.parse(blocks) });
    if ("error" in checked) {
      workspace.violations.push(`${method}: ${checked.error}: ${checked.detail}`);
      return refusal(checked.error, { response_metadata: { messages: [`[ERROR] ${checked.detail}`] } });
    }
    const earlier = byId.get(ts ?? thread_ts ?? "");
    if (method === "chat.update") {
      if (earlier?.channel !== channel) return refusal("message_not_found");
      Object.assign(earlier, see(checked.message), { edits: earlier.edits + 1 });
      return { ok: true, channel, ts };
    }
    if (thread_ts && earlier?.channel !== channel) return refusal("thread_not_found");
    const id = `${Math.floor(Date.now() / 1000)}.${String(++sequence).padStart(6, "0")}`;
    const post = { ...see(checked.message), id, channel, replyTo: thread_ts, edits: 0 };
    byId.set(id, post);
    workspace.posts.push(post);
    workspace.onPost?.(post);
    return { ok: true, channel, ts: id };
  }

  function run(method: string, token: string | undefined, args: Arguments): Result {
    if (!token) return refusal("not_authed");
    if (token !== BOT_TOKEN && token !== APP_TOKEN) return refusal("invalid_auth");
    if ((token === APP_TOKEN) !== (method === "apps.connections.open")) return refusal("not_allowed_token_type");
    const needed = SCOPES[method];
    if (needed && !workspace.scopes.includes(needed)) {
      return refusal("missing_scope", { needed, provided: workspace.scopes.join(",") });
    }
    if (method === "apps.connections.open") return { ok: true, url: socketUrl() };
    if (method === "auth.test") {
      return { ok: true, team: "Fake", team_id: "T0FAKE", user: "friction", user_id: "U0BOT", bot_id: "B0BOT" };
    }
    if (method === "users.info") return { ok: true, user: { id: args.user, tz: "Asia/Tokyo", tz_offset: 32400 } };
    if (method === "usergroups.users.list") {
      const users = workspace.groups[args.usergroup ?? ""];
      return users ? { ok: true, users } : refusal("no_such_subteam");
    }
    if (method === "views.open") {
      const error = openView(args.trigger_id ?? "", JSON.parse(args.view ?? "null"));
      return error ? refusal(error) : { ok: true };
    }
    if (needed === "chat:write") return write(method, args);
    workspace.violations.push(`${method}: unknown_method`);
    return refusal("unknown_method");
  }

  /** Takes a token from the request's bucket, or else returns the seconds until there is one. */
  function secondsToWait(method: string, channel: string | undefined): number {
    const { postBurst, editsPerMinute } = workspace.limits;
    const isPost = method === "chat.postMessage";
    const [name, size, perSecond] = isPost
      ? [`post ${channel}`, postBurst, 1]
      : ["edit", editsPerMinute, editsPerMinute / 60];
    if (!Number.isFinite(size)) return 0;
    const now = performance.now() / 1000;
    const last = buckets.get(name) ?? { tokens: size, at: now };
    const tokens = Math.min(size, last.tokens + (now - last.at) * perSecond);
    if (tokens < 1) return Math.ceil((1 - tokens) / perSecond);
    buckets.set(name, { tokens: tokens - 1, at: now });
    return 0;
  }

  function handle(method: string, authorization: string | undefined, body: string, response: ServerResponse): void {
    workspace.calls.push(method);
    const args: Arguments = Object.fromEntries(new URLSearchParams(body));
    const fault = SCOPES[method] === "chat:write" ? workspace.fault?.(args.channel ?? "") : undefined;
    if (fault === "hang") return;
    if (fault === "drop") return void response.destroy();
    const asked = fault && fault !== "lose-answer" ? FAULTS[fault] : workspace.errors[method];
    const wait = !asked && SCOPES[method] === "chat:write" ? secondsToWait(method, args.channel) : 0;
    if (wait > 0) workspace.throttled.push(method);
    const forced = wait > 0 ? 429 : asked;
    if (forced === 429) response.setHeader("retry-after", wait || workspace.retryAfterSeconds);
    else if (typeof forced === "number") return void response.writeHead(forced).end("upstream error");

    const result = forced
      ? refusal(forced === 429 ? "ratelimited" : forced)
      : run(method, authorization?.replace(/^Bearer /, "") ?? args.token, args);
    if (fault === "lose-answer") return void response.destroy();
    const headers = { "content-type": "application/json", "x-oauth-scopes": workspace.scopes.join(",") };
    response.writeHead(forced === 429 ? 429 : 200, headers).end(JSON.stringify(result));
  }

  function deletePost(id: string): void {
    const post = byId.get(id);
    if (!post) throw new Error(`There is no post ${id} to delete`);
    byId.delete(id);
    const at = workspace.posts.indexOf(post);
    if (at >= 0) workspace.posts.splice(at, 1);
  }

  function restorePost(earlier: Pick<SeenPost, "id" | "channel" | "text">): void {
    const post = { buttons: [], pings: [], live: [], raw: {}, preview: "", edits: 0, ...earlier };
    byId.set(post.id, post);
    workspace.posts.push(post);
    sequence++;
  }

  return { handle, deletePost, restorePost };
}
