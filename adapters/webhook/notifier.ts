import { createHmac } from "node:crypto";
import { unescape as percentDecoded } from "node:querystring";
import type { Response } from "undici";
import type { Delivery, Integration, Post, Refusal } from "../../src/alerts/notifier.ts";
import { serialise } from "../../src/ledger/compose.ts";
import { type Clock, SECOND } from "../../src/text/time.ts";

const TIME_LIMIT = 15 * SECOND;
const SECRET = /^(?:whsec_)?((?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)$/;

export interface WebhookOptions {
  /** The variable that holds the signing secret. Without one, requests go unsigned. */
  secretEnv: string | undefined;
  env: NodeJS.ProcessEnv;
  clock: Clock;
  timeLimit?: number;
}

/** Sends a post's data as a Standard Webhooks request. The channel is the address, and an edit is one more request. */
export function webhookIntegration({ secretEnv, env, clock, timeLimit = TIME_LIMIT }: WebhookOptions): Integration {
  const given = secretEnv && env[secretEnv]?.trim();
  const secret = SECRET.exec(given ?? "")?.[1];
  if (secretEnv && !secret) {
    return refused(
      `${secretEnv} ${given ? "is not a base64 secret" : "is not set"}`,
      `Set ${secretEnv} to the receiver's whsec_ secret, or make one with: echo whsec_$(openssl rand -base64 32). Then restart.`,
    );
  }

  async function send(address: string, { key, message }: Post, postId: string): Promise<Delivery> {
    const body = serialise(message.data as object);
    const [id, timestamp] = [`msg_${key}`, String(Math.floor(clock() / SECOND))];
    const headers: Record<string, string> = {
      "content-type": "application/json",
      "user-agent": "frictiond",
      "webhook-id": id,
      "webhook-timestamp": timestamp,
    };
    if (secret) {
      const signature = createHmac("sha256", Buffer.from(secret, "base64")).update(`${id}.${timestamp}.${body}`);
      headers["webhook-signature"] = `v1,${signature.digest("base64")}`;
    }
    const url = new URL(address);
    if (url.username || url.password) {
      const login = Buffer.from(percentDecoded(`${url.username}:${url.password}`));
      headers.authorization = `Basic ${login.toString("base64")}`;
      url.username = url.password = "";
    }
    const { fetchFor, whyUnanswered } = await import("../network.ts");
    try {
      const signal = AbortSignal.timeout(timeLimit);
      const response = await fetchFor(env)(url, { method: "POST", headers, body, redirect: "manual", signal });
      response.body?.cancel().catch(() => {});
      return response.ok ? { status: "delivered", postId } : failureOf(response, clock());
    } catch (error) {
      return { status: "retry", error: whyUnanswered(error) };
    }
  }

  return {
    post: (address, post) => send(address, post, post.key),
    edit: (address, id, post) => send(address, post, id),
  };
}

const refused = (error: string, fix: string): Refusal => ({ status: "refused", error, fix });

function failureOf({ status, headers }: Response, now: number): Delivery {
  const error = `HTTP ${status}`;
  if (status < 400) return refused(error, "Redirects are not followed. Put the final address in alerts.routes.");
  if (status === 401 || status === 403) {
    return refused(error, "Check that the receiver has the same secret as the route's secret_env.");
  }
  if (status === 410) {
    const fix =
      "The receiver wants no more requests, so its alerts wait. Take it out of alerts.routes, or restart to try again.";
    return { ...refused(error, fix), isFinal: true };
  }
  if (status < 500 && ![408, 425, 429].includes(status)) {
    return refused(error, "Check the webhook's address in alerts.routes, and the receiver's log.");
  }
  const after = headers.get("retry-after") ?? "";
  const afterMs = /^\d+(\.\d+)?$/.test(after) ? Number(after) * SECOND : Date.parse(after) - now;
  return { status: "retry", error, afterMs: afterMs >= 0 ? afterMs : undefined };
}
