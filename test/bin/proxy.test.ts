import { describe, expect, onTestFinished, test } from "vitest";
import { protoAgent } from "../adapters/fleet/members.ts";
import { ok } from "../fakes/discord/http.ts";
import { startFakeDiscord } from "../fakes/discord.ts";
import { startGitHub } from "../fakes/github.ts";
import { FAR, startProxy } from "../fakes/proxy.ts";
import { startFakeSlack } from "../fakes/slack.ts";
import { startFakeWebhook } from "../fakes/webhook.ts";
import { startHub } from "../src/hub/rig.ts";
import { line, makeHome } from "../support/home.ts";
import { lacks } from "../support/needs.ts";
import { friction, serve } from "../support/process.ts";

async function behindProxy() {
  const home = makeHome();
  const proxy = await startProxy(home.dir);
  Object.assign(home.env, proxy.env);
  return { home, proxy };
}

/** Slack and Discord, whose Web APIs are behind the proxy, with their sockets at the address that `socketAt` gives. */
async function chats({ home, proxy }, socketAt) {
  const [slack, discord] = await Promise.all([startFakeSlack(), startFakeDiscord()]);
  onTestFinished(() => Promise.all([slack.close(), discord.close()]));
  Object.assign(home.env, slack.env, discord.env);
  const config = { ...slack.config, ...discord.config };
  slack.socketUrl = socketAt(slack.socketUrl);
  const gateway = { url: socketAt(new URL(config.discord.api_url).origin), session_start_limit: { remaining: 900 } };
  discord.intercept = (request) => (request === "GET /gateway/bot" ? ok(gateway) : undefined);
  for (const section of Object.values(config)) section.api_url = proxy.behind(section.api_url);
  return { slack, discord, config };
}

describe.skipIf(lacks("openssl"))("with HTTPS_PROXY set", () => {
  test("commands, alerts, webhooks, GitHub and the fleet all go through it", async () => {
    const { home, proxy } = await behindProxy();
    const { slack, discord, config } = await chats({ home, proxy }, (url) => proxy.behind(url, "wss"));
    const [hook, github] = [await startFakeWebhook(), await startGitHub()];
    const member = (await protoAgent("far", [{ summary: "seen far away" }])).config;
    home.env.FRICTION_GITHUB_TOKEN = github.token;
    home.configure({
      ...config,
      friction: { issue_repo: github.repo },
      github: { api_url: proxy.behind(github.apiUrl) },
      fleet: { members: [{ ...member, url: proxy.behind(member.url) }] },
      alerts: {
        routes: [{ to: [{ webhook: proxy.behind(hook.url) }, { slack: slack.channel }, { discord: discord.channel }] }],
      },
    });
    const server = await serve(home);
    home.append(line("the deploy key expired", { severity: "major", ts: new Date().toISOString() }));
    await expect.poll(() => [slack.posts, discord.posts, hook.requests].map(({ length }) => length)).toEqual([1, 1, 1]);
    for (const chat of [slack, discord]) expect((await chat.command("fleet")).text).toContain("seen far away");
    expect(await server.stop()).toBe(0);

    const doctor = await friction(home, ["doctor"]);
    expect(doctor).toMatchObject({ code: 0, stdout: expect.stringContaining("GitHub takes issues in acme/agents") });
    expect(doctor.stdout).toMatch(/HTTPS_PROXY sends requests through http:\/\/127.0.0.1:\d+\n/);
  });

  test("a socket that it refuses is reported as such", async () => {
    const rig = await behindProxy();
    rig.home.configure((await chats(rig, () => `wss://${FAR}:2`)).config);
    const { stdout, stderr } = await serve(rig.home);
    expect(stdout + stderr).toMatch(/Slack: .*the proxy answered 403/);
    expect(stdout + stderr).toMatch(/Discord.*the proxy answered 403/);
  });

  test("push goes through it, and plain HTTP through HTTP_PROXY", async () => {
    const { home, proxy } = await behindProxy();
    const hub = await startHub();
    const { port } = new URL(hub.url);
    home.env.FRICTION_PUSH_TOKEN = await hub.pushToken("ci");
    for (const [scheme, env] of [
      ["https", {}],
      ["http", { http_proxy: proxy.url.replace("http://", "") }],
    ]) {
      home.append(line(`sent by ${scheme}`));
      const pushed = await friction(home, ["push"], { env: { ...env, FRICTION_URL: proxy.behind(hub.url, scheme) } });
      expect(pushed).toMatchObject({ code: 0 });
    }
    expect(await hub.exported()).toHaveLength(2);
    expect(proxy.asked).toEqual(expect.arrayContaining([`CONNECT ${port}`, `POST ${port}`]));
  });

  test.each([
    [{ NO_PROXY: `example.com, ${FAR}` }, "ECONNREFUSED"],
    [{ no_proxy: "*" }, "ECONNREFUSED"],
    [{ NO_PROXY: "example.com" }, "the proxy answered 403"],
  ])("%j decides whether it is asked", async (env, cause) => {
    const { home, proxy } = await behindProxy();
    home.configure({ alerts: { routes: [{ to: { webhook: `https://${FAR}:2` } }] } });
    expect((await friction(home, ["doctor", "--send-test"], { env })).stdout).toContain(cause);
    expect(proxy.asked).toEqual(cause === "ECONNREFUSED" ? [] : ["CONNECT 2"]);
  });

  test("this machine is reached directly", async () => {
    const [{ home, proxy }, hook] = [await behindProxy(), await startFakeWebhook()];
    home.configure({ alerts: { routes: [{ to: { webhook: hook.url } }] } });
    await friction(home, ["doctor", "--send-test"], { env: { HTTP_PROXY: proxy.url } });
    expect([hook.requests.length, proxy.asked]).toEqual([1, []]);
  });

  test.each([
    [(url) => url.replace("p%40ss", "hunter2"), "the proxy answered 407"],
    [(url) => url.replace("p%40ss", "12/hunter2"), "HTTPS_PROXY is not usable"],
  ])("a wrong or unescaped password is named, and never shown", async (spoil, cause) => {
    const { home, proxy } = await behindProxy();
    home.configure({ alerts: { routes: [{ to: { webhook: `https://${FAR}:2` } }] } });
    const { stdout, stderr } = await friction(home, ["doctor", "--send-test"], {
      env: { HTTPS_PROXY: spoil(proxy.url) },
    });
    expect(stdout).toContain(cause);
    expect(stdout + stderr).not.toContain("hunter2");
  });
});
