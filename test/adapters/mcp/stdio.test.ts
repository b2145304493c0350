import { mkdirSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { jsonLines, line, makeHome } from "../../support/home.ts";
import { builtCommand, friction } from "../../support/process.ts";

async function connect(flags = [], config = undefined) {
  const home = makeHome({ FRICTION_AGENT: "shop" });
  if (config) home.configure(config);
  const client = new Client({ name: "test", version: "1" });
  const args = [builtCommand(), "mcp", ...flags];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: home.env, cwd: home.dir }));
  onTestFinished(() => client.close());
  const call = async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return `${isError ? "ERROR " : ""}${content[0].text}`;
  };
  return { home, client, call };
}

test("a client records, reviews, resolves and vents", async () => {
  const { home, call } = await connect();
  const summary = "deploy.sh exits 0 when the upload fails";
  const first = await call("record_friction", {
    kind: "harness",
    summary,
    severity: "major",
    resolution_owner: "tooling",
  });
  const [, id] = /\[([0-9a-f]{8})\]/.exec(first);
  expect(first).not.toContain("merge_friction");
  const again = await call("record_friction", { kind: "model", summary: "deploy.sh exits 0 although upload failed" });
  expect(again).toContain(`something like it:\n- [${id}] x1 (open)`);
  expect(await call("friction_review")).toMatch(new RegExp(`harness=1 model=1\n- \\[${id}\\] major`));
  expect(await call("friction_review", { kind: "model" })).not.toContain(id);
  const reviewed = (filter) => call("friction_review", { filter });
  expect(await reviewed("severity:major owner:tooling since:1h upload")).toMatch(new RegExp(`^1 signal.*\n- \\[${id}`));
  for (const filter of ["before:1h", "agent:another", "tag:ci", "is:resolved", "download"]) {
    expect(await reviewed(filter)).toBe("No friction to review.");
  }
  expect(await reviewed("since:soon")).toMatch(/^ERROR since:soon is not a duration/);

  expect(await call("resolve_friction", { summary: "nothing like it" })).toMatch(
    new RegExp(`^ERROR No match[^]*${id}`),
  );
  expect(await call("resolve_friction", { id, reason: "pipefail" })).toContain("Resolved 1 entry");
  expect(await call("resolve_friction", { summary: "WHEN THE  upload" })).toContain("already resolved");
  expect(await call("friction_review")).not.toContain(id);
  expect(await call("friction_review", { include_resolved: true })).toContain("by agent:shop");
  expect(home.entries()[0]).toMatchObject({ agent: "shop", resolution_owner: "tooling", resolved_reason: "pipefail" });

  expect(await call("vent", { message: "no key", resolution_owner: "operator" })).toContain("recorded");
  expect(await call("vent", { message: "still none" })).toMatch(/^ERROR .*Wait \d+s/);
  expect(await call("resolve_friction", { summary: "no key" })).toContain("Resolved 1 entry");
  expect(jsonLines(home.paths.vents)).toMatchObject([{ message: "no key", resolved_by: "agent:shop" }]);
});

test("an agent reaches only its own entries, and not too many at once", async () => {
  const { home, call } = await connect();
  const many = Array.from({ length: 11 }, (_, n) => line(`flaky ${n}`, { agent: "shop" }));
  home.append(
    ...many,
    line("shared", { agent: "shop" }),
    line("shared", { agent: "other" }),
    line("theirs", { agent: "other" }),
  );
  expect(await call("friction_review")).not.toContain("theirs");
  expect(await call("resolve_friction", { summary: "theirs" })).toContain("No match");
  expect(await call("resolve_friction", { summary: "flaky" })).toMatch(/^ERROR .*more than 10[\s\S]*flaky 3/);
  expect(await call("resolve_friction", { summary: "sh" })).toContain("under 3 characters");
  expect(await call("resolve_friction", {})).toMatch(/^ERROR Give/);
  await call("resolve_friction", { summary: "shared" });
  expect(home.entries().filter((entry) => entry.resolved_at)).toMatchObject([{ summary: "shared", agent: "shop" }]);
});

test("bad input, a ledger that can't be written and enabled: false are each answered", async () => {
  const { home, call } = await connect();
  expect(await call("record_friction", { kind: "other", summary: "a" })).toMatch(/^ERROR .*harness/s);
  expect(await call("record_friction", { kind: "model", summary: " " })).toMatch(/^ERROR .*empty/);
  mkdirSync(home.ledger, { recursive: true });
  expect(await call("record_friction", { kind: "model", summary: "a" })).toMatch(/^ERROR Can't/);
  expect(await call("friction_review")).toContain("Warning: Can't read");
  home.configure({ friction: { enabled: false } });
  expect(await call("record_friction", { kind: "model", summary: "a" })).toContain("turned off");
});

test("a config that is broken from the start costs no entry, and counts once it is mended", async () => {
  const { home, call } = await connect([], "friction:\n  enabeld: true\n");
  expect(await call("record_friction", { kind: "model", summary: "a" })).toContain("Recorded");
  expect(await call("friction_review")).toMatch(/Warning: .*enabeld/);
  home.configure({ friction: { enabled: false } });
  expect(await call("friction_review")).toContain("turned off");
});

test("--read-only offers the review and the triage prompt", async () => {
  const { home, client } = await connect(["--read-only"]);
  home.append(
    line("no deploy key", { severity: "major", agent: "shop" }),
    line("theirs", { severity: "major", agent: "other" }),
  );
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["friction_review"]);
  const { text } = (await client.getPrompt({ name: "friction_triage" })).messages[0].content;
  expect(text).toContain("no deploy key");
  expect(text).not.toContain("theirs");
});

test("the server ends with its input", async () => {
  expect(await friction(makeHome(), ["mcp"])).toEqual({ code: 0, stdout: "", stderr: "" });
});

test("an entry has the harness that calls, and the session that its hook or its request names", async () => {
  const home = makeHome({ CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "inherited" });
  const record = async (name, summary, _meta = undefined) => {
    const client = new Client({ name, version: "1" });
    const args = [builtCommand(), "mcp"];
    await client.connect(new StdioClientTransport({ command: process.execPath, args, env: home.env, cwd: home.dir }));
    await client.callTool({ name: "record_friction", arguments: { kind: "harness", summary }, _meta });
    await client.close();
  };
  const call = { tool_name: "mcp__friction__record_friction", tool_input: { summary: "after a clear" } };
  const input = JSON.stringify({ hook_event_name: "PreToolUse", session_id: "current", cwd: home.dir, ...call });
  await friction(home, ["hook", "claude-code"], { input });
  await record("claude-code", "after a clear");
  await record("claude-code", "with no hook");
  await record("codex-mcp-client", "nested", { sessionId: "thread" });
  await record("gemini-cli-mcp-client", "nested, with no hook");
  expect(home.entries().map(({ harness, session_id }) => `${harness} ${session_id}`)).toEqual([
    "claude-code current",
    "claude-code inherited",
    "codex thread",
    "gemini undefined",
  ]);
});
