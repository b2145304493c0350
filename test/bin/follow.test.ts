import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git, newRepository, newWorktree } from "../support/git.ts";
import { line, makeHome, put } from "../support/home.ts";
import { friction } from "../support/process.ts";

const LOG =
  "# Papercuts\n\n- 2026-08-22 — The lint task needs a build first\n- [x] 2026-08-23 — The seed script needs Docker\n";
const CUT = {
  kind: "cut",
  id: "pc_1",
  ts: "2026-07-10T03:09:22Z",
  agent: "codex",
  text: "The deploy key expired",
  tags: ["ops"],
  severity: "major",
};
const ESSAY = "# Friction\n\nI tried the new API for an afternoon, and liked most of what I saw there.\n";

function withCode() {
  const home = makeHome();
  const [shop, api] = ["shop", "acme/api"].map((name) => newRepository(home.path("code", name)));
  put(join(shop, "papercuts.md"), LOG);
  put(join(api, ".papercuts.jsonl"), `${JSON.stringify(CUT)}\n`);
  const json = async (...args) => JSON.parse((await friction(home, [...args, "--json"])).stdout);
  const summaries = async (...filters) => (await json("list", ...filters)).items.map(({ summary }) => summary).sort();
  return { home, shop, api, json, summaries };
}

test("follow prints each log of a folder, and adds the folder beside protoAgent's usual places", async () => {
  const { home, shop, api, summaries } = withCode();
  put(join(api, "docs/FRICTION.md"), ESSAY);
  put(join(api, ".agents/friction-log/20260801101500-x/friction.md"), "---\ntitle: The codegen is stale\n---\n");
  put(join(shop, "packages/web/FRICTION_LOG.txt"), "2026-08-01: The bundler hangs on save\n");
  put(join(shop, "node_modules/dep/PAPERCUTS.md"), LOG);
  put(join(shop, ".git/PAPERCUTS.md"), LOG);
  put(home.path("private.md"), "- 2026-08-01 — Something private\n");
  symlinkSync(home.path("private.md"), join(shop, "FRICTION.md"));
  put(home.path(".protoagent/bot/friction/friction.jsonl"), line("From protoAgent"));
  git(shop, "add", "papercuts.md");
  git(shop, "commit", "--message=Log");
  newWorktree(shop, home.path("code/shop-2"));

  const dry = await friction(home, ["follow", "code", "--dry-run"]);
  expect(dry.stdout).toContain("5 logs: 4 open, 1 resolved");
  expect(dry.stdout).toMatch(/~\/code\/shop\/papercuts.md +markdown +1 open, 1 resolved/);
  expect(dry.stdout).toMatch(/friction-log +frog +1 open/);
  expect(dry.stdout).toMatch(/FRICTION.md .* prose/);
  expect([home.paths.config, home.paths.state].filter(existsSync)).toEqual([]);

  expect((await friction(home, ["follow", "code"])).stdout).toContain(
    "Added ~/code, ~/code/shop/packages/web/FRICTION_LOG.txt",
  );
  expect((await friction(home, ["follow", "code"])).stdout).toContain("followed already");
  put(join(newRepository(home.path("code/later")), "Friction.md"), "- 2026-08-30 — A later log\n");
  expect(await summaries()).toEqual([
    "A later log",
    "From protoAgent",
    "The bundler hangs on save",
    "The codegen is stale",
    "The deploy key expired",
    "The lint task needs a build first",
  ]);
  const doctor = await friction(home, ["doctor"]);
  expect(doctor).toMatchObject({ code: 0, stdout: expect.stringContaining(".papercuts.jsonl (papercuts, 1 entry)") });

  expect((await friction(home, ["unfollow", api])).stderr).toContain("is followed as a part of");
  await friction(home, ["unfollow", "code"]);
  expect(await summaries()).toEqual(["From protoAgent"]);
});

test("the config keeps its comments, and a list of ledgers gains nothing else", async () => {
  const { home } = withCode();
  const config = "# Ours.\nledgers:\n  # The bot.\n  - ~/bot.jsonl # Busy.\nhttp:\n  port: 0 # Any.\n";
  home.configure(config);
  await friction(home, ["follow"], { cwd: home.path("code/shop") });
  expect(readFileSync(home.paths.config, "utf8")).toBe(config.replace("http:", "  - ~/code/shop\nhttp:"));
  await friction(home, ["unfollow", "code/shop"]);
  expect(readFileSync(home.paths.config, "utf8")).toBe(config);
});

test("a path that is missing, or is no log, is refused", async () => {
  const home = makeHome();
  put(home.path("main.py"), "print(1)\n");
  expect(await friction(home, ["follow", "nothing"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no file or folder"),
  });
  expect(await friction(home, ["follow", "main.py"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no friction log"),
  });
  expect(existsSync(home.paths.config)).toBe(false);
});

test("bare friction offers the command inside a repository with a log", async () => {
  const { home, shop } = withCode();
  put(join(shop, "src/a.ts"), "");
  expect((await friction(home, [], { cwd: join(shop, "src") })).stdout).toContain(
    "papercuts.md. To read it: friction follow ..",
  );
  expect((await friction(home, [])).stdout).not.toContain("To read it");
});

test("a log of any name may stand under ledgers, and one that is deleted from a folder resolves", async () => {
  const { home, shop, json, summaries } = withCode();
  put(home.path("notes/cuts.jsonl"), `${JSON.stringify({ ...CUT, text: "Named freely" })}\n`);
  home.configure({
    ledgers: ["~/code/shop", { name: "me", path: "~/notes/cuts.jsonl" }, "~/code/*/*/.papercuts.jsonl"],
  });
  expect(await summaries("agent:me")).toEqual(["Named freely"]);
  expect(await summaries("agent:api")).toEqual([CUT.text]);
  rmSync(join(shop, "papercuts.md"));
  expect((await json("list", "is:resolved", "lint")).items).toMatchObject([
    { resolved_reason: "Removed from the source." },
  ]);
});

test("an entry of a log is resolved, undone, exported and given to its own repository's agent alone", async () => {
  const { home, shop, api, summaries } = withCode();
  home.configure({ ledgers: ["~/code"] });
  const worktree = newWorktree(api, home.path("elsewhere"));
  const stateIn = async (cwd) => (await friction(home, ["state"], { cwd })).stdout;
  expect(await stateIn(worktree)).toContain(CUT.text);
  expect(await stateIn(shop)).toBe("");
  expect(await stateIn(newRepository(home.path("code/other/api")))).toBe("");

  await friction(home, ["resolve", "deploy key", "reason:renewed"]);
  expect(await stateIn(api)).toBe("");
  expect(JSON.parse((await friction(home, ["export", "repo:acme/api"])).stdout)).toMatchObject({
    agent: "api",
    repo: api,
    branch: "main",
    tags: ["ops"],
    harness: "codex",
    logged_in: `${api}/.papercuts.jsonl:1`,
    resolved_reason: "renewed",
  });
  await friction(home, ["undo"]);
  expect(await summaries("tag:ops")).toEqual([CUT.text]);
  expect(readFileSync(join(api, ".papercuts.jsonl"), "utf8")).toBe(`${JSON.stringify(CUT)}\n`);
});

test("record keeps the repository, the branch and each --tag", async () => {
  const { home, shop } = withCode();
  await friction(home, ["record", "The cache is cold", "--tag", "ci", "--tag", "slow, ci"], { cwd: shop });
  expect(home.entries()).toMatchObject([{ repo: shop, branch: "main", tags: ["ci", "slow"] }]);
});
