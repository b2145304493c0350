import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { webhookIntegration } from "../../../adapters/webhook/notifier.ts";
import { reply } from "../../../src/reply.ts";
import { startFakeWebhook } from "../../fakes/webhook.ts";

const NOW = Date.parse("2026-03-01T10:00:00Z");
const KEY = Buffer.alloc(32, 0xfb);
const post = { message: reply("done", [], { type: "test", data: "naïve 🚨" }), preview: "", key: "abc" };
const integration = (secret = `whsec_${KEY.toString("base64")}`, more = {}) =>
  webhookIntegration({ secretEnv: "HOOK", env: { HOOK: secret }, clock: () => NOW, ...more });

test("signs the id, the time and the body, and sends a login as a header", async () => {
  const hook = await startFakeWebhook();
  const delivery = await integration().post(hook.url.replace("//", "//me:p%40ss@"), post);
  expect(delivery).toEqual({ status: "delivered", postId: "abc" });
  const [{ headers, body }] = hook.requests;
  expect(headers).toMatchObject({
    "webhook-id": "msg_abc",
    "webhook-timestamp": "1772359200",
    "webhook-signature": `v1,${createHmac("sha256", KEY).update(`msg_abc.1772359200.${body}`).digest("base64")}`,
    authorization: `Basic ${btoa("me:p@ss")}`,
  });
});

test.each([
  [[307, { location: "/elsewhere" }], { status: "refused", fix: expect.stringContaining("Redirects") }],
  [[401], { status: "refused", fix: expect.stringContaining("secret") }],
  [[410], { status: "refused", error: "HTTP 410", fix: expect.stringContaining("no more requests"), isFinal: true }],
  [[500], { status: "retry", afterMs: undefined }],
  [[429, { "retry-after": "7" }], { status: "retry", afterMs: 7000 }],
  [[503, { "retry-after": new Date(NOW + 60_000).toUTCString() }], { status: "retry", afterMs: 60_000 }],
])("reads the answer %j", async (answer, expected) => {
  const hook = await startFakeWebhook();
  hook.answer = () => answer;
  expect(await integration().post(hook.url, post)).toMatchObject(expected);
  expect(hook.requests).toHaveLength(1);
});

test("gives up on a receiver that hangs", async () => {
  const hook = await startFakeWebhook();
  hook.answer = () => "hang";
  const delivery = await integration(undefined, { timeLimit: 50 }).post(hook.url, post);
  expect(delivery).toEqual({ status: "retry", error: "no answer in time" });
});

test.each([
  ["", "HOOK is not set"],
  ["not base64!", "HOOK is not a base64 secret"],
])("sends nothing with the secret %j", (secret, error) => {
  expect(integration(secret)).toMatchObject({ status: "refused", error });
});
