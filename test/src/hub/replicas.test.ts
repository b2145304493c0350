import { existsSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { createToken } from "../../../src/tokens/tokens.ts";
import { faultyLink, open } from "../../adapters/postgres/rig.ts";
import { startFakeDiscord } from "../../fakes/discord.ts";
import { startFakeSlack } from "../../fakes/slack.ts";
import { startFakeWebhook } from "../../fakes/webhook.ts";
import { line, makeHome } from "../../support/home.ts";
import { client, serveHttp } from "../../support/http.ts";
import { describeWithPostgres } from "../../support/postgres.ts";
import { PASSWORD } from "../../support/postgres-server.ts";
import { friction, start } from "../../support/process.ts";
import { pushContract } from "./push-contract.ts";
import { machine, startHub, timesElected } from "./rig.ts";

async function slackForOneTest() {
  const slack = await startFakeSlack();
  onTestFinished(() => slack.close());
  return slack;
}

describeWithPostgres("a hub on PostgreSQL", (postgres) => {
  pushContract(() => postgres.newDatabase());

  it("clears a line from the agent's working state when it is resolved in Slack", async () => {
    const [database, slack] = [await postgres.newDatabase(), await slackForOneTest()];
    const [, other] = await Promise.all([startHub(database, slack), startHub(database, slack)]);
    const agent = machine(other.url, await other.pushToken("ci"));
    await agent.cli("record", "the sandbox has no network", "--severity", "major");
    expect((await agent.cli("state")).stdout).toContain("the sandbox has no network");
    start(agent, ["push", "--follow"]);
    await expect.poll(() => slack.posts).toHaveLength(1);
    await slack.press(slack.posts[0].buttons.find(({ label }) => label.startsWith("Resolve")));
    await expect.poll(agent.resolved).toHaveLength(1);
    expect((await agent.cli("state")).stdout).toBe("");
    await expect.poll(() => slack.posts[0].text).toMatch(/resolved/i);
    expect([slack.posts.length, slack.violations]).toEqual([1, []]);
  });

  it("has one alert for a merged set and one for a surge, also after the sender has changed", async () => {
    const [database, hook] = [await postgres.newDatabase(), await startFakeWebhook()];
    const config = { alerts: { routes: [{ match: {}, to: { webhook: hook.url } }] } };
    const [first, second] = [await startHub(database, { config }), await startHub(database, { config })];
    const sent = (type) => hook.requests.filter((one) => one.type === `friction.alert.${type}`).map(({ data }) => data);
    const add = (lines) => second.post("/entries", `[${lines}]`);
    const major = (summary) => line(summary, { severity: "major", ts: new Date().toISOString() });
    const minors = () =>
      Array.from({ length: 20 }, (_, at) => line("slow mirror", { ts: new Date().toISOString(), agent: `a${at % 3}` }));

    await add([major("job 50001 timed out"), major("job 50002 timed out"), major("The disk is full"), ...minors()]);
    await expect.poll(() => sent("surge")).toMatchObject([{ count: 20, agents: 3 }]);
    await expect
      .poll(() =>
        sent("raised")
          .map(({ signals }) => signals)
          .sort(),
      )
      .toEqual([1, 2]);
    await second.post("/command", {
      text: `merge ${sent("raised")
        .map(({ id }) => id)
        .join(" ")}`,
    });
    await expect.poll(() => sent("merged")).toHaveLength(1);

    await first.server.stop();
    await add([major("job 50003 timed out"), major("The disk is full"), ...minors()]);
    await add([major("Names do not resolve")]);
    await expect.poll(() => sent("raised").at(-1).summary, { timeout: 10_000 }).toBe("Names do not resolve");
    await second.server.stop();
    expect([sent("raised").length, sent("surge").length]).toEqual([3, 1]);
  });

  it("runs a Discord command once, though every replica hears it", async () => {
    const [database, discord] = [await postgres.newDatabase(), await startFakeDiscord()];
    onTestFinished(() => discord.close());
    discord.gateway.hasReplicas = true;
    const replicas = await Promise.all([startHub(database, discord), startHub(database, discord)]);
    await expect.poll(() => discord.gateway.identifies).toBe(2);
    await replicas[0].post("/entries", line("slow build"));
    expect((await discord.command("slow build")).text).toContain("Resolved 1 entry");
    await Promise.all(replicas.map(({ server }) => server.stop()));
    expect(discord.requests.filter((request) => request.startsWith("POST /interactions/"))).toHaveLength(1);
  });

  it("shares tokens, mutes and entries among replicas and commands, with no file", async () => {
    const env = { FRICTION_DATABASE_URL: await postgres.newDatabase() };
    const [one, other] = await Promise.all([serveHttp(makeHome(env)), serveHttp(makeHome(env))]);
    expect(one.token).toBe(other.token);
    // As the compose file gives it.
    const url = env.FRICTION_DATABASE_URL.replace(`:${PASSWORD}`, "");
    const home = makeHome({ FRICTION_DATABASE_URL: url, PGPASSWORD: PASSWORD });
    const cli = (...args) => friction(home, args);
    expect((await cli("record", "slow build")).stdout).toMatch(/^Recorded \w{8} in PostgreSQL\n$/);
    expect((await one.post("/command", { text: "mute slow build" })).body.outcome).toBe("done");
    await expect
      .poll(async () => (await other.get()).body.items)
      .toMatchObject([{ summary: "slow build", muted: true }]);
    await one.post("/resolve", { summary: "slow build" });
    expect((await other.post("/resolve", { summary: "slow build", resolved: false })).body.changed).toBe(1);

    const agent = await one.asAgent("a");
    expect((await agent.get()).status).toBe(200);
    await cli("token", "revoke", "a");
    await expect.poll(async () => (await agent.get()).status).toBe(401);
    expect(await cli("resolve", "slow build")).toMatchObject({ code: 0, stderr: "" });
    expect(await cli("doctor")).toMatchObject({ code: 0, stdout: expect.stringContaining("PostgreSQL (1 entry)") });
    expect(existsSync(home.path(".local"))).toBe(false);
  });

  it("takes a token that was made a moment ago, though the database is slow to say so", async () => {
    const database = await postgres.newDatabase();
    const link = await faultyLink(database);
    const [hub, { state }] = [await startHub(link.url), await open(database)];
    expect((await client(hub.url, "unknown").get("/push")).status).toBe(401);
    link.lag = 25;
    const { token } = await createToken(state, { kind: "push", name: "new" }, 0);
    expect((await client(hub.url, token).get("/push")).body).toMatchObject({ machine: "new" });
  });

  it("says so while the database is away, and recovers", async () => {
    const hub = await startHub(await postgres.newDatabase());
    const readiness = async () => (await hub.call("GET", "/readyz")).status;
    await hub.post("/entries", line("known"));
    await postgres.stop();
    await expect.poll(readiness).toBe(503);
    const answers = [
      await hub.get(),
      await hub.post("/command", { text: "" }),
      await hub.post("/entries", line("new")),
    ];
    const resolving = await hub.post("/resolve", { summary: "known" });
    const commands = await Promise.all([hub.cli("list"), hub.cli("record", "a"), hub.cli("doctor")]);
    await postgres.start();

    for (const { text } of answers.slice(0, 2)) expect(text).toMatch(/known.*may be stale/);
    const refusal = { status: 503, text: expect.stringContaining("Can't use PostgreSQL at 127.0.0.1") };
    expect([answers[2], resolving]).toMatchObject([refusal, refusal]);
    expect(commands.map(({ code }) => code)).toEqual([1, 1, 1]);
    await expect.poll(readiness).toBe(200);
    await hub.post("/entries", line("after", { severity: "major" }));
    await expect.poll(() => hub.server.stdout).toContain("after");
    expect(JSON.stringify([answers, commands, hub.server.stdout, hub.server.stderr])).not.toContain(PASSWORD);
    expect(await hub.server.stop()).toBe(0);
  });

  it.each(["hangs", "is cut off"])("hands the alerts over when the sender %s, and it sends no more", async (fault) => {
    const [database, slack] = [await postgres.newDatabase(), await slackForOneTest()];
    const link = await faultyLink(database);
    const old = await startHub(link.url, slack);
    const next = await startHub(database, slack);
    expect([old, next].map(timesElected)).toEqual([1, 0]);
    await old.post("/entries", line("before", { severity: "major" }));
    await expect.poll(() => slack.posts).toHaveLength(1);
    await expect.poll(async () => (await next.post("/command", { text: "status" })).text).toContain("last sent");

    const setFault = (isOn) => {
      if (fault === "hangs") old.server.child.kill(isOn ? "SIGSTOP" : "SIGCONT");
      else link.isSilent = isOn;
    };
    setFault(true);
    await next.post("/entries", line("during", { severity: "major" }));
    await expect.poll(() => slack.posts, { timeout: 10_000 }).toHaveLength(2);
    setFault(false);
    await expect.poll(() => old.server.stderr).toContain("no longer sends");
    await expect.poll(async () => (await old.post("/entries", line("after", { severity: "major" }))).status).toBe(200);
    await expect.poll(() => slack.posts).toHaveLength(3);
    await Promise.all([old.server.stop(), next.server.stop()]);
    expect(slack.posts.map(({ text }) => /before|during|after/.exec(text)[0])).toEqual(["before", "during", "after"]);
  });
});
