import { existsSync, mkdirSync, rmSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { actionsFor, actionsOf, replay } from "../../../src/hub/actions.ts";
import { LocalLedgers } from "../../../src/hub/push/local-ledgers.ts";
import { storedFormFor } from "../../../src/hub/pushed-line.ts";
import { amenderFor } from "../../../src/ledger/amend.ts";
import { archivePath } from "../../../src/ledger/jsonl/archive.ts";
import { parseLine } from "../../../src/ledger/parse.ts";
import { memoryLog } from "../../support/core.ts";
import { jsonLines, line, makeHome, put, replace } from "../../support/home.ts";
import { friction, start } from "../../support/process.ts";
import { pushContract } from "./push-contract.ts";
import { listenOn, machine, proxyTo, pusherFor, startHub, TOKEN } from "./rig.ts";

describe("a hub on files", () => {
  pushContract(() => undefined);

  it("knows the entries and resolves that it has archived, and takes a machine's archive", async () => {
    const hub = await startHub(undefined, { config: { friction: { max_entries: 100 } } });
    const agent = machine(hub.url, await hub.pushToken("ci"));
    const resolved_at = "2020-01-01T00:00:00Z";
    agent.append(line("old"), ...Array.from({ length: 101 }, () => line("filler")));
    put(archivePath(agent.ledger), line("archived here", { resolved_at }));
    expect(await agent.push()).toMatchObject({ added: 103 });

    await hub.server.stop();
    const stamped = hub.home.entries().map((entry) => (entry.summary === "old" ? { ...entry, resolved_at } : entry));
    replace(hub.home.ledger, stamped.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
    await hub.cli("list");
    expect(jsonLines(archivePath(hub.home.ledger)).map(({ summary }) => summary)).toContain("old");
    await hub.restart();
    expect(await agent.push()).toMatchObject({ added: 0, taken: 1 });
    expect(agent.resolved()).toEqual(["old"]);
  });

  it("gets all back from a machine after losing its ledger and log", async () => {
    const hub = await startHub();
    const agent = machine(hub.url, TOKEN);
    agent.append(line("a"), line("b"));
    await agent.push();
    await hub.post("/resolve", { summary: "a" });
    await agent.push();
    await hub.server.stop();
    for (const path of [hub.home.ledger, hub.home.paths.state]) rmSync(path, { recursive: true });
    await hub.restart();
    expect(await agent.push()).toMatchObject({ added: 2, taken: 0 });
    expect([agent.resolved(), await hub.counts()]).toEqual([["a"], { b: 1 }]);
  });
});

describe("friction push", () => {
  it("sends a large ledger in batches with progress, and little the second time", async () => {
    const hub = await startHub();
    const proxy = await proxyTo(hub.url);
    const agent = machine(proxy.url, await hub.pushToken("ci"));
    agent.append(line("twin", { detail: "d".repeat(200) }).repeat(12_000), "not an entry\n");
    // The database is the hub's business, even where both share an environment.
    const first = await friction(agent, ["push"], { env: { FRICTION_DATABASE_URL: "unusable" } });
    expect(first).toMatchObject({ code: 0, stdout: expect.stringContaining("Pushed 12,000 new entries") });
    expect(first.stderr).toMatch(/Sent [\d,]+ of 12,000[\s\S]*Sent 12,000 of 12,000[\s\S]*Left out 1 line/);
    expect(Math.max(...proxy.requests.splice(0).map(({ body }) => body.length))).toBeLessThan(1e6);

    expect(JSON.parse((await agent.cli("push", "--json")).stdout)).toMatchObject({ entries: 12_000, added: 0 });
    expect(proxy.requests.map(({ route }) => route)).toEqual(["GET ", "POST /missing", "GET /log", "POST /answers"]);
    expect(await hub.counts()).toEqual({ twin: 12_000 });
  });

  it("follows through an outage, and pushes once more when it is stopped", async () => {
    const hub = await startHub();
    const agent = machine(hub.url, await hub.pushToken("ci"));
    const follower = start(agent, ["push", "--follow"]);
    agent.append(line("before"));
    await expect.poll(hub.counts, { interval: 100 }).toEqual({ before: 1 });
    await hub.server.stop("SIGKILL");
    put(agent.path(".protoagent/new/friction/friction.jsonl"), line("during"));
    await expect.poll(() => follower.stderr).toContain("Can't reach the hub");
    await hub.restart();
    await hub.post("/resolve", { summary: "before" });
    await expect.poll(agent.resolved).toEqual(["before"]);
    expect(await hub.counts()).toEqual({ during: 1 });
    await expect.poll(() => follower.stderr).toContain("The hub is back.");
    agent.append(line("last words"));
    expect(await follower.stop()).toBe(0);
    expect(await hub.counts()).toEqual({ during: 1, "last words": 1 });
  });

  it("pushes the other ledgers while one can't be read, and that one later", async () => {
    const hub = await startHub();
    const proxy = await proxyTo(hub.url);
    const agent = machine(proxy.url, TOKEN);
    agent.append(line("delayed"));
    put(agent.paths.vents, line("on time"));
    const text = agent.text();
    proxy.loses = ({ route }) => {
      if (route !== "POST /missing") return false;
      rmSync(agent.ledger);
      mkdirSync(agent.ledger);
      proxy.loses = () => false;
    };
    const pusher = await pusherFor(agent);
    expect(await pusher.round()).toMatchObject({ added: 1, failures: [expect.stringContaining("not a file")] });
    rmSync(agent.ledger, { recursive: true });
    put(agent.ledger, text);
    expect(await pusher.round()).toMatchObject({ added: 1, failures: [] });
    await pusher.close();
  });

  it("names what is wrong, and fails", async () => {
    const hub = await startHub();
    let redirected = 0;
    const target = await listenOn((_, response) => response.end(String(++redirected)));
    const moved = await listenOn((_, response) => response.writeHead(307, { location: target }).end());
    const dead = await listenOn((request) => request.destroy());
    const unreadable = machine(hub.url, TOKEN);
    mkdirSync(unreadable.ledger, { recursive: true });
    const cases = [
      [machine(undefined, TOKEN), /FRICTION_URL is not set/],
      [machine("hub:7380", TOKEN), /FRICTION_URL must start with http/],
      [machine(hub.url, undefined), /FRICTION_PUSH_TOKEN is not set/],
      [machine(hub.url, "wrong"), /does not take FRICTION_PUSH_TOKEN.*--push/, "--follow"],
      [machine(hub.url, (await hub.asAgent("a")).token), /does not take FRICTION_PUSH_TOKEN/],
      [machine(moved, TOKEN), /redirects/],
      [machine(dead, TOKEN), /Can't reach the hub at http:/],
      [machine(`${hub.url}/elsewhere`, TOKEN), /does not answer as a frictiond hub/],
      [unreadable, /is not a file/],
      [{ ...hub.home, env: { ...hub.home.env, FRICTION_URL: hub.url, FRICTION_PUSH_TOKEN: TOKEN } }, /own server/],
    ];
    const outcomes = await Promise.all(cases.map(([home, , ...flags]) => friction(home, ["push", ...flags])));
    expect(outcomes).toMatchObject(cases.map(([, cause]) => ({ code: 1, stderr: expect.stringMatching(cause) })));
    expect(redirected).toBe(0);
  });
});

it("loads the PostgreSQL driver only when the variable is set", async () => {
  const home = makeHome();
  const mark = home.path("loaded");
  const probe = `process.on("exit", () => Object.keys(require.cache).some((path) => path.includes("/pg/lib/")) && require("fs").writeFileSync(${JSON.stringify(mark)}, ""))`;
  put(home.path("probe.cjs"), probe);
  const env = { NODE_OPTIONS: `--require ${home.path("probe.cjs")}` };
  const hub = await startHub(undefined, { env });
  await machine(hub.url, await hub.pushToken("ci")).push();
  await Promise.all([hub.cli("record", "a"), hub.cli("list"), hub.cli("doctor"), hub.exported()]);
  await hub.server.stop();
  expect(existsSync(mark)).toBe(false);
  await friction(home, ["list"], { env: { ...env, FRICTION_DATABASE_URL: "unusable" } });
  expect(existsSync(mark)).toBe(true);
});

it("makes actions that lead from any stamps to any others", () => {
  const stamp = fc.constantFrom("a", "b", "c").map((at) => ({ at, by: "", reason: "" }));
  const stamps = fc.array(fc.tuple(fc.nat(9), stamp)).map((pairs) => new Map(pairs));
  const leads = (from, to) => {
    const moves = Array.from({ length: 10 }, (_, key) => ({ key, from: from.get(key), to: to.get(key) }));
    expect(replay(new Map(), [...actionsOf(from), ...actionsFor(moves)])).toEqual(to);
  };
  fc.assert(fc.property(stamps, stamps, leads), { seed: 1 });
});

it.each(["https://example.com/1", "https://example.com/2"])(
  "follows %s once the hub itself links to it",
  (issueUrl) => {
    const sent = "https://example.com/1";
    const stored = storedFormFor("ci")({ id: "1", text: line("a", { issue_url: sent }).trim() });
    const linked = amenderFor({ type: "link", issueUrl })(Buffer.from(stored)).toString();
    expect([parseLine(stored).issueUrl, parseLine(linked).issueUrl]).toEqual(["", issueUrl]);
    expect(linked).toContain(sent);
  },
);

it("keeps an entry that moves to the archive before it is pushed", async () => {
  const home = makeHome();
  const [old, archive] = [line("old"), archivePath(home.ledger)];
  home.append(old);
  const sources = [home.ledger, archive].map((location) => ({ location, agent: "a", isArchive: location === archive }));
  const local = new LocalLedgers("ci", { clock: Date.now, log: memoryLog() });
  onTestFinished(() => local.close());
  const waitingIn = async () => {
    await local.refresh(sources);
    return [...local.unconfirmed].map(({ source }) => source.location);
  };
  put(archive, old);
  expect(await waitingIn()).toEqual([home.ledger]);
  replace(home.ledger, line("new"));
  await expect.poll(async () => (await waitingIn()).sort()).toEqual([archive, home.ledger]);
});

it("marks any line as its machine's, and changes nothing else", () => {
  const name = fc.oneof(fc.string({ minLength: 1 }), fc.constantFrom("\\u0000", '"'));
  const fields = fc.dictionary(fc.oneof(fc.string(), fc.constantFrom("pushed_by", "push_id")), fc.jsonValue());
  const marks = (machineName, others) => {
    const text = JSON.stringify({ ...others, summary: "s" });
    const stored = JSON.parse(storedFormFor(machineName)({ id: "1.2", text }));
    const expected = { ...JSON.parse(text), pushed_by: machineName, push_id: `1.2@${machineName}` };
    expect(Object.entries(stored).sort()).toEqual(Object.entries(expected).sort());
  };
  fc.assert(fc.property(name, fields, marks), { seed: 1 });
});
