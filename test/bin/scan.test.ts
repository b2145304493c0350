import { appendFileSync, existsSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { HARNESSES } from "../../adapters/hooks/harnesses.ts";
import { archivePath } from "../../src/ledger/jsonl/archive.ts";
import { DAY } from "../../src/text/time.ts";
import { claude, codex, gemini } from "../adapters/hooks/payloads.ts";
import {
  claudeTranscript,
  codexCommand,
  codexHeading,
  geminiTranscript,
  YESTERDAY,
} from "../adapters/hooks/transcripts.ts";
import { startFakeSlack } from "../fakes/slack.ts";
import { line, makeHome, put } from "../support/home.ts";
import { friction, serve } from "../support/process.ts";

const CLAUDE = ".claude/projects/shop/one.jsonl";
const CODEX = ".codex/sessions/2026/03/01/rollout-1.jsonl";
const GEMINI = ".gemini/tmp/yard/chats/session-1.jsonl";
const noJq = (id) => [
  id,
  "Bash",
  { command: `jq .${id}` },
  "Exit code 127\nprivate output\nbash: jq: command not found",
];
const timeout = (id) => [id, "WebFetch", { url: `https://example.com/${id}`, prompt: "private" }, "Request timed out"];
const hook = (home, harness, payload) => friction(home, ["hook", harness], { input: JSON.stringify(payload) });
const summaries = (home) => home.entries().map(({ summary }) => summary);

function homeWith(files) {
  const home = makeHome();
  for (const [path, text] of Object.entries(files)) put(home.path(path), text);
  return home;
}

test("it records each harness's friction as it happened, once, and prints the worst", async () => {
  const edit = [
    "c",
    "Edit",
    { file_path: "a.ts", old_string: "private" },
    "String to replace not found.\nString: private",
  ];
  const home = homeWith({
    [CLAUDE]: claudeTranscript([noJq("a"), ["b", "Read", { file_path: "a.ts" }], edit]),
    ".claude/projects/shop/one/subagents/agent-1.jsonl": claudeTranscript([timeout("d")]),
    [CODEX]: codexHeading() + codexCommand("e", "aws s3 ls", 255, "ExpiredToken", { hasItem: false }),
    [GEMINI]: geminiTranscript([["f", "read_file", {}, "params must have required property 'file_path'"]]),
    ".gemini/tmp/yard/.project_root": "/nowhere/yard",
  });
  const dry = await friction(home, ["scan", "--dry-run"]);
  expect(dry.stdout).toMatch(/^Would record 5 entries from 4 transcripts.\n\nmajor {2}tool/);
  expect(existsSync(home.ledger)).toBe(false);

  const { code, stdout, stderr } = await friction(home, ["scan"]);
  expect([code, stderr]).toEqual([0, "Reading transcript 1 of 4: 1 of 1 MB\n"]);
  expect(stdout).toMatch(
    /^Recorded 5 entries[\s\S]*5 open signals[\s\S]*AuthenticationError: aws[\s\S]*CommandNotFound: jq/,
  );
  const entries = home.entries().sort((a, b) => a.summary.localeCompare(b.summary));
  expect(entries).toMatchObject([
    { agent: "depot", harness: "codex", branch: "main", resolution_owner: "operator" },
    { agent: "shop", harness: "claude-code", branch: "fix-cart", session_id: "session-1", source: "auto" },
    { summary: "tool 'Edit' raised StringNotFound" },
    { agent: "yard", harness: "gemini", kind: "model" },
    { summary: "tool 'WebFetch' raised TimeoutError" },
  ]);
  expect(Date.parse(entries[2].ts)).toBe(YESTERDAY + 2000);
  expect(readFileSync(home.ledger, "utf8")).not.toContain("private");
  expect((await friction(home, ["scan"])).stdout).toContain(
    "0 entries from 4 transcripts; 5 had been recorded already",
  );
});

test("it doubles nothing from a hook, from 0.2.0, from the archive or from a forked session", async () => {
  const start = Date.now();
  const home = homeWith({ [CLAUDE]: claudeTranscript([timeout("archived")], { start }) });
  await friction(home, ["scan"]);
  put(archivePath(home.ledger), `${JSON.stringify({ ...home.entries()[0], resolved_at: new Date().toISOString() })}\n`);
  put(home.ledger, "");

  const calls = [timeout("archived"), timeout("hooked"), noJq("old"), noJq("new")];
  put(home.path(CLAUDE), claudeTranscript(calls, { start }));
  put(home.path(".claude/projects/shop/two.jsonl"), claudeTranscript(calls, { start, sessionId: "fork" }));
  const absent = ["g2", "read_file", { file_path: "a" }, "File not found: /a"];
  put(home.path(GEMINI), geminiTranscript([["g1", "read_file", {}, "params must be an object"], absent], start));
  const old = { ts: new Date().toISOString(), source: "auto", tool: "Bash", session_id: "session-1", entry_id: "1" };
  home.append(line("tool 'Bash' raised CommandNotFound", old));
  await hook(home, "claude-code", { ...claude.failed("WebFetch", {}, "Request timed out"), tool_use_id: "hooked" });
  await hook(home, "gemini", gemini.used("read_file", absent[2], { error: { message: absent[3] } }));

  for (const _ of [1, 2]) await friction(home, ["scan"]);
  expect(summaries(home).slice(3)).toEqual([
    "tool 'Bash' raised CommandNotFound: jq",
    "tool 'read_file' raised InvalidArguments",
  ]);
});

test("what it finds alerts nobody", async () => {
  const slack = await startFakeSlack();
  onTestFinished(() => slack.close());
  const home = makeHome(slack.env);
  home.configure(slack.config);
  await serve(home);
  await slack.connected();
  put(home.path(CLAUDE), claudeTranscript([timeout("a")], { start: Date.now() }));
  expect((await friction(home, ["scan"])).stdout).toContain("Recorded 1 entry");
  await friction(home, ["record", "this one is news", "--severity", "major"]);
  await expect.poll(() => slack.posts.map(({ text }) => text)).toEqual([expect.stringContaining("this one is news")]);
});

test("it keeps to --since, to agents that record, and to the name that set-up gave", async () => {
  const home = homeWith({
    [CLAUDE]:
      claudeTranscript([noJq("a")], { start: YESTERDAY - 40 * DAY }) +
      claudeTranscript([timeout("b")], { start: YESTERDAY - 20 * DAY }),
    [CODEX]: codexHeading() + codexCommand("c", "rg x", 127, "rg: not found"),
  });
  home.configure({ agents: { depot: { enabled: false } } });
  await friction(home, ["setup", "claude-code", "--write", "--agent", "night shift"]);
  const found = async (...flags) => JSON.parse((await friction(home, ["scan", "--json", ...flags])).stdout).entries;
  expect([await found("--since", "7d"), await found(), await found("--since", "2001-01-01")]).toEqual([0, 1, 1]);
  expect(home.entries().map(({ agent }) => agent)).toEqual(["night shift", "night shift"]);
  expect(await friction(home, ["scan", "--since", "soon"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("30d"),
  });
  expect((await friction(makeHome(), ["scan"])).stdout).toMatch(/^No transcript.*\.claude\/projects/);
});

test("it skips what it doesn't know, and reads past a record of any size", async () => {
  const huge = (megabytes) => `${JSON.stringify({ image: "x".repeat(megabytes * 2 ** 20) })}\n`;
  const long = ["b", "fetch", { page: "é".repeat(2 ** 20) }, "HTTP 408"];
  const junk = 'null\n[1]\n\0{"cut\n{"message":{"content":[null,{"type":"tool_result"}]}}\n';
  const text = junk + claudeTranscript([noJq("a"), long]) + huge(40) + claudeTranscript([timeout("c")]).trimEnd();
  const home = homeWith({ [CLAUDE]: text });
  expect((await friction(home, ["scan"])).code).toBe(0);
  expect(summaries(home)).toHaveLength(3);
});

test("no record makes a reader throw", () => {
  const words = fc.constantFrom(
    ..."type payload item message content toolCalls result status id call_id name command output error".split(" "),
    ..."item_completed CommandExecution McpToolCall function_call function_call_output tool_use tool_result".split(" "),
  );
  const record = fc.object({ key: words, values: [words, fc.constantFrom(null, 1, true, "")], maxKeys: 8 });
  const readers = Object.values(HARNESSES).flatMap(({ transcriptReader }) => transcriptReader?.() ?? []);
  fc.assert(
    fc.property(record, (fields) => void expect(readers.flatMap((read) => read(fields))).toBeInstanceOf(Array)),
    { seed: 17, numRuns: 500 },
  );
});

test("Codex's hooks take from its transcript what was written since the prompt, and each call once", async () => {
  const home = homeWith({ [CODEX]: codexHeading() + codexCommand("before", "rg x", 127, "rg: not found") });
  const send = (payload) => hook(home, "codex", { ...payload, transcript_path: home.path(CODEX) });
  await send(claude.prompt());
  const output = "sh: 1: jq: not found";
  await send({ ...codex.used("Bash", { command: "jq" }, output), tool_use_id: "a" });
  const last = codexCommand("b", "aws s3 ls", 255, "ExpiredToken", { hasItem: false });
  appendFileSync(home.path(CODEX), codexCommand("a", "jq", 127, output) + last);
  for (const _ of [1, 2])
    expect(await send({ ...claude.prompt(), hook_event_name: "Stop" })).toEqual({ code: 0, stdout: "", stderr: "" });
  expect(summaries(home)).toEqual([
    "tool 'Bash' raised CommandNotFound: jq",
    "tool 'Bash' raised AuthenticationError: aws",
  ]);
});
