import { chmodSync, mkdirSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { startFakeDiscord } from "../fakes/discord.ts";
import { startGitHub } from "../fakes/github.ts";
import { startFakeSlack } from "../fakes/slack.ts";
import { startFakeWebhook } from "../fakes/webhook.ts";
import { line, makeHome, put } from "../support/home.ts";
import { asOrdinaryUser } from "../support/ordinary-user.ts";
import { friction } from "../support/process.ts";

test("a fresh home is well", async () => {
  const result = await friction(makeHome(), ["doctor"]);
  expect(result).toMatchObject({ code: 0, stderr: "", stdout: expect.stringContaining("All is well.") });
});

test("a bad config is a finding, also as JSON", async () => {
  const home = makeHome();
  home.configure("slak: {}");
  const { code, stdout } = await friction(home, ["doctor", "--json"]);
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ ok: false, findings: [{ text: expect.stringContaining("slak") }] });
});

test("names the settings that a server would start with and could not use", async () => {
  const home = makeHome();
  home.configure({
    digest: { cron: "weekly" },
    lessons: { dirs: [home.dir, home.path("gone")] },
    fleet: { members: [{ name: "builder", url: "http://127.0.0.1:1", token_env: "BUILDER_TOKEN" }] },
  });
  const { findings } = JSON.parse((await friction(home, ["doctor", "--json"])).stdout);
  expect(findings.filter(({ ok }) => !ok).map(({ text }) => text)).toEqual([
    expect.stringContaining('"weekly" is not a schedule'),
    `${home.path("gone")} does not exist`,
    "BUILDER_TOKEN is not set",
  ]);
});

test("names each fault of the ledgers, the state and the routes, with a fix", async () => {
  const [home, hook] = [makeHome(), await startFakeWebhook()];
  home.append(line("fine"), "oops\n");
  mkdirSync(home.path("folder.jsonl"));
  put(`${home.paths.state}/alerts.jsonl`, "{\n");
  home.configure({
    ledgers: ["folder.jsonl", "typo/a.jsonl", "none/*.jsonl", ".local/share/friction/*.jsonl"].map((one) =>
      home.path(one),
    ),
    alerts: { routes: [{ to: [{ webhook: `${hook.url}/hush`, secret_env: "HOOK" }, { discord: "12" }] }] },
  });
  const { code, stdout } = await friction(home, ["doctor"]);
  const faults = [
    `${home.ledger}:2: it is not valid JSON`,
    "folder.jsonl: it is not a file",
    "a.jsonl is missing",
    "No ledger matches",
    "1 damaged alert record",
    "DISCORD_TOKEN is not set",
    "Nobody is named in discord.operators",
    "HOOK is not set",
  ];
  for (const fault of faults) expect(stdout).toContain(fault);
  expect([code, stdout.match(/Fix: /g).length]).toEqual([1, faults.length]);
  expect(stdout).not.toContain("hush");
});

test("names a ledger that can't be written", async () => {
  const home = makeHome();
  home.append(line("fine"));
  chmodSync(home.ledger, 0o444);
  expect((await asOrdinaryUser(home, "doctor")).output).toContain(
    `FAIL  Can't write ${home.ledger}: permission denied`,
  );
});

test("posts nothing unless asked, and then to every destination", async () => {
  const [slack, discord, hook] = await Promise.all([startFakeSlack(), startFakeDiscord(), startFakeWebhook()]);
  onTestFinished(() => Promise.all([slack.close(), discord.close()]));
  const home = makeHome({ ...slack.env, ...discord.env });
  home.configure({ ...slack.config, ...discord.config, alerts: { routes: [{ to: { webhook: hook.url } }] } });
  const sent = () => [slack.posts, discord.posts, hook.requests].map(({ length }) => length);
  expect([(await friction(home, ["doctor"])).code, sent()]).toEqual([0, [0, 0, 0]]);
  expect([(await friction(home, ["doctor", "--send-test"])).code, sent()]).toEqual([0, [1, 1, 1]]);
  slack.fault = () => "no-access";
  const { code, stdout } = await friction(home, ["doctor", "--send-test"]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/did not take a test alert: not_in_channel\n +Fix: Add the app/);
});

test("checks GitHub's token and each repository, and files nothing", async () => {
  const github = await startGitHub();
  const home = makeHome({ FRICTION_GITHUB_TOKEN: github.token });
  const config = { github: { api_url: github.apiUrl }, friction: { issue_repo: github.repo } };
  const doctor = async (env = {}) => (await friction(home, ["doctor"], { env })).stdout;
  home.configure({ ...config, agents: { builder: { issue_repo: "acme/typo" } } });
  expect(await doctor()).toMatch(
    /ok +GitHub takes issues in acme\/agents\nFAIL +acme\/typo: .*404.*\n +Fix: Check that/,
  );
  home.configure(config);
  expect(await doctor({ FRICTION_GITHUB_TOKEN: "expired" })).toMatch(/401.*\n +Fix: Set FRICTION_GITHUB_TOKEN/);
  github.hasIssues = false;
  expect(await doctor()).toMatch(/Fix: .*issues turned off/);
  github.mayWrite = false;
  expect(await doctor()).toMatch(/Fix: Give the token write access/);
  expect(github.issues).toEqual([]);
});
