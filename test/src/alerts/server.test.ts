import { readdirSync, readFileSync, utimesSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { startFakeDiscord } from "../../fakes/discord.ts";
import { startGitHub } from "../../fakes/github.ts";
import { startFakeSlack } from "../../fakes/slack.ts";
import { startFakeWebhook } from "../../fakes/webhook.ts";
import { makeHome, put, replace } from "../../support/home.ts";
import { friction, serve } from "../../support/process.ts";
import { major } from "./rig.ts";

/** A home whose server talks to both fakes. */
async function setUp(config = {}, lines = []) {
  const [slack, discord] = await Promise.all([startFakeSlack(), startFakeDiscord()]);
  const fakes = [slack, discord];
  onTestFinished(() => Promise.all(fakes.map((fake) => fake.close())));
  const home = makeHome({ ...slack.env, ...discord.env });
  home.configure({ ...slack.config, ...discord.config, ...config });
  home.append(...lines);
  const each = (check) => Promise.all(fakes.map(check));
  const posted = (count) => each((fake) => expect.poll(() => fake.posts.length).toBe(count));
  const drained = () =>
    each((fake) =>
      expect
        .poll(async () => (await fake.command("status")).text.match(/\b0 waiting/g)?.length, {
          timeout: 50_000,
          interval: 100,
        })
        .toBe(2),
    );
  return { home, slack, discord, fakes, each, posted, drained };
}

const stormCount = ({ text }) => Number(/([\d,]+) more major signal/.exec(text)?.[1].replace(",", "") ?? 0);
const announced = (posts) => posts.reduce((sum, post) => sum + (stormCount(post) || 1), 0);
const button = (post, label) => post.buttons.find((one) => one.label === label);

test("an alert's buttons work on both platforms, and a call for a human pings", async () => {
  const { home, slack, discord, each, posted } = await setUp();
  const to = [
    { slack: slack.channel, mention: "S0ONCALL" },
    { discord: discord.channel, mention: discord.role },
  ];
  home.configure({ ...slack.config, ...discord.config, alerts: { routes: [{ match: { owner: "operator" }, to }] } });
  await serve(home);
  home.append(major("need <!channel> @everyone", { resolution_owner: "operator", detail: "the details" }));
  await posted(1);
  expect([slack.posts[0].pings, discord.posts[0].pings]).toEqual([["S0ONCALL"], [discord.role]]);
  await each(async (fake) => {
    expect(fake.posts[0].text).toContain("need <!channel> @everyone");
    expect((await fake.press(button(fake.posts[0], "Details"))).text).toContain("the details");
  });
  expect((await discord.press(button(discord.posts[0], "Mute 24h"))).text).toContain("Muted");
  await slack.press(button(slack.posts[0], "Resolve"));
  await each((fake) => expect.poll(() => fake.posts[0].text).toMatch(/Resolved by .*U0OPERATOR/));
  await discord.press(button(discord.posts[0], "Reopen"));
  await each((fake) => expect.poll(() => fake.posts[0].text).toMatch(/Reopened by operator \(discord:/));
  expect([...slack.violations, ...discord.violations]).toEqual([]);
});

test("I'm on it shows on the alert on both platforms, until it is undone", async () => {
  const { home, slack, discord, each, posted } = await setUp({ http: { public_url: "https://friction.example" } });
  await serve(home);
  home.append(major("disk full"));
  await posted(1);
  await discord.press(button(discord.posts[0], "I'm on it"));
  await each(async (fake) => {
    await expect.poll(() => fake.posts[0].text).toContain("operator is on it");
    expect(button(fake.posts[0], "I'm on it")).toBeUndefined();
  });
  expect((await discord.command("list assignee:me")).text).toContain("disk full");
  await discord.command("undo");
  await each((fake) => expect.poll(() => button(fake.posts[0], "I'm on it")).toBeDefined());
  expect([slack.posts.length, discord.posts.length, ...slack.violations, ...discord.violations]).toEqual([1, 1]);
});

test("a summary's override of text direction reaches no screen", async () => {
  const { home, each, posted } = await setUp({ alerts: { detail: true } });
  await serve(home);
  home.append(major("open \u202egpj.exe", { detail: "a \u2067b", agent: "c\u202ed", resolution_owner: "operator" }));
  await posted(1);
  const [{ id }] = JSON.parse((await friction(home, ["list", "--json"])).stdout).items;
  const shown = [];
  await each(async (fake) => {
    shown.push(JSON.stringify(fake.posts[0]));
    for (const typed of ["", `show ${id}`, "queue", "themes", `file ${id} copy`]) {
      shown.push(JSON.stringify(await fake.command(typed)));
    }
  });
  for (const args of [["show", id], ["list", "--json"], ["export"], ["export", "--format", "csv"]]) {
    shown.push((await friction(home, args)).stdout);
  }
  for (const text of shown) expect(text).toMatch(/^[^\u202e\u2067]*gpj\.exe[^\u202e\u2067]*$/);
});

test("File issue on an alert leads to one issue, from either platform", async () => {
  const github = await startGitHub();
  const { home, slack, discord, each, posted } = await setUp({
    friction: { issue_repo: github.repo },
    github: { api_url: github.apiUrl },
  });
  home.env.FRICTION_GITHUB_TOKEN = github.token;
  await serve(home);
  home.append(major("disk full"));
  await posted(1);
  const drafts = await each((fake) => fake.press(button(fake.posts[0], "File issue")));
  expect(github.issues).toEqual([]);
  for (const [index, fake] of [slack, discord].entries()) {
    const create = drafts[index].buttons.find(({ label }) => /^Confirm/.test(label));
    expect((await fake.press(create)).text).toContain("/issues/1");
  }
  expect(github.issues).toMatchObject([{ title: expect.stringContaining("disk full") }]);
  expect([...slack.violations, ...discord.violations]).toEqual([]);
});

test("Slack's one post a second delays a burst and loses none, and its ration of edits delays no post", async () => {
  const { home, slack, posted } = await setUp();
  slack.limits = { postBurst: 2, editsPerMinute: 1 };
  await serve(home);
  home.append(...Array.from({ length: 9 }, (_, index) => major(`burst ${index}`)));
  await posted(6);
  expect([announced(slack.posts), slack.throttled[0]]).toEqual([9, "chat.postMessage"]);
  await friction(home, ["resolve", "burst", "--yes"]);
  await expect.poll(() => slack.throttled).toContain("chat.update");
  home.append(major("need a key", { resolution_owner: "operator" }));
  await posted(7);
  expect(slack.posts.map(({ edits }) => edits)).toEqual([1, 0, 0, 0, 0, 0, 0]);
  expect(slack.violations).toEqual([]);
});

describe("inputs that broke other alerters", () => {
  test("eleven majors at once, with summaries of 151 characters, and a public_url with no dot", async () => {
    const { home, fakes, posted } = await setUp({ http: { public_url: "http://friction:8000" } });
    await serve(home);
    home.append(...Array.from({ length: 11 }, (_, index) => major(`${index} `.padEnd(151, "<&>"))));
    await posted(6);
    for (const { posts, violations } of fakes) {
      expect(announced(posts)).toBe(11);
      expect(posts[0].text).toContain("0 ".padEnd(151, "<&>"));
      expect(JSON.stringify(posts[0].raw)).toContain("friction:8000");
      expect(violations).toEqual([]);
    }
  });

  test("a 429 is waited out, a 200 with an error is a failure, and a major during a send is alerted", async () => {
    const { home, slack, discord, posted } = await setUp();
    const times = [slack, discord].map((fake) => {
      const tried = [];
      fake.fault = () => {
        if (tried.push(performance.now()) === 1 && fake === slack) home.append(major("during"));
        return ["rate-limit", "error-body"][tried.length - 1];
      };
      return tried;
    });
    await serve(home);
    home.append(major("first"));
    await posted(2);
    expect(times.map(({ length }) => length)).toEqual([4, 4]);
    expect(times[0][1] - times[0][0]).toBeGreaterThan(995);
    expect(times[1][1] - times[1][0]).toBeGreaterThan(370);
    expect(slack.posts[1].text).toContain("during");
  });

  test("a rewrite posts nothing, and an entry dated before its signal's resolve is no regression", async () => {
    const resolved = major("late", { ts: "2026-03-01T09:00:00Z", resolved_at: "2026-03-01T10:00:01Z" });
    const { home, fakes, posted, drained } = await setUp({}, [major("history"), resolved]);
    await serve(home);
    home.append(major("late", { ts: "2026-03-01T10:00:00Z" }));
    await posted(1);
    for (const rewrite of [replace, put]) {
      rewrite(home.ledger, readFileSync(home.ledger));
      await drained();
    }
    home.append(major("last"));
    await posted(2);
    for (const { posts } of fakes) {
      expect(posts[0]).toMatchObject({ edits: 0, text: expect.stringMatching(/Major friction[^×]*$/) });
      expect(posts[1].text).toContain("last");
    }
  });
});

test("5,000 majors in one burst take a handful of messages, and /friction answers throughout", async () => {
  const { home, fakes, each } = await setUp();
  await serve(home);
  await each((fake) => fake.connected());
  home.append(Array.from({ length: 5000 }, (_, index) => major(`burst ${index}`)).join(""));
  await each(async (fake) => {
    while (announced(fake.posts) < 5000) expect((await fake.command("")).text).toMatch(/open/);
  });
  for (const { posts, violations } of fakes) {
    expect([posts.length, announced(posts), violations]).toEqual([6, 5000, []]);
  }
});

test("1,000 majors over 200 signals survive faults, trims, replacements and kill -9", {
  timeout: 120_000,
}, async () => {
  const { home, slack, discord, fakes } = await setUp();
  const dice = (seed, sides) => fc.sample(fc.noBias(fc.nat(sides - 1)), { seed, numRuns: 5000 });
  // A channel for every four signals, so that each is posted alone and can be counted by name. The rest form storms.
  const routes = Array.from({ length: 30 }, (_, index) => ({
    match: { agent: `agent-${index}` },
    to: [{ slack: `C0ROUTE${index}` }, { discord: `${9000 + index}` }],
  }));
  home.configure({ ...slack.config, ...discord.config, alerts: { routes } });
  slack.retryAfterSeconds = 0;
  const FAULTS = ["rate-limit", "server-error", "error-body", "drop", "lose-answer", "hang"];
  let kinds = FAULTS.length;
  const met = new Set();
  /** Slack posts whose answer was lost, and those that were each channel's latest at a kill. */
  const mayRepeat = [];
  for (const [index, fake] of fakes.entries()) {
    const rolls = dice(index + 1, 24);
    let fault;
    fake.fault = () => {
      fault = FAULTS.slice(0, kinds)[rolls.pop()];
      met.add(fault);
      return fault;
    };
    if (fake === slack) fake.onPost = (post) => fault === "lose-answer" && mayRepeat.push(post);
  }

  const order = dice(7, 200);
  const entry = (number) => {
    const signal = number % 5 === 0 ? number / 5 : order[number] % (Math.floor(number / 5) + 1);
    return major(`signal-${signal}-end`, { agent: `agent-${Math.floor(((signal * 7) % 200) / 4)}` });
  };
  let server = await serve(home);
  for (let round = 0; round < 20; round++) {
    const isKilled = round % 5 === 4;
    const requests = slack.calls.length;
    const lines = Array.from({ length: 50 }, (_, index) => entry(round * 50 + index));
    home.append(...lines.slice(0, 25));
    await expect.poll(() => slack.calls.length, { interval: 1 }).toBeGreaterThan(requests);
    if (isKilled) {
      await server.stop("SIGKILL");
      // Once this is answered, the fake has also read all that the server had sent.
      await fetch(`${slack.config.slack.api_url}auth.test`);
      mayRepeat.push(...new Map(slack.posts.map((post) => [post.channel, post])).values());
    }
    home.append(...lines.slice(25));
    const kept = readFileSync(home.ledger, "utf8")
      .split(/(?<=\n)/)
      .slice(-300)
      .join("");
    if (round % 3 > 0) (round % 3 === 1 ? put : replace)(home.ledger, kept);
    if (round === 7) for (const fake of fakes) fake.dropSockets();
    if (round === 19) kinds = FAULTS.indexOf("hang");
    if (isKilled) server = await serve(home);
  }

  const names = (posts) =>
    posts.filter((post) => !post.replyTo && !stormCount(post)).map(({ text }) => /signal-\d+-end/.exec(text)[0]);
  const total = (posts) => new Set(names(posts)).size + posts.reduce((sum, post) => sum + stormCount(post), 0);
  for (const fake of fakes)
    await expect.poll(() => total(fake.posts), { timeout: 60_000, interval: 100 }).toBeGreaterThanOrEqual(200);
  expect([...met].filter(Boolean).sort()).toEqual(FAULTS.toSorted());
  expect(total(discord.posts)).toBe(200);
  expect(names(discord.posts)).toEqual([...new Set(names(discord.posts))]);
  const sure = slack.posts.filter((post) => !mayRepeat.includes(post));
  expect(names(sure)).toEqual([...new Set(names(sure))]);
  expect(total(sure)).toBeLessThanOrEqual(200);
  expect([...slack.violations, ...discord.violations]).toEqual([]);
});

test("with no platform, alerts print on the terminal, and a second server is refused", async () => {
  const home = makeHome();
  home.append(major("history"));
  const server = await serve(home);
  const second = await friction(home, ["serve"]);
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining("Another friction server is using") });
  home.append(major("disk \x1b[2Jfull"));
  await expect
    .poll(() => server.stdout)
    .toMatch(/is ready\n🚨 Major friction\n {2}\w{8} {2}major {2}disk full {2}\(local\)\n\n$/);
});

test("a server that was paused for 62 s while a second started stops, and no alert is doubled", async () => {
  const hook = await startFakeWebhook();
  const home = makeHome();
  home.configure({ alerts: { routes: [{ to: { webhook: hook.url } }] } });
  const first = await serve(home);
  first.child.kill("SIGSTOP");
  const lock = readdirSync(home.paths.state).find((name) => name.startsWith(".server.lock"));
  const pausedAt = new Date(Date.now() - 62_000);
  utimesSync(`${home.paths.state}/${lock}`, pausedAt, pausedAt);
  home.append(major("during the pause"));
  const second = await serve(home);
  await expect.poll(() => hook.requests.length).toBe(1);
  first.child.kill("SIGCONT");
  home.append(major("after it"));
  expect(await first.exited).toBe(1);
  expect(first.stderr).toContain("This server lost its lock");
  expect(first.stderr).not.toContain("still go out");
  expect(first.stdout).not.toContain("Major friction");
  await expect.poll(() => hook.requests.length).toBe(2);
  await second.stop();
  await (await serve(home)).stop();
  expect(hook.requests.map(({ data }) => data.summary)).toEqual(["during the pause", "after it"]);
});

test("on a fresh install, the example in the ledger's docs raises an alert", async () => {
  const home = makeHome();
  const server = await serve(home);
  home.append('{"ts":"2026-03-01T10:00:00Z","summary":"the staging token expired","severity":"major"}\n');
  await expect.poll(() => server.stdout).toMatch(/Major friction\n.*the staging token expired/);
});

test("a webhook hears an alert's life, and status names missing tokens but no address's secrets", async () => {
  const hook = await startFakeWebhook();
  const answers = [[500], [404]];
  hook.answer = () => answers.shift() ?? [200];
  const home = makeHome({ HOOK_SECRET: "whsec_c2VjcmV0c2VjcmV0c2VjcmV0c2VjcmV0" });
  const to = [{ webhook: `${hook.url}/hush?key=hush`, secret_env: "HOOK_SECRET" }, { discord: "12" }];
  home.configure({ alerts: { routes: [{ to }] } });
  home.append();
  const server = await serve(home);
  home.append(major("disk full"));
  await expect.poll(() => hook.requests.length).toBe(3);
  await friction(home, ["resolve", "disk full"]);
  await expect
    .poll(() => hook.requests[3])
    .toMatchObject({ type: "friction.alert.resolved", data: { summary: "disk full" } });
  expect(new Set(hook.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(2);
  const { stdout } = await friction(home, ["status"]);
  expect(stdout).toMatch(/Webhook 127.*HTTP 404/);
  expect(stdout).toContain("Alerts to Discord 12 are failing: its token is not set. Set DISCORD_TOKEN");
  const stored = ["alerts.jsonl", "alerts-health.json"].map((name) => readFileSync(`${home.paths.state}/${name}`));
  expect([stdout, server.stdout, server.stderr, ...stored].join()).not.toContain("hush");
});
