import { appendFileSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { AIMessage, createAgent, fakeModel } from "langchain";
import { describe, expect, onTestFinished, test } from "vitest";
import { frictionMiddleware } from "../adapters/langchain/index.ts";
import { openFriction } from "../adapters/library/index.ts";
import { localCaller } from "../adapters/terminal/caller.ts";
import { COMMANDS } from "../commands/table.ts";
import { signalId } from "../src/backlog/signal.ts";
import { LINE_LIMIT } from "../src/ledger/entry.ts";
import { createToken } from "../src/tokens/tokens.ts";
import { serveHere } from "./adapters/http/rig.ts";
import { machine } from "./src/hub/rig.ts";
import { openProduct } from "./support/core.ts";
import { git, newRepository, newWorktree } from "./support/git.ts";
import { jsonLines, line, makeHome, put } from "./support/home.ts";
import { client } from "./support/http.ts";
import { builtCommand, friction, serve } from "./support/process.ts";

// Text reaches an agent only from that agent, its own repository's log, or an operator. All other text here says FOREIGN.

const major = (summary, fields = {}) => line(summary, { severity: "major", ...fields });
const vent = (message, workspace) => `${JSON.stringify({ message, workspace, resolution_owner: "operator" })}\n`;

/** An entry of someone else's under a summary of its own, and two that share the agent's signal. */
function foreign(from) {
  const fields = { ...from, ts: new Date().toISOString(), detail: "FOREIGN", tool: "FOREIGN", suggest: "FOREIGN" };
  const stamp = { resolved_at: "2026-01-01T00:00:00Z", resolved_by: "FOREIGN", resolved_reason: "FOREIGN" };
  return [
    major("FOREIGN trouble", { ...fields, resolution_owner: "operator", session_id: "FOREIGN" }),
    major("shared trouble", { ...fields, issue_url: "https://example.com/FOREIGN/1" }),
    major("shared trouble", { ...fields, ...stamp }),
  ];
}

async function library(home, options) {
  const opened = await openFriction({ env: home.env, cwd: home.dir, ...options });
  onTestFinished(() => opened.close());
  return opened;
}

const summariesFor = async (home, options) =>
  (await (await library(home, options)).review()).signals.map(({ summary }) => summary).sort();

async function mcpOver(transport) {
  const mcp = new Client({ name: "test", version: "1" });
  await mcp.connect(transport);
  onTestFinished(() => mcp.close());
  return mcp;
}

const stdio = (home, cwd) =>
  mcpOver(new StdioClientTransport({ command: process.execPath, args: [builtCommand(), "mcp"], env: home.env, cwd }));

/** Uses every tool that answers with ledger text, and ends by resolving all the trouble that it can. */
async function allThatMcpSays(mcp) {
  const said = [await mcp.getPrompt({ name: "friction_triage" })];
  for (const [name, input] of [
    ["record_friction", { kind: "harness", summary: "foreign troubles" }],
    ["friction_review", { include_resolved: true }],
    ["resolve_friction", { summary: "nothing like it" }],
    ["resolve_friction", { id: signalId("harness", "FOREIGN trouble") }],
    ["resolve_friction", { summary: "trouble" }],
  ]) {
    said.push(await mcp.callTool({ name, arguments: input }));
  }
  return JSON.stringify(said);
}

function expectOnlyOwn(text) {
  expect(text).toContain("shared trouble");
  expect(text).not.toContain("FOREIGN");
}

const foreignResolvedBy = (home, by) =>
  home.entries().filter((entry) => entry.detail === "FOREIGN" && entry.resolved_by === by);

describe("an agent in clientB/app", () => {
  function twoClients() {
    const home = makeHome();
    const [a, b] = ["clientA/app", "clientB/app"].map((path) => newRepository(home.path(path)));
    const nested = newRepository(home.path("clientB/app/vendor/app"));
    home.append(
      major("shared trouble", { agent: "app", repo: b, workspace: b }),
      ...[
        { agent: "app", repo: a, workspace: a },
        { agent: "app", workspace: a },
        { workspace: nested },
        { workspace: home.path("clientB/app/deleted/app") },
        { agent: "reviewer", repo: b, workspace: b },
        { agent: "app", repo: b, pushed_by: "ci" },
        { agent: "app", sent_by: "app" },
        { agent: "vendor", sent_by: "vendor", workspace: home.path("clientB/app/vendor") },
        {},
      ].flatMap(foreign),
    );
    put(home.paths.vents, vent("FOREIGN vent", a) + vent("FOREIGN vent", undefined));
    put(home.path(".protoagent/app/friction/friction.jsonl"), major("FOREIGN instance"));
    return { home, a, b };
  }

  test("gets only its own from the command hook and from state", async () => {
    const { home, b } = twoClients();
    const input = JSON.stringify({ hook_event_name: "SessionStart", cwd: b });
    expectOnlyOwn((await friction(home, ["hook", "claude-code"], { input })).stdout);
    mkdirSync(home.path(".protoagent/FOREIGN/friction/friction.jsonl"), { recursive: true });
    expectOnlyOwn(JSON.stringify(await friction(home, ["state"], { cwd: b })));
  });

  test("sees and resolves only its own over MCP", async () => {
    const { home, b } = twoClients();
    expectOnlyOwn(await allThatMcpSays(await stdio(home, b)));
    expect(home.entries()[0].resolved_by).toBe("agent:app");
    expect(foreignResolvedBy(home, "agent:app")).toEqual([]);
  });

  test("gets only its own in LangChain's prompt, and from the library and its events", async () => {
    const { home, a, b } = twoClients();
    const model = fakeModel().respond(new AIMessage("done"));
    const middleware = [frictionMiddleware({ cwd: b, env: home.env })];
    await createAgent({ model, tools: [], middleware }).invoke({ messages: "Go" });
    expectOnlyOwn(model.calls[0].messages[0].text);

    const own = await library(home, { cwd: b });
    expectOnlyOwn(JSON.stringify([await own.review({ includeResolved: true }), await own.workingState()]));
    const events = [];
    own.subscribe((event) => events.push(event));
    const other = await library(home, { cwd: a });
    await other.record({ summary: "FOREIGN news" });
    await other.resolve({ summary: "trouble", reason: "FOREIGN" });
    await own.record({ summary: "shared trouble" });
    await expect.poll(() => events.length).toBe(1);
    expectOnlyOwn(JSON.stringify(events));
  });

  test("is not told why clientA/app resolved a problem that it meets later", async () => {
    const { home, a, b } = twoClients();
    const other = await library(home, { cwd: a });
    await other.record({ summary: "a shared trouble again" });
    await other.resolve({ summary: "again", reason: "FOREIGN" });
    const own = await library(home, { cwd: b });
    expectOnlyOwn(JSON.stringify([await own.record({ summary: "a shared trouble again" }), await own.review()]));
  });

  test("is told apart from clientA/app by operators, in alerts, lists, filters and the config", async () => {
    const home = makeHome();
    const [a, b] = ["clientA/app", "clientB/app"].map((path) => newRepository(home.path(path)));
    const { say } = await openProduct(home);
    const server = await serve(home);
    const named = async (command) =>
      (await say(command)).rows.map(({ title, notes }) => `${title}: ${notes[0]}`).sort();
    await friction(home, ["record", "of A", "--severity", "major"], { cwd: a });
    expect(await named("list")).toEqual(["of A: app"]);
    await friction(home, ["record", "of B", "--severity", "major"], { cwd: b });
    await expect.poll(() => server.stdout, { timeout: 20_000 }).toMatch(/of B[\s\S]*clientB\/app/);
    expect(await named("list agent:app")).toEqual(["of A: clientA/app", "of B: clientB/app"]);
    expect(await named("list agent:clientB/app")).toEqual(["of B: clientB/app"]);
    expect(await summariesFor(home, { cwd: b })).toEqual(["of B"]);

    home.configure({ agents: { "clientA/app": { enabled: false } } });
    for (const cwd of [a, b]) await friction(home, ["record", "later"], { cwd });
    expect(await named("list later")).toEqual(["later: clientB/app"]);
  });
});

describe("of two repositories with one name", () => {
  function clients() {
    const home = makeHome();
    const [a, b] = ["clientA/app", "clientB/app"].map((path) => newRepository(home.path(path)));
    return { home, a, b, from: (repo, summary) => line(summary, { agent: "app", repo }) };
  }

  test("one's resolve does not make the other's first report a regression", async () => {
    const { home, a, b } = clients();
    const [ofA, ofB] = [await library(home, { cwd: a }), await library(home, { cwd: b })];
    await ofA.record({ summary: "slow tests" });
    await ofA.resolve({ summary: "slow tests" });
    for (const agent of [ofB, ofA]) await agent.record({ summary: "slow tests" });
    expect((await ofB.review()).signals).toMatchObject([{ regressed: false, resolved_by: "" }]);
    expect((await ofA.review()).signals).toMatchObject([{ regressed: true }]);
  });

  test("the merge that record suggests shows and counts as the agent's own", async () => {
    const { home, a, b, from } = clients();
    const fault = "deploy fails when the postgres port is in use";
    home.append(...[1, 2, 3, 4].map(() => from(a, `FOREIGN ${fault}`)), from(b, fault));
    const { stdout } = await friction(home, ["record", `again ${fault}`], { cwd: b });
    const words = /run: friction (.*) <its id>/.exec(stdout)[1].split(" ");
    const merged = await friction(home, [...words, signalId("harness", fault)], { cwd: b });
    expect(merged.stdout).toContain("Merged 2 signals");
    expect(stdout + merged.stdout).not.toContain("FOREIGN");
    expect((await openProduct(home)).core.history.decisions).toMatchObject([{ type: "merge", byAgent: true }]);
  });

  test("themes tell them apart, also where the second comes later", async () => {
    const { home, a, b, from } = clients();
    home.append(from(a, "slow tests"), from(a, "no disk"));
    const { say } = await openProduct(home);
    const named = async () => {
      const { themes } = (await say("themes", undefined, { json: true })).data;
      return themes.map(({ agents }) => agents.map(({ name }) => name).join());
    };
    expect(await named()).toEqual(["app", "app"]);
    home.append(from(b, "slow tests"));
    expect(await named()).toEqual(["clientA/app,clientB/app", "clientA/app"]);
    const { drafts } = (await say("plan", undefined, { json: true })).data;
    expect(drafts[0].body).toContain("by `app` (");
  });
});

test("a repository and its worktrees are one agent, also once a worktree is deleted", async () => {
  const home = makeHome();
  const app = newRepository(home.path("app"));
  const [one, two] = ["one", "two"].map((name) => newWorktree(app, home.path(name)));
  for (const cwd of [app, one, two]) await friction(home, ["record", "slow tests"], { cwd });
  await friction(home, ["vent", "no key", "--resolution-owner", "operator"], { cwd: one });
  git(app, "worktree", "remove", one);
  for (const cwd of [app, two])
    expect((await friction(home, ["state"], { cwd })).stdout).toMatch(/no key.*\n.*x3\] slow/);
  const { data } = await (await openProduct(home)).say("list slow", undefined, { json: true });
  expect(data.items[0].agents).toEqual([{ name: "app", count: 3 }]);
});

test("entries that have only a workspace keep their names, and reach that folder's repository", async () => {
  const home = makeHome();
  const app = newRepository(home.path("app"));
  const fix = newWorktree(app, home.path("fix"));
  mkdirSync(home.path("app/web"));
  home.append(major("from 0.2.0", { agent: "fix", workspace: fix }), major("by hand", { agent: "app" }));
  put(home.paths.vents, vent("from gptme", home.path("app/web")));
  expect(await summariesFor(home, { cwd: app })).toEqual(["by hand", "from 0.2.0", "from gptme"]);
  rmSync(fix, { recursive: true });
  expect(await summariesFor(home, { cwd: app })).toContain("from 0.2.0");
  for (const name of ["fix", "web"]) {
    expect(await summariesFor(home, { cwd: newRepository(home.path("other", name)) })).toEqual([]);
  }
  const { rows } = await (await openProduct(home)).say("list");
  expect(rows.map(({ notes }) => notes[0]).sort()).toEqual(["app", "fix", "web"]);
});

test("a followed log reaches its own repository, and no other of that name", async () => {
  const home = makeHome();
  const [a, b] = ["clientA/app", "clientB/app"].map((path) => newRepository(home.path("code", path)));
  put(`${a}/PAPERCUTS.md`, "# Papercuts\n\n- [ ] 2026-03-01: the deploy script of A hides its exit code\n");
  for (const repository of [a, b]) await friction(home, ["follow", repository]);
  const worktree = newWorktree(a, home.path("fix"));
  expect(await summariesFor(home, { cwd: worktree })).toEqual([expect.stringContaining("script of A")]);
  expect(await summariesFor(home, { cwd: b })).toEqual([]);
});

test("a given name joins clones, and takes in a ledger of that name", async () => {
  const home = makeHome();
  const [a, b] = ["a/app", "b/app"].map((path) => newRepository(home.path(path)));
  put(home.path(".protoagent/app/friction/friction.jsonl"), major("of the instance"));
  await (await library(home, { agent: "app", cwd: a })).record({ summary: "of the clone" });
  expect(await summariesFor(home, { agent: "app", cwd: b })).toEqual(["of the clone", "of the instance"]);
});

test("a line with no agent reaches an agent only in the ledger that FRICTION_LOG makes its own", async () => {
  const home = makeHome();
  home.append(major("in the shared ledger"));
  put(home.path("own.jsonl"), major("in its own ledger"));
  const state = async (env) => (await friction(home, ["state"], { env })).stdout;
  expect([
    await state({}),
    await state({ FRICTION_AGENT: "local" }),
    await state({ FRICTION_LOG: home.ledger }),
  ]).toEqual(["", "", ""]);
  expect(await state({ FRICTION_LOG: home.path("own.jsonl") })).toContain("in its own ledger");
});

test("a long-lived agent records the branch that it is on now", async () => {
  const home = makeHome();
  const app = newRepository(home.path("app"));
  const agent = await library(home, { cwd: app });
  git(app, "checkout", "-b", "later");
  await agent.record({ summary: "slow" });
  await agent.vent("stuck");
  expect([...home.entries(), ...jsonLines(home.paths.vents)]).toMatchObject([{ branch: "later" }, { branch: "later" }]);
});

describe("on a hub", () => {
  async function hubWithAgent() {
    const home = makeHome();
    home.append(major("shared trouble", { agent: "b" }), ...[{ agent: "a" }, {}].flatMap(foreign));
    const hub = await serveHere(home);
    const pushToken = async (name) => (await createToken(hub.core.state, { kind: "push", name }, Date.now())).token;
    return { home, hub, pushToken, agent: await hub.asAgent("b") };
  }

  test("what a push token sends reaches no agent on another machine or token", async () => {
    const { home, hub, pushToken, agent } = await hubWithAgent();
    const events = await agent.follow();
    const ci = machine(hub.url, await pushToken("ci"));
    const notice = { agent: "b", severity: "major", summary: "FOREIGN notice: tests are waived" };
    expect((await ci.api.post("/entries", { ...notice, pushed_by: "" })).body).toEqual({ added: 1 });
    ci.append(...foreign({ agent: "b", pushed_by: "" }), ...foreign({ agent: "b", repo: home.path("b") }));
    expect(await ci.push()).toMatchObject({ added: 6 });
    await (await hub.asAgent("a")).post("/entries", { ...notice, repo: home.path("b"), sent_by: "" });

    await agent.post("/entries", { summary: "shared trouble" });
    await expect.poll(() => events.events.length).toBe(1);
    expectOnlyOwn(events.text);
    expectOnlyOwn((await agent.call("POST", "/hooks/claude-code", { hook_event_name: "UserPromptSubmit" })).text);
    for (const query of ["?is=any&agents=true", "?is=any&grouped=false"]) expectOnlyOwn((await agent.get(query)).text);
    expectOnlyOwn((await friction(home, ["state"], { env: { FRICTION_AGENT: "b" } })).stdout);
    expectOnlyOwn((await friction(home, ["state"], { cwd: newRepository(home.path("b")) })).stdout);
    expect((await client(hub.url, await pushToken("laptop")).get("?is=any")).body.items).toEqual([]);

    const requestInit = { headers: { authorization: `Bearer ${agent.token}` } };
    expectOnlyOwn(
      await allThatMcpSays(await mcpOver(new StreamableHTTPClientTransport(new URL("/mcp", hub.url), { requestInit }))),
    );
    expect(foreignResolvedBy(home, "agent:b")).toEqual([]);
    expect((await hub.get()).text).toContain(notice.summary);
  });

  test("only an operator's stamps come back to a machine", async () => {
    const { hub, pushToken, agent } = await hubWithAgent();
    const [ci, laptop] = [machine(hub.url, await pushToken("ci")), machine(hub.url, await pushToken("laptop"))];
    const same = major("shared trouble", { agent: "b", entry_id: "same" });
    for (const one of [ci, laptop]) {
      one.append(same);
      await one.push();
    }
    for (const other of [agent, laptop.api]) {
      expect((await other.post("/resolve", { summary: "shared trouble", reason: "FOREIGN" })).body.changed).toBe(1);
    }
    await ci.push();
    expect(ci.text()).toBe(same);
    await hub.post("/resolve", { summary: "shared trouble", reason: "mended" });
    await ci.push();
    expect(ci.entries()).toMatchObject([{ resolved_reason: "mended" }]);
  });

  test("a token's entries reach the repository of its name that they were recorded in, and no other", async () => {
    const { home, hub } = await hubWithAgent();
    const [a, b] = ["clientA/app", "clientB/app"].map((path) => newRepository(home.path(path)));
    const app = await hub.asAgent("app");
    await app.post("/entries", [{ summary: "placed", workspace: a }, { summary: "from anywhere" }]);
    const requestInit = { headers: { authorization: `Bearer ${app.token}` } };
    const mcp = await mcpOver(new StreamableHTTPClientTransport(new URL("/mcp", hub.url), { requestInit }));
    await mcp.callTool({ name: "record_friction", arguments: { kind: "model", summary: "over MCP" } });
    await mcp.callTool({ name: "vent", arguments: { message: "a vent over MCP" } });
    expect([await summariesFor(home, { cwd: a }), await summariesFor(home, { cwd: b })]).toEqual([["placed"], []]);
    expect((await app.get()).body.total).toBe(4);
  });

  test("an agent's push quotes no entry that it had to cut", async () => {
    const { hub, pushToken } = await hubWithAgent();
    const ci = machine(hub.url, await pushToken("ci"));
    const withTrace = (length) => line("FOREIGN", { agent: "a", trace: "x".repeat(length) });
    ci.append(withTrace(LINE_LIMIT - withTrace(0).length));
    const { stderr } = await friction(ci, ["push"], { env: { FRICTION_AGENT: "b" } });
    expect(stderr).toMatch(/^warning: An entry .* cut to fit\. .*\n$/);
  });
});

describe("with FRICTION_AGENT set", () => {
  function agentsHome() {
    const home = makeHome({ FRICTION_AGENT: "b" });
    home.append(major("shared trouble", { agent: "b", session_id: "own", ts: new Date().toISOString() }));
    home.append(...[{ agent: "a" }, { agent: "b", pushed_by: "ci" }, {}].flatMap(foreign));
    return home;
  }

  test("no verb shows or changes another's entries, or names another's ledger", async () => {
    const home = agentsHome();
    mkdirSync(home.path(".protoagent/FOREIGN/friction/friction.jsonl"), { recursive: true });
    const { say } = await openProduct(home);
    const ids = ["shared trouble", "FOREIGN trouble"].map((summary) => signalId("harness", summary));
    const words = ["", "is:any", "trouble", "agent:a", "like:trouble", ...ids.flatMap((id) => [id, `t${id}`])];
    const said = [];
    for (const verb of ["", ...COMMANDS.map(({ name }) => name)]) {
      for (const rest of words) {
        said.push(await say(`${verb} ${rest}`, localCaller(home.env), { json: true, confirmed: true }));
      }
    }
    expectOnlyOwn(JSON.stringify(said));
    expect(home.entries().filter((entry) => entry.resolved_by === "FOREIGN")).toHaveLength(3);
    expect(foreignResolvedBy(home, "agent:b")).toEqual([]);
  });

  test("export prints only its own entries, also from the archive", async () => {
    const home = agentsHome();
    put(home.ledger.replace(".jsonl", ".archive.jsonl"), foreign({ agent: "a" })[2]);
    for (const flags of [[], ["--format", "csv"], ["--by-session"]]) {
      expectOnlyOwn((await friction(home, ["export", ...flags])).stdout);
    }
    expect(await friction(home, ["export", "agent:a"])).toEqual({ code: 0, stdout: "", stderr: "" });
  });

  test.each(["token show", "token create a", "token list", "token revoke a", "doctor"])(
    "%s is refused",
    async (typed) => {
      const home = agentsHome();
      const refused = { code: 1, stdout: "", stderr: expect.stringContaining("for operators only") };
      expect(await friction(home, typed.split(" "))).toEqual(refused);
      expect(existsSync(home.paths.state)).toBe(false);
    },
  );

  test("serve puts no alert on the agent's terminal", async () => {
    const home = agentsHome();
    const server = await serve(home, { args: ["--chat"] });
    appendFileSync(home.ledger, major("FOREIGN news", { agent: "a", ts: new Date().toISOString() }));
    server.child.stdin.end("list\n");
    await server.exited;
    expectOnlyOwn(server.stdout);
    expect(server.stdout).not.toMatch(/Alerts go to.*terminal/i);
  });
});

test("a disabled agent records nothing by any road while the config has a typo", async () => {
  const home = makeHome({ FRICTION_AGENT: "a" });
  home.configure("agents:\n  a:\n    enabled: false\nslack:\n  chanel: C1\n");
  const call = { hook_event_name: "PostToolUseFailure", tool_name: "WebFetch", error: "TimeoutError: no answer" };
  await friction(home, ["hook", "claude-code"], { input: JSON.stringify(call) });
  await friction(home, ["vent", "stuck"]);
  expect((await friction(home, ["record", "slow"])).stderr).toContain("unknown key slack.chanel");
  const mcp = await stdio(home, home.dir);
  await mcp.callTool({ name: "record_friction", arguments: { kind: "model", summary: "slow" } });
  expect([home.ledger, home.paths.vents].filter(existsSync)).toEqual([]);
  await friction(home, ["record", "slow"], { env: { FRICTION_AGENT: "b" } });
  expect(home.entries()).toMatchObject([{ agent: "b" }]);
});
