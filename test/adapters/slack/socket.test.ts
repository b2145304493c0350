import { execFile } from "node:child_process";
import { mkdtemp, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { build } from "rolldown";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { fakeSlack, gate, said, slackOnFake, startedSlack } from "./harness.ts";

const attempts = (fake) => fake.calls.filter((method) => method === "apps.connections.open").length;

test.each([
  ["a dropped socket", (fake) => fake.dropSockets()],
  ["a refresh", (fake) => [fake.disconnect("refresh_requested"), fake.dropRetired()]],
  ["a warning", (fake) => [fake.disconnect("warning"), fake.dropRetired()]],
])("commands work again after %s, on one socket", async (_, interrupt) => {
  const { fake } = await startedSlack();
  for (const round of ["1", "2", "3"]) {
    interrupt(fake);
    expect((await fake.command(round)).text).toBe(`ran ${round}`);
  }
  await expect.poll(fake.openSockets).toBe(1);
  expect(attempts(fake)).toBe(4);
  expect(fake.violations).toEqual([]);
});

test.each(["warning", "refresh_requested"])(
  "after a %s the old socket answers until there is a new one",
  async (reason) => {
    const { fake, logs } = await startedSlack();
    fake.errors["apps.connections.open"] = 503;
    fake.disconnect(reason);
    await expect.poll(() => attempts(fake)).toBeGreaterThanOrEqual(2);
    expect(fake.openSockets()).toBe(1);
    expect((await fake.command("meanwhile")).text).toBe("ran meanwhile");
    expect(fake.last.answers).toEqual(["ack"]);
    fake.errors = {};
    await expect.poll(() => logs.at(-1)).toBe("Slack: connected.");
    expect(fake.openSockets()).toBe(2);
    fake.dropRetired();
    expect((await fake.command("after")).text).toBe("ran after");
    expect([fake.openSockets(), fake.violations]).toEqual([1, []]);
    expect(logs.join()).not.toContain("closed");
  },
);

test("a warning and then a request to refresh open one new socket, and a stop closes both", async () => {
  const { fake, slack, logs } = await startedSlack();
  fake.disconnect("warning");
  fake.disconnect("refresh_requested");
  await expect.poll(fake.openSockets).toBe(2);
  expect((await fake.command('say "disconnect"')).text).toBe('ran say "disconnect"');
  await slack.stop();
  await expect.poll(fake.openSockets).toBe(0);
  expect([attempts(fake), logs]).toEqual([2, []]);
});

test("old sockets that Slack leaves open don't pile up", async () => {
  const { fake } = await startedSlack();
  for (let round = 1; round <= 12; round++) {
    fake.disconnect("warning");
    await expect.poll(() => [fake.greeted, fake.openSockets()], { interval: 5 }).toEqual([round + 1, 2]);
    expect((await fake.command("x")).text).toBe("ran x");
  }
  expect(fake.violations).toEqual([]);
});

test("a socket that stops answering pings is replaced", async () => {
  const { fake } = await startedSlack();
  fake.stallSockets();
  expect((await fake.command("x")).text).toBe("ran x");
  expect(attempts(fake)).toBe(2);
});

test("an app with no socket to spare is explained, and connects when there is one", async () => {
  const { fake, slack } = await slackOnFake();
  fake.otherSockets = 10;
  expect(await slack.start()).toMatch(/too_many_websockets.*Stop the other programs/);
  fake.otherSockets = 9;
  expect((await fake.command("x")).text).toBe("ran x");
});

test("switching Socket Mode off is explained", async () => {
  const { fake, logs } = await startedSlack();
  fake.disconnect("link_disabled");
  await expect.poll(() => logs.join()).toContain("Socket Mode was switched off");
});

test.each([
  ["invalid_auth", "SLACK_APP_TOKEN"],
  ["user_removed_from_team", "SLACK_APP_TOKEN"],
  ["team_disabled", "workspace is disabled"],
  [503, "can reach slack.com"],
  [429, "rate limited"],
])("%s while reconnecting is logged once and outlasted", async (error, advice) => {
  const { fake, logs } = await startedSlack();
  fake.errors["apps.connections.open"] = error;
  fake.dropSockets();
  await expect.poll(() => attempts(fake)).toBeGreaterThanOrEqual(3);
  fake.errors = {};
  expect((await fake.command("back")).text).toBe("ran back");
  expect(logs.filter((line) => line.includes(advice))).toHaveLength(1);
  expect(logs.at(-1)).toBe("Slack: connected.");
});

test("a socket that never greets is abandoned for another", async () => {
  const { fake, slack } = await slackOnFake({ timeLimit: 1000 });
  fake.greets = false;
  expect(await slack.start()).toContain("not connected yet: no answer in time");
  fake.greets = true;
  expect((await fake.command("x")).text).toBe("ran x");
  await expect.poll(fake.openSockets).toBe(1);
});

test("an answer whose socket has gone arrives by the response_url", async () => {
  const work = gate();
  const { fake, asked, logs } = await startedSlack({ answer: () => work.opened });
  const answer = fake.command("x");
  await expect.poll(() => asked).toHaveLength(1);
  fake.errors["apps.connections.open"] = 503;
  fake.dropSockets();
  await expect.poll(() => logs.join()).toContain("closed");
  work.open(said("still here"));
  expect((await answer).text).toBe("still here");
});

test("so does one whose socket has been replaced", async () => {
  const work = gate();
  const { fake, asked } = await startedSlack({ answer: (words) => (words === "slow" ? work.opened : said("quick")) });
  const answer = fake.command("slow");
  await expect.poll(() => asked, { interval: 5 }).toHaveLength(1);
  fake.dropSockets();
  await fake.command("on the new socket");
  work.open(said("still here"));
  expect((await answer).text).toBe("still here");
});

test.each([
  [{ SLACK_APP_TOKEN: "xapp-wrong-secret" }, "invalid_auth. Set SLACK_APP_TOKEN"],
  [{ SLACK_APP_TOKEN: "xoxb-fake-bot-token" }, "not_allowed_token_type. Set SLACK_APP_TOKEN"],
  [{ SLACK_APP_TOKEN: "" }, "Set SLACK_APP_TOKEN for Socket Mode"],
  [{ SLACK_BOT_TOKEN: "xoxb-wrong-secret" }, "invalid_auth. Set SLACK_BOT_TOKEN"],
  [{ SLACK_BOT_TOKEN: "xoxb-wrong\n-secret" }, "Set SLACK_BOT_TOKEN"],
  [{ SLACK_BOT_TOKEN: "" }, "Set SLACK_BOT_TOKEN"],
  [{ SLACK_BOT_TOKEN: "xoxb-fake-bot-token\n" }, "@friction in Fake"],
])("starting with %j says %s", async (change, advice) => {
  const { banner, logs } = await startedSlack({ env: (fake) => ({ ...fake.env, ...change }) });
  expect(banner).toContain(advice);
  expect(banner + logs.join()).not.toMatch(/wrong|-secret/);
});

test("stopping lets an answer under way go out", async () => {
  const work = gate();
  const { fake, slack, asked } = await startedSlack({ answer: () => work.opened });
  const answer = fake.press({ label: "b", value: "undo" });
  await expect.poll(() => asked).toHaveLength(1);
  const stopped = slack.stop();
  work.open(said("undone"));
  await stopped;
  expect((await answer).text).toBe("undone");
  await expect.poll(fake.openSockets).toBe(0);
});

describe("a process that stops the adapter", () => {
  let folder;
  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), "friction-slack-"));
    await symlink(resolve("node_modules"), join(folder, "node_modules"), "junction");
    const output = { file: join(folder, "slack.mjs") };
    await build({ input: "adapters/slack/platform.ts", platform: "node", external: /^[@a-z][\w/:-]*$/, output });
  });
  afterAll(() => rm(folder, { recursive: true }));

  // With an hour's time limit, anything left behind would outlast the test.
  const script = (steps) => `
    import { createSlack } from "./slack.mjs";
    const log = { info() {}, warn() {}, error() {} };
    const settings = () => ({ slack: { api_url: process.env.API_URL } });
    const slack = createSlack({ chat: {}, settings, env: process.env, log }, 3_600_000);
    const post = () => slack.notifier.post("C1", { message: { blocks: [] }, preview: "p" });
    ${steps}
    await slack.stop();`;

  test.each([
    ["connected", () => {}, "await slack.start(); await post();"],
    ["with a post hanging", (fake) => (fake.fault = () => "hang"), "await slack.start(); post();"],
    ["backing off", (fake) => (fake.errors["apps.connections.open"] = "invalid_auth"), "await slack.start();"],
    [
      "awaiting a greeting",
      (fake) => (fake.greets = false),
      "slack.start(); await post(); await post(); await post();",
    ],
    ["just started", () => {}, "slack.start();"],
    ["never started", () => {}, ""],
  ])("ends by itself and prints nothing: %s", async (_, arrange, steps) => {
    const fake = await fakeSlack();
    arrange(fake);
    const options = { cwd: folder, env: { ...fake.env, API_URL: fake.config.slack.api_url }, timeout: 30_000 };
    const output = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script(steps)], options);
    expect(output).toEqual({ stdout: "", stderr: "" });
  });
});
