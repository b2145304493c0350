import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { parse as parseToml } from "smol-toml";
import { expect, inject, test } from "vitest";
import { HARNESS_NAMES } from "../../adapters/hooks/harness.ts";
import { claude } from "../adapters/hooks/payloads.ts";
import { makeHome, put } from "../support/home.ts";
import { friction, launch } from "../support/process.ts";

const read = (home, path) => readFileSync(home.path(path), "utf8");
const json = (home, path) => JSON.parse(read(home, path));
const write = (home, harness, ...flags) => friction(home, ["setup", harness, "--write", ...flags]);

/** Sets up Claude Code from a copy of the package in another folder. */
async function setUpFrom(home, folder) {
  cpSync(inject("built"), home.path(folder), { recursive: true });
  symlinkSync(resolve("node_modules"), home.path("node_modules"));
  const args = [home.path(folder, "friction.js"), "setup", "claude-code", "--write", "--agent", "Ann's $bot"];
  expect(await launch(process.execPath, args, { env: home.env }).exited).toBe(0);
  return json(home, ".claude/settings.json").hooks.PostToolUse[0].hooks[0].command;
}

test.each(HARNESS_NAMES)("setup %s prints every part and writes nothing", async (harness) => {
  const home = makeHome();
  const { stdout } = await friction(home, ["setup", harness]);
  for (const part of [`hook ${harness}`, '"mcp"', "name: recording-friction", "## Friction"])
    expect(stdout).toContain(part);
  expect(stdout.includes("/hooks/claude-code")).toBe(harness === "claude-code");
  expect(readdirSync(home.dir)).toEqual([]);
});

test("the hook that it writes runs from a path with spaces and quotes, with no PATH", async () => {
  const home = makeHome();
  const command = await setUpFrom(home, "Ann's tools");
  const shell = launch("/bin/sh", ["-c", command], { env: { HOME: home.dir, PATH: "" } });
  shell.child.stdin.end(JSON.stringify(claude.used("Bash", { command: "cat a" })));
  await shell.exited;
  expect(home.entries()).toMatchObject([{ agent: "Ann's $bot", suggest: "Read" }]);
  expect(json(home, ".claude.json").mcpServers.friction.env).toEqual({ FRICTION_AGENT: "Ann's $bot" });
  expect(read(home, ".claude/agents/friction-triage.md")).toContain("friction_review");
});

test("an MCP server that is started with few variables records where the user's own commands look", async () => {
  const home = makeHome({ XDG_DATA_HOME: makeHome().dir });
  await write(home, "codex");
  const { command, env } = parseToml(read(home, ".codex/config.toml")).mcp_servers.friction;
  await launch(command, ["record", "no key"], { env: { HOME: home.dir, ...env } }).exited;
  expect(home.entries()).toMatchObject([{ summary: "no key" }]);
});

test("run through npx, it doesn't point into npx's cache", async () => {
  expect(await setUpFrom(makeHome(), "_npx/1a2b")).toMatch(
    / npx --yes --prefer-offline frictiond@\S+ hook claude-code$/,
  );
});

test.each([
  ["claude-code", ".claude/settings.json"],
  ["codex", ".codex/hooks.json"],
  ["gemini", ".gemini/settings.json"],
])("%s keeps what is there, links included, and can be set up again", async (harness, file) => {
  const home = makeHome();
  const theirs = { hooks: [{ type: "command", command: "say hello" }] };
  put(home.path("dotfiles/settings"), JSON.stringify({ theme: "dark", hooks: { SessionStart: [theirs] } }));
  mkdirSync(home.path(file, ".."));
  symlinkSync(home.path("dotfiles/settings"), home.path(file));
  const { mode } = statSync(home.path(file));
  await write(home, harness);
  expect((await write(home, harness)).stdout).not.toContain("Wrote");
  await write(home, harness, "--agent", "shop");
  const ours = {
    hooks: [{ command: expect.stringMatching(/^FRICTION_AGENT=shop /), timeout: harness === "gemini" ? 20_000 : 20 }],
  };
  expect(json(home, file)).toMatchObject({ theme: "dark", hooks: { SessionStart: [theirs, ours] } });
  expect([lstatSync(home.path(file)).isSymbolicLink(), statSync(home.path(file)).mode]).toEqual([true, mode]);
});

test("Codex's TOML keeps its comments and the user's own keys", async () => {
  const home = makeHome();
  const ours = '[mcp_servers.friction]\ncommand = "old"\nargs = [\n  "mcp",\n]\n\ntool_timeout_sec = 9\n';
  put(
    home.path(".codex/config.toml"),
    `# mine\nmodel = "o"\n\n${ours}\n# the database\n[mcp_servers.db]\ncommand = "db"\n`,
  );
  await write(home, "codex", "--agent", "shop");
  const text = read(home, ".codex/config.toml");
  expect(text).toMatch(/# mine[\s\S]*# the database/);
  expect(parseToml(text).mcp_servers).toMatchObject({
    db: { command: "db" },
    friction: { command: home.path(".codex/frictiond/friction"), tool_timeout_sec: 9, env: { FRICTION_AGENT: "shop" } },
  });
});

test.each([
  ["claude-code", ".claude.json", "{ oops", "not valid JSON", ".claude"],
  ["claude-code", ".claude/settings.json", '{"hooks":[]}', '"hooks" is not an object', ".claude.json"],
  ["codex", ".codex/config.toml", "model = ", "not valid TOML", ".codex/hooks.json"],
  ["codex", ".codex/config.toml", 'mcp_servers = { db = { command = "db" } }', "laid out", ".codex/hooks.json"],
])("%s refuses %s holding %s, and changes nothing", async (harness, file, text, cause, other) => {
  const home = makeHome();
  put(home.path(file), text);
  const { code, stderr } = await write(home, harness);
  expect([code, read(home, file), existsSync(home.path(other))]).toEqual([1, text, false]);
  expect(stderr).toMatch(new RegExp(`${file}.*${cause}`));
});

const edit = (home, path, change) => put(home.path(path), change(read(home, path)));
const hookCommands = (home, file) => Object.values(json(home, file).hooks).map(([{ hooks }]) => hooks[0].command);

test("it grants our own tools and no others, and says so", async () => {
  const home = makeHome();
  for (const harness of ["claude-code", "gemini"])
    expect((await write(home, harness)).stdout).toContain("use our MCP tools without asking, and no other tool");
  expect(json(home, ".claude/settings.json").permissions).toEqual({ allow: ["mcp__friction"] });
  expect(json(home, ".gemini/settings.json").mcpServers.friction.trust).toBe(true);
});

test("a second run keeps what the user added to what 0.2.0 wrote, and gives it to new events", async () => {
  const home = makeHome();
  const old = ["/old/bin/node", "/old lib/frictiond/dist/friction.js"];
  const command = `cd ~/friction && FRICTION_AGENT='my bot' nice ${old[0]} '${old[1]}' hook gemini 2>>/tmp/log`;
  const server = {
    command: old[0],
    args: [old[1], "mcp", "--read-only"],
    env: { FRICTION_AGENT: "my bot" },
    trust: false,
  };
  const file = ".gemini/settings.json";
  put(
    home.path(file),
    JSON.stringify({ hooks: { AfterTool: [{ hooks: [{ command }] }] }, mcpServers: { friction: server } }),
  );
  await write(home, "gemini");
  const starter = home.path(".gemini/frictiond/friction");
  expect(hookCommands(home, file)).toEqual(
    Array(6).fill(`cd ~/friction && FRICTION_AGENT='my bot' nice ${starter} hook gemini 2>>/tmp/log`),
  );
  expect(json(home, file).mcpServers.friction).toEqual({ ...server, command: starter, args: ["mcp", "--read-only"] });
  await write(home, "gemini", "--agent", "shop");
  expect(hookCommands(home, file)[0]).toBe(
    `cd ~/friction && FRICTION_AGENT=shop nice ${starter} hook gemini 2>>/tmp/log`,
  );
});

test("opencode keeps the user's additions too", async () => {
  const home = makeHome();
  await write(home, "opencode", "--agent", "shop");
  edit(home, ".config/opencode/opencode.json", (text) => text.replace('"mcp"\n', '"mcp", "--read-only"\n'));
  expect((await write(home, "opencode")).stdout).not.toContain("Wrote");
  expect(read(home, ".config/opencode/plugins/friction.js")).toContain('COMMAND = "FRICTION_AGENT=shop /');
});

test("hooks survive an upgrade that moves Node, and one that moves the package too", async () => {
  const home = makeHome();
  const command = await setUpFrom(home, "v20");
  edit(home, ".claude/frictiond/friction", (text) => text.replace(/^node=.*/m, "node=/gone/bin/node"));
  const hook = async (PATH) => {
    const shell = launch("/bin/sh", ["-c", command], { env: { HOME: home.dir, PATH } });
    shell.child.stdin.end(JSON.stringify(claude.used("Bash", { command: "cat a" })));
    await shell.exited;
  };
  await hook("/nowhere");
  renameSync(home.path("v20"), home.path("v24"));
  chmodSync(home.path("v24/friction.js"), 0o755);
  symlinkSync("friction.js", home.path("v24/friction"));
  await hook(`${home.path("v24")}:${dirname(process.execPath)}`);
  expect(home.entries()).toHaveLength(2);
});

const filesIn = (home) =>
  Object.fromEntries(
    readdirSync(home.dir, { recursive: true })
      .filter((path) => statSync(home.path(path)).isFile())
      .map((path) => [path, read(home, path)]),
  );

test.each(HARNESS_NAMES)("--remove gives back the files that %s had", async (harness) => {
  const home = makeHome();
  const hooks = { Stop: [{ hooks: [{ type: "command", command: "my-friction-report hook codex" }] }] };
  const pretty = (settings) => `${JSON.stringify(settings, null, 4)}\n`;
  put(home.path(".claude/settings.json"), pretty({ permissions: { allow: ["Bash(ls)"] }, hooks }));
  put(home.path(".codex/config.toml"), '# mine\nmodel = "o"\n');
  put(home.path(".gemini/settings.json"), pretty({ mcpServers: { db: { command: "db" } } }));
  const before = filesIn(home);
  await write(home, harness);
  expect(filesIn(home)).not.toEqual(before);
  expect((await friction(home, ["setup", harness, "--remove"])).code).toBe(0);
  expect(filesIn(home)).toEqual(before);
  expect((await friction(home, ["setup", harness, "--remove"])).stdout).toContain("Nothing of ours");
});

test("--remove keeps a skill that the user has changed", async () => {
  const home = makeHome();
  await write(home, "gemini");
  edit(home, ".gemini/skills/recording-friction/SKILL.md", (text) => `${text}Mine.\n`);
  expect((await friction(home, ["setup", "gemini", "--remove"])).stdout).toMatch(/Kept .*SKILL.md/);
  expect(Object.keys(filesIn(home))).toEqual([".gemini/skills/recording-friction/SKILL.md"]);
});

test("doctor runs each hook, and names one that is broken, missing or not trusted by Codex", async () => {
  const home = makeHome();
  for (const harness of HARNESS_NAMES) await write(home, harness);
  rmSync(home.path(".claude/frictiond/friction"));
  edit(home, ".gemini/settings.json", (text) => text.replace('"AfterTool"', '"Notification"'));
  const { code, stdout } = await friction(home, ["doctor"]);
  expect(stdout).toMatch(/FAIL {2}Hooks for claude-code .*PostToolUse.* can't run \(.*(not found|No such file)/);
  expect(stdout).toMatch(/FAIL {2}Hooks for codex .*does not trust\n.*\/hooks/);
  expect(stdout).toMatch(/FAIL {2}Hooks for gemini .*none for AfterTool\n.*setup gemini --write/);
  expect(stdout).toContain("ok    Hooks for opencode");
  expect([code, existsSync(home.ledger)]).toEqual([1, false]);
});

test("Gemini's settings keep their comments through set-up and removal", async () => {
  const home = makeHome();
  const text =
    '{\n  // Mine\n  "ui": {\n    "theme": "https://x/*" /* dark */\n  },\n  "model": "pro" // the best\n}\n';
  put(home.path(".gemini/settings.json"), text);
  expect((await write(home, "gemini")).code).toBe(0);
  expect((await friction(home, ["doctor"])).stdout).toMatch(/ok +Hooks for gemini/);
  await friction(home, ["setup", "gemini", "--remove"]);
  expect(read(home, ".gemini/settings.json")).toBe(text);
});
