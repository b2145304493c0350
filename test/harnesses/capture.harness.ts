import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { put } from "../support/home.ts";
import { openHarness } from "./rig.ts";

/** An `aws` whose credentials have expired, and a file that only looks like a failure. */
function furnish({ cwd }) {
  put(join(cwd, "bin/aws"), "echo 'An error occurred (ExpiredToken) when calling ListBuckets' >&2; exit 255");
  chmodSync(join(cwd, "bin/aws"), 0o755);
  put(join(cwd, "notes.txt"), "private words\nbash: line 1: jq: command not found\n");
}
const commands = ({ shell }) =>
  ["echo x && missing", "PATH=bin aws s3 ls", "sort -r notes.txt"].map((command) => shell(command));
const fromCommands = (tool) => [
  `minor harness tool '${tool}' raised CommandNotFound: missing`,
  `major harness tool '${tool}' raised AuthenticationError: aws`,
];

/** A scan of the real transcript adds nothing to what the hooks recorded, and without that finds all the same. */
async function expectScanToAgree({ friction, entries, home }) {
  const essentials = () =>
    entries().map(({ summary, agent, harness, session_id }) => ({ summary, agent, harness, session_id }));
  const fromHooks = essentials();
  await friction("scan");
  expect(essentials()).toEqual(fromHooks);
  rmSync(home.ledger);
  rmSync(home.paths.state, { recursive: true });
  await friction("scan");
  expect(essentials()).toEqual(fromHooks);
  expect(JSON.stringify(entries())).not.toContain("private");
}

test("Claude Code's failures are recorded", async () => {
  const rig = await openHarness("claude-code");
  furnish(rig);
  const file_path = join(rig.cwd, "notes.txt");
  await rig.run("work", [
    rig.shell("sleep 5", { timeout: 1000 }),
    ...commands(rig),
    rig.shell("cat notes.txt"),
    { tool: "Read", args: { file_path } },
    { tool: "Edit", args: { file_path, old_string: "private lines", new_string: "private text" } },
    { tool: "Read", args: { path: 1 } },
    { tool: "Teleport", args: {} },
    { tool: "Write", args: { file_path, content: "this needs an approval" } },
    rig.mcp("tracker", "fail", { error: "invalid_auth" }),
  ]);
  expect(rig.recorded()).toEqual([
    "major harness tool 'Bash' raised TimeoutError: sleep",
    ...fromCommands("Bash"),
    "minor harness used `cat` via Bash — Read does this",
    "minor harness tool 'Edit' raised StringNotFound",
    "minor model tool 'Read' raised InvalidArguments",
    "minor model tool 'Teleport' raised UnknownTool",
    "major harness tool 'mcp__tracker__fail' raised AuthenticationError",
  ]);
  await expectScanToAgree(rig);
});

test("Codex's failures are recorded, and a vent in its sandbox names the tool to use", async () => {
  const rig = await openHarness("codex");
  furnish(rig);
  const heard = await rig.run("work", [
    rig.shell(`${rig.home.path(".codex/frictiond/friction")} vent "no way out"`),
    ...commands(rig),
    { tool: "apply_patch", args: "*** Begin Patch\n*** Update File: notes.txt\n@@\n-private lines\n+b\n*** End Patch" },
    rig.mcp("tracker", "fail", { error: "invalid_auth" }),
  ]);
  expect(heard[1]).toContain("call the MCP tool");
  expect(rig.recorded()).toEqual([
    ...fromCommands("Bash"),
    "minor harness tool 'apply_patch' raised StringNotFound",
    "major harness tool 'mcp__tracker__fail' raised AuthenticationError",
  ]);
  await expectScanToAgree(rig);
});

test("Gemini CLI's failures are recorded", async () => {
  const rig = await openHarness("gemini");
  furnish(rig);
  await rig.run("work", [
    ...commands(rig),
    rig.shell("ls"),
    { tool: "read_file", args: { file_path: "absent.txt" } },
    rig.mcp("tracker", "fail", { error: "invalid_auth" }),
  ]);
  expect(rig.recorded()).toEqual([
    ...fromCommands("run_shell_command"),
    "minor harness used `ls` via run_shell_command — list_directory does this",
    "minor model tool 'read_file' raised FileNotFound",
    "major harness tool 'mcp_tracker_fail' raised AuthenticationError",
  ]);
  await expectScanToAgree(rig);
});

test("opencode's failures are recorded", async () => {
  const rig = await openHarness("opencode");
  furnish(rig);
  await rig.run("work", [
    rig.shell("sleep 5", { timeout: 500 }),
    ...commands(rig),
    rig.shell("cat notes.txt"),
    { tool: "edit", args: { filePath: "notes.txt", oldString: "no such lines", newString: "private text" } },
    { tool: "Teleport", args: {} },
    rig.mcp("tracker", "fail", { error: "invalid_auth" }),
  ]);
  expect(rig.recorded()).toEqual([
    "major harness tool 'bash' raised TimeoutError: sleep",
    ...fromCommands("bash"),
    "minor harness used `cat` via bash — read does this",
    "minor harness tool 'edit' raised StringNotFound",
    "minor model tool 'Teleport' raised UnknownTool",
    "major harness tool 'tracker_fail' raised AuthenticationError",
  ]);
});
