import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { serveHook } from "../../../adapters/hooks/serve-hook.ts";
import { openProduct } from "../../support/core.ts";
import { line, makeHome } from "../../support/home.ts";
import { claude, codex, gemini } from "./payloads.ts";

async function open(harness, config = {}) {
  const home = makeHome();
  home.configure(config);
  const product = await openProduct(home);
  const send = async (payload, options = {}) => {
    await product.core.catchUp();
    return (await serveHook(harness, payload, { core: product.core, ...options }))?.hookSpecificOutput
      .additionalContext;
  };
  const recorded = () =>
    existsSync(home.ledger)
      ? home.entries().map(({ severity, kind, summary }) => `${severity} ${kind} ${summary}`)
      : [];
  return { ...product, home, send, recorded };
}

const shell = (output) => ({ llmContent: `<untrusted_context>\n${output}\n</untrusted_context>` });

test.each([
  ["claude-code", claude.used("Bash", { command: "cat a" }), "minor harness used `cat` via Bash — Read does this"],
  ["claude-code", claude.used("Bash", { command: "grep a b" }), undefined],
  ["claude-code", claude.failed("Bash", { command: "npm test" }, "Exit code 1\nCommand timed out after 5s"), undefined],
  [
    "claude-code",
    claude.failed("Bash", { command: "jq ." }, "Exit code 127\njq: command not found"),
    "minor harness tool 'Bash' raised CommandNotFound: jq",
  ],
  [
    "claude-code",
    claude.failed("Bash", { command: "make" }, "Exit code 143\nCommand timed out after 2m 0s"),
    "major harness tool 'Bash' raised TimeoutError: make",
  ],
  [
    "claude-code",
    claude.failed("Read", { file_path: "/a" }, "File does not exist."),
    "minor model tool 'Read' raised FileNotFound",
  ],
  [
    "claude-code",
    claude.failed(
      "Bash",
      { command: "make" },
      "Exit code 2\nmake: protoc: No such file or directory\nmake: *** [Makefile:3: all] Error 127",
    ),
    "minor harness tool 'Bash' raised CommandNotFound: protoc",
  ],
  ["claude-code", claude.failed("WebFetch", {}, "timed out", true), undefined],
  ["claude-code", claude.refused("Nope", {}, "No such tool available"), "minor model tool 'Nope' raised UnknownTool"],
  ["claude-code", claude.refused("Bash", { command: "cat a" }, "Cancelled: parallel tool call errored"), undefined],
  ["claude-code", claude.failed("mcp__friction__vent", {}, "Not recorded"), undefined],
  [
    "codex",
    codex.used("Bash", { command: "sed -i s/a/b/ f" }),
    "minor harness used `sed` via Bash — apply_patch does this",
  ],
  ["codex", codex.used("Bash", { command: "cat a" }, "bash: line 1: jq: command not found\n"), undefined],
  ["codex", codex.used("Bash", { command: "grep jq log" }, "bash: line 1: jq: command not found\n"), undefined],
  [
    "codex",
    codex.used("Bash", { command: "jq" }, "/bin/bash: line 1: jq: command not found\n"),
    "minor harness tool 'Bash' raised CommandNotFound: jq",
  ],
  [
    "codex",
    codex.used("mcp__db__query", {}, { isError: true, content: [{ text: "Unauthorized" }] }),
    "major harness tool 'mcp__db__query' raised AuthenticationError",
  ],
  [
    "codex",
    codex.used("python", { code: "1" }),
    "minor harness reached for escape hatch 'python' — candidate for a first-class tool",
  ],
  [
    "gemini",
    gemini.used("run_shell_command", { command: "ls" }),
    "minor harness used `ls` via run_shell_command — list_directory does this",
  ],
  ["gemini", gemini.used("run_shell_command", { command: "make" }, shell("Output: timeout\nExit Code: 2")), undefined],
  [
    "gemini",
    gemini.used("run_shell_command", { command: "jq" }, shell("Output: no\nExit Code: 127")),
    "minor harness tool 'run_shell_command' raised CommandNotFound: jq",
  ],
  [
    "gemini",
    gemini.used("read_file", {}, { error: { message: "/a", type: "file_not_found" } }),
    "minor model tool 'read_file' raised FileNotFound",
  ],
  ["gemini", gemini.used("replace", {}, { error: { message: "No.", type: "policy_violation" } }), undefined],
])("%s, call %#, reported twice", async (harness, payload, expected) => {
  const { send, recorded, log } = await open(harness);
  expect([await send(payload), await send(payload)]).toEqual([undefined, undefined]);
  expect(recorded()).toEqual(expected ? [expected] : []);
  expect(log.lines).toEqual([]);
});

test("a tool counts once it is listed or this agent has used it", async () => {
  const { send, home } = await open("claude-code", { friction: { tools: ["Glob"] } });
  await send(claude.used("Grep", { pattern: "a" }));
  await send(claude.used("Bash", { command: "grep a b" }), { agent: "other" });
  for (const command of ["grep a b", "ls"]) await send(claude.used("Bash", { command }));
  expect(home.entries()).toMatchObject([
    { suggest: "Grep", tool: "Bash", source: "auto", detail: '{"command":"grep a b"}', agent: "shop" },
    { suggest: "Glob", harness: "claude-code", session_id: "session-1", workspace: "/nowhere/shop" },
  ]);
});

test("an exempt tool's errors are still captured, and a disabled agent's are not", async () => {
  const config = { friction: { escape_hatch_exempt: ["Bash", "python"] }, agents: { off: { enabled: false } } };
  const { send, recorded } = await open("claude-code", config);
  await send(claude.used("Bash", { command: "cat a" }));
  await send(claude.failed("python", {}, "KeyError: 3"));
  await send(claude.failed("python", {}, "timed out"), { agent: "off" });
  expect(recorded()).toEqual(["minor harness tool 'python' raised KeyError"]);
});

test("the working state is sent again only when it changed or the context was reset", async () => {
  const { send, home } = await open("claude-code");
  expect(await send(claude.start("startup"))).toBeUndefined();
  home.append(line("no key", { severity: "major", agent: "shop" }));
  const block = await send(claude.prompt());
  expect(block).toContain("- [major] no key");
  expect([await send(claude.prompt()), await send(claude.start("resume"))]).toEqual([undefined, undefined]);
  expect(await send(claude.start("compact"))).toBe(block);
  expect(await send({ ...claude.prompt(), session_id: "session-2" })).toBe(block);
  expect(await send(claude.prompt(), { agent: "other" })).toBeUndefined();
  expect(await send(claude.prompt(), { scope: () => false })).toBeUndefined();
  home.append(line("no key", { agent: "shop" }));
  expect(await send(claude.prompt())).toContain("[major x2]");
});

test("Gemini CLI's context is reset by a manual compression only", async () => {
  const { send, home } = await open("gemini");
  home.append(line("no key", { severity: "major", agent: "shop" }));
  const block = await send(gemini.prompt());
  await send(gemini.compress("auto"));
  expect(await send(gemini.prompt())).toBeUndefined();
  await send(gemini.compress("manual"));
  expect([block, await send(gemini.prompt())]).toEqual(Array(2).fill(expect.stringContaining("no key")));
});

test("an expired credential waits for the operator", async () => {
  const { send, home } = await open("claude-code");
  await send(claude.failed("Bash", { command: "aws s3 ls" }, "Exit code 255\nprivate\nAn error (ExpiredToken)"));
  expect(home.entries()).toMatchObject([{ severity: "major", resolution_owner: "operator" }]);
  expect(home.entries()[0].detail).not.toContain("private");
});

const redTest = (why = "1 failed") =>
  claude.failed(
    "Bash",
    { command: "npm test", description: `${Math.random()}` },
    `Exit code 1\n${why} in ${Date.now()} ms`,
  );

test("the third like failure is a loop, which is recorded and told once", async () => {
  const { send, recorded } = await open("claude-code");
  const first = redTest();
  for (const payload of [first, first, claude.used("Read", {}), redTest(), { ...redTest(), agent_id: "helper" }])
    expect(await send(payload)).toBeUndefined();
  expect(await send(redTest())).toContain("You are looping");
  expect(await send(redTest())).toBeUndefined();
  expect(recorded()).toEqual(["minor model looped on tool 'Bash', failing the same way three times: npm"]);
});

test.each([
  ["an edit", claude.used("Edit", {})],
  ["an edit through the shell", claude.used("Bash", { command: "sed -i s/a/b/ f" })],
  ["an install", claude.used("Bash", { command: "cd web && npm install zod" })],
  ["a checkout", claude.used("Bash", { command: "git checkout main" })],
  ["a formatter", claude.used("Bash", { command: "npx prettier --write ." })],
  ["another error", redTest("no such module")],
])("%s between the tries is no loop", async (_, between) => {
  const { send, recorded } = await open("claude-code");
  for (const payload of [redTest(), redTest(), between, redTest()]) expect(await send(payload)).toBeUndefined();
  expect(recorded().join()).not.toContain("looped");
});
