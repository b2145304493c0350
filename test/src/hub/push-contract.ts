import { readFileSync, rmSync } from "node:fs";
import { expect, it, vi } from "vitest";
import { historyPath } from "../../../src/history/file-history.ts";
import { line, put, replace } from "../../support/home.ts";
import { friction, start } from "../../support/process.ts";
import { failure } from "../answers/rig.ts";
import { machine, proxyTo, startHub, TOKEN } from "./rig.ts";

/** What a push does on either store. `newDatabase` gives a URL, or nothing for a hub on files. */
export function pushContract(newDatabase) {
  async function hubAndMachine(...lines) {
    const hub = await startHub(await newDatabase());
    const token = await hub.pushToken("ci");
    const proxy = await proxyTo(hub.url);
    const agent = machine(proxy.url, token);
    if (lines.length > 0) agent.append(...lines);
    return { hub, token, proxy, agent };
  }

  it("carries replies and hints to a machine's agents, and back that they were told", async () => {
    const { hub, token, agent } = await hubAndMachine();
    const other = machine(hub.url, await hub.pushToken("laptop"));
    const asApp = { env: { FRICTION_AGENT: "app", CC_SESSION_ID: "s1" } };
    const waiting = start(agent, ["vent", "--wait", "--resolution-owner", "operator", "Which region?"], asApp);
    const [, id] = await vi.waitUntil(() => /reply to (\w+)/.exec(waiting.stderr), { timeout: 20_000 });
    await agent.push();
    expect((await hub.post("/reply", { id, text: "Ireland" })).body).toMatchObject({
      agents: ["app"],
      status: "waiting",
    });
    await hub.post("/hint", { id, text: "See REGIONS.md", when: "no region" });
    await Promise.all([agent.push(), other.push()]);
    expect([await waiting.exited, waiting.stdout]).toEqual([0, expect.stringContaining("Reply: Ireland")]);

    async function hook(home, session_id) {
      const input = JSON.stringify({ ...failure("deploy", "Exit code 1\nno region"), session_id });
      return (await friction(home, ["hook", "claude-code"], { ...asApp, input })).stdout;
    }
    expect(await hook(other, "s1")).toMatch(/"additionalContext":"⟦OPERATOR⟧ Hint: See REGIONS.md"/);
    expect(readFileSync(historyPath(other.paths.state), "utf8")).not.toMatch(/Ireland|Which/);
    await Promise.all([agent.push(), other.push()]);
    rmSync(`${other.paths.state}/tellings-sent.json`);
    await other.push();
    expect((await hub.cli("queue")).stdout).toContain("reply delivered");
    expect((await hub.get("/hints")).body.items).toMatchObject([{ id, shown: 1 }]);

    await hub.post("/unhint", { id });
    const container = machine(hub.url, token);
    await Promise.all([container.push(), other.push()]);
    expect([await hook(other, "s2"), await hook(container, "s1")]).toEqual(["", ""]);
  });

  it("adds nothing twice, and keeps identical lines apart", async () => {
    const [twin, named] = [line("twin"), line("named", { entry_id: "one" })];
    const { hub, token, proxy, agent } = await hubAndMachine(
      line("first"),
      twin,
      twin,
      named,
      '{"summary":"undated"}\n',
    );
    proxy.loses = ({ route }) => route === "POST /entries";
    await expect(agent.push()).rejects.toThrow(/Can't reach the hub/);
    proxy.requests.length = 0;
    expect(await agent.push()).toMatchObject({ entries: 5, added: 0 });
    expect(proxy.requests.map(({ route }) => route)).not.toContain("POST /entries");
    proxy.loses = () => false;

    // Trimmed, with every line written another way, and then a third twin.
    const rewritten = agent.entries().map((entry) => JSON.stringify(entry, Object.keys(entry).sort()));
    replace(agent.ledger, `${rewritten.slice(1).join("\r\n")}\n${twin}`);
    expect(await agent.push()).toMatchObject({ added: 1 });
    const container = machine(hub.url, token);
    container.append(agent.text());
    expect(await container.push()).toMatchObject({ added: 0 });

    const other = machine(hub.url, await hub.pushToken("laptop"));
    other.append(twin, named);
    put(other.path(".protoagent/scout/friction/friction.jsonl"), twin);
    expect([await other.push(), await other.push()]).toMatchObject([{ added: 3 }, { added: 0 }]);
    expect(await hub.counts()).toEqual({ first: 1, twin: 5, named: 2, undated: 1 });
    const { agents } = (await hub.get("?q=twin")).body.items[0];
    expect(Object.fromEntries(agents.map(({ name, count }) => [name, count]))).toEqual({ ci: 3, laptop: 1, scout: 1 });
  });

  it("exports every field as it was pushed, but for secrets, which never leave", async () => {
    const odd = [
      '{"ts":"2026-03-01T10:00:00.000001Z","summary":"nul \\u0000 lone \\ud800 é 😀","agent":"a","entry_id":"mine","n":12345678901234567890,"x":1.10,"deep":{"push_id":[null]}}',
      `{"ts":"2026-03-01T10:00:01Z", "summary":"${"long ".repeat(100)}", "detail":"${"d".repeat(2000)}", "agent":"a"}`,
      '{"timestamp":"2026-03-01T10:00:02Z","message":"a vent\\nof two lines","workspace":"/w/b","resolved_at":"2026-03-02T00:00:00Z","resolved_by":"ada"}',
    ];
    const leaks = ["aaaa1111", "bbbb2222"].map((secret) =>
      line("leak", { ts: "2026-04-01", detail: `token=${secret}` }),
    );
    const { hub, proxy, agent } = await hubAndMachine(...odd.map((text) => `${text}\n`), ...leaks);
    expect(await agent.push()).toMatchObject({ added: 5, sent: 0, taken: 0 });
    const exported = await hub.exported();
    const asPushed = exported.map((text) => text.replace(/,"pushed_by":"ci","push_id":"[\w.]+@ci"/, ""));
    expect(asPushed.slice(0, 3)).toEqual(odd);
    expect(asPushed.slice(3).map((text) => JSON.parse(text).detail)).toEqual(Array(2).fill("token=[redacted]"));
    expect(proxy.requests.map(({ body }) => body).join()).not.toMatch(/aaaa1111|bbbb2222/);

    // The operator moves it all to a new hub, where the machine finds its entries again.
    const next = await startHub(await newDatabase());
    const mover = machine(next.url, TOKEN);
    mover.append(`${exported.join("\n")}\n`);
    await mover.push();
    expect(await next.exported()).toEqual(exported);
    const moved = machine(next.url, await next.pushToken("ci"));
    moved.append(agent.text());
    expect(await moved.push()).toMatchObject({ added: 0, taken: 0 });
  });

  it("carries resolves and reopens both ways, and the hub's order decides", async () => {
    const { hub, token, proxy, agent } = await hubAndMachine(line("apple"), line("birch"), line("cedar"));
    const original = agent.text();
    await agent.push();
    await hub.post("/resolve", { summary: "apple", reason: "on the hub" });
    await hub.post("/resolve", { summary: "cedar", reason: "hub first" });
    await agent.cli("resolve", "birch");
    await agent.cli("resolve", "cedar");
    expect(await agent.push()).toMatchObject({ sent: 1, taken: 2 });
    expect(agent.entries().map(({ resolved_reason }) => resolved_reason)).toEqual([
      "on the hub",
      undefined,
      "hub first",
    ]);
    expect(await hub.counts()).toEqual({});
    const allResolved = agent.text();

    await agent.cli("reopen", "apple");
    await hub.post("/resolve", { summary: "birch", resolved: false });
    await hub.post("/resolve", { summary: "cedar", resolved: false });
    expect(await agent.push()).toMatchObject({ sent: 1, taken: 2 });
    expect([agent.text().replace(/ +$/gm, ""), await hub.counts()]).toEqual([
      original,
      { apple: 1, birch: 1, cedar: 1 },
    ]);
    proxy.requests.length = 0;
    expect(await agent.push()).toMatchObject({ sent: 0, taken: 0 });
    expect(proxy.requests.map(({ route }) => route)).not.toContain("POST /log");

    // Neither an old copy of the ledger nor a resolve that is sent again undoes a later reopen.
    const container = machine(hub.url, token);
    container.append(allResolved);
    expect(await container.push()).toMatchObject({ sent: 0, taken: 3 });
    await agent.cli("resolve", "apple");
    proxy.loses = ({ route }) => route === "POST /log";
    await expect(agent.push()).rejects.toThrow();
    proxy.loses = () => false;
    expect((await hub.post("/resolve", { summary: "apple", resolved: false })).body.changed).toBe(1);
    await agent.push();
    expect([agent.resolved(), await hub.counts()]).toEqual([[], { apple: 1, birch: 1, cedar: 1 }]);

    await hub.server.stop();
    await hub.cli("resolve", "birch");
    await hub.restart();
    await agent.push();
    expect(agent.resolved()).toEqual(["birch"]);
    rmSync(agent.paths.state, { recursive: true });
    expect(await agent.push()).toMatchObject({ added: 0, sent: 0, taken: 0 });
  });

  it("lets a push token reach only what it pushed", async () => {
    const issue_url = "https://example.com/o/r/issues/1";
    const forged = { agent: "builder", pushed_by: "laptop", push_id: "x@laptop", issue_url };
    const { hub, agent } = await hubAndMachine(line("shared", forged));
    const other = machine(hub.url, await hub.pushToken("laptop"));
    other.append(line("shared", { agent: "builder" }), line("private"));
    const direct = machine(hub.url, agent.api.token).api;
    const events = await direct.follow();
    await other.push();
    await agent.push();
    await direct.post("/entries", { summary: "posted", agent: "anyone", pushed_by: "laptop", push_id: "y@laptop" });
    const seen = async (api) => (await api.get()).body.items.map(({ summary, count }) => `${summary} ${count}`).sort();
    expect([await seen(direct), await seen(other.api)]).toEqual([
      ["posted 1", "shared 1"],
      ["private 1", "shared 1"],
    ]);
    expect((await hub.get("?q=shared")).body.items).toMatchObject([{ count: 2, issue_url: "" }]);
    expect((await hub.exported()).map((text) => JSON.parse(text))).toContainEqual(
      expect.objectContaining({ issue_url, sent_issue_url: issue_url, pushed_by: "ci" }),
    );

    await hub.post("/resolve", { summary: "private" });
    const [{ keys, stamp }] = (await other.api.get("/push/log")).body.actions;
    expect((await direct.get("/push/log")).body.actions).toEqual([]);
    expect((await direct.post("/push/missing", { keys })).body).toEqual({ missing: keys });
    expect((await direct.post("/push/log", { actions: [{ type: "reopen", stamp, keys }] })).body).toEqual({
      changed: 0,
    });
    expect((await direct.post("/resolve", { summary: "shared" })).body.changed).toBe(1);
    await expect.poll(() => events.events.map(({ summary }) => summary)).toEqual(["shared", "posted", "shared"]);

    const builder = await hub.asAgent("builder");
    const refused = [direct.post("/command", { text: "" }), direct.call("POST", "/mcp", {}), builder.get("/push")];
    expect((await Promise.all(refused)).map(({ status }) => status)).toEqual([403, 403, 403]);
    for (const body of [
      '1\t{"summary":"good"}\n2\t{"kind":"model"}',
      '\t{"summary":"no id"}',
      'a@b\t{"summary":"s"}',
    ]) {
      const { status, body: answer } = await direct.post("/push/entries", body);
      expect([status, answer.error]).toEqual([400, expect.stringMatching(/^Line \d .*Nothing was added/)]);
    }
    expect(await hub.counts()).toEqual({ shared: 1, posted: 1 });
  });

  it("delivers lines at the limit of 1 MiB", async () => {
    const sized = (summary, bytes) => {
      const empty = line(summary, { agent: "a", pad: "" });
      return empty.replace('"pad":""', `"pad":"${'\\"'.repeat((bytes - empty.length + 1) >> 1)}"`);
    };
    const { hub, agent } = await hubAndMachine(line("small"), sized("fits", 2 ** 20 - 100), sized("full", 2 ** 20));
    expect([await agent.push(), await agent.push()]).toMatchObject([{ added: 3 }, { added: 0 }]);
    const [, fits, full] = (await hub.exported()).map((text) => JSON.parse(text));
    expect(fits).toMatchObject(agent.entries()[1]);
    expect(full.pad.length).toBeGreaterThan(500_000);

    await hub.post("/resolve", { summary: "full" });
    await agent.cli("resolve", "small");
    await agent.cli("resolve", "fits");
    // On the hub "fits" has no room for a stamp, and here "full" has none. Neither holds up the rest.
    expect(await agent.push()).toMatchObject({ sent: 1, failures: [] });
    expect(await agent.push()).toMatchObject({ sent: 0, taken: 0, failures: [] });
    expect([await hub.counts(), agent.resolved()]).toEqual([{ fits: 1 }, ["small"]]);
  });
}
