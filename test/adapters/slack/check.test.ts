import { expect, test } from "vitest";
import { parse } from "yaml";
import { checkSlack } from "../../../adapters/slack/check.ts";
import { slackSetup } from "../../../adapters/slack/setup.ts";
import { schema } from "../../../src/config/parse.ts";
import { fakeSlack } from "./harness.ts";

async function check(fake, { env = fake.env, slack = {}, alerts = {} } = {}) {
  const settings = schema.parse({ slack: { ...fake.config.slack, ...slack }, alerts });
  return checkSlack(settings, env, ["C1", "C2"]);
}

test.each(["env", "httpEnv"])("a sound set-up (%s) passes without a post or a socket", async (mode) => {
  const fake = await fakeSlack();
  fake.groups.S1 = ["U1"];
  const findings = await check(fake, { env: fake[mode], slack: { viewers: "S1" } });
  expect(findings.map(({ ok }) => ok)).toEqual(Array(6).fill(true));
  expect([fake.posts, fake.violations, fake.openSockets()]).toEqual([[], [], 0]);
});

test.each([
  ["a bad bot token", (fake) => ({ env: { ...fake.env, SLACK_BOT_TOKEN: "xoxb-no" } }), "Set SLACK_BOT_TOKEN"],
  ["no bot token", (fake) => ({ env: { ...fake.env, SLACK_BOT_TOKEN: "" } }), "Set SLACK_BOT_TOKEN"],
  ["a bad app token", (fake) => ({ env: { ...fake.env, SLACK_APP_TOKEN: "xapp-no" } }), "connections:write"],
  ["no way in", (fake) => ({ env: { ...fake.env, SLACK_APP_TOKEN: "" } }), "SLACK_SIGNING_SECRET"],
  ["a missing scope", (fake) => void fake.scopes.splice(1), "scope chat:write"],
  ["a closed channel", (fake) => void Object.assign(fake, { fault: (id) => id === "C2" && "no-access" }), "/invite"],
  ["an outage", (fake) => void Object.assign(fake.errors, { "auth.test": 503 }), "can reach slack.com"],
  ["an unknown group", () => ({ slack: { viewers: "S9" } }), "user-group id"],
  ["a bad mention", () => ({ alerts: { routes: { to: { slack: "C1", mention: "oncall" } } } }), "here or channel"],
])("%s is the one failure, with its fix", async (_, arrange, fix) => {
  const fake = await fakeSlack();
  const failures = (await check(fake, arrange(fake))).filter(({ ok }) => !ok);
  expect(failures).toMatchObject([{ fix: expect.stringContaining(fix) }]);
});

test("all that setup prints is a manifest, with the scopes that the config needs and the one for time zones", () => {
  const manifest = (config) => parse(slackSetup(schema.parse(config), {}, ""));
  expect(manifest({})).toMatchObject({
    features: { slash_commands: [{ command: "/friction", should_escape: true }] },
    oauth_config: { scopes: { bot: ["commands", "chat:write", "users:read"] } },
    settings: { socket_mode_enabled: true, interactivity: { is_enabled: true } },
  });
  expect(manifest({ slack: { viewers: "S1" } }).oauth_config.scopes.bot).toContain("usergroups:read");
  expect(slackSetup(schema.parse({ http: { public_url: "https://f.example/" } }))).toContain(
    "https://f.example/slack/events",
  );
});
