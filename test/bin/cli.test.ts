import { existsSync, readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { ledgerLines } from "../../bench/corpus.ts";
import { jsonLines, line, makeHome, put } from "../support/home.ts";
import { friction, serve, start } from "../support/process.ts";

it("records, lists, resolves and undoes with no server and no config", async () => {
  const home = makeHome();
  expect(
    (await friction(home, ["record", "the", "build hangs", "--severity", "major", "--detail", "token=abc"])).code,
  ).toBe(0);
  expect(home.entries()).toMatchObject([{ summary: "the build hangs", severity: "major", detail: "token=[redacted]" }]);
  expect(await friction(home, [])).toEqual({
    code: 0,
    stdout: expect.stringMatching(/major {2}the build hangs/),
    stderr: "",
  });

  expect((await friction(home, ["resolve", "hangs", "reason:fixed it"])).code).toBe(0);
  expect(JSON.parse((await friction(home, ["list", "is:resolved", "--json"])).stdout).items).toMatchObject([
    { resolved_reason: "fixed it" },
  ]);
  expect((await friction(home, ["undo"])).code).toBe(0);
  expect(home.entries()[0].resolved_at).toBeUndefined();
});

it.each([
  [["timeout"], 2, "Unknown command"],
  [["3fa9c1d2"], 2, "friction show 3fa9c1d2"],
  [["help", "serve"], 0, "--chat"],
  [["setup"], 2, '"claude-code"'],
  [["list", "--severity", "major"], 2, "Filters: kind:, severity:"],
  [["resolve", "--force", "timeout"], 2, 'goes after "--"'],
  [["token", "create"], 2, "Usage: friction token create"],
  [["lis"], 2, "Did you mean list?"],
  [["show", "timeout"], 2, "Usage: friction show <id>"],
  [["status", "timeout"], 2, "Usage: friction status"],
  [["list", "--limit", "0"], 2, "whole number"],
  [["record", "x", "--kind", "tool"], 2, "harness, model"],
  [["resolve", "nothing like it"], 1, "No open signal matches"],
  [["--config", "nope.yaml"], 1, "does not exist"],
])("%j exits with %i and resolves nothing", async (args, code, message) => {
  const home = makeHome();
  home.append(line("timeout"), line("show timeout"));
  const result = await friction(home, args);
  expect([result.code, result.stdout + result.stderr]).toEqual([code, expect.stringContaining(message)]);
  expect(home.entries().some(({ resolved_at }) => resolved_at)).toBe(false);
});

it("needs --yes for a wide match", async () => {
  const home = makeHome();
  home.append(...Array.from({ length: 11 }, (_, n) => line(`noise ${n}`)));
  expect(await friction(home, ["resolve", "noise"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("--yes"),
  });
  expect(JSON.parse((await friction(home, ["resolve", "noise", "--yes", "--json"])).stdout).changed).toBe(11);
});

it("keeps an agent to its own entries, and ignores a config in the working directory", async () => {
  const home = makeHome({ FRICTION_AGENT: "a" });
  home.append(line("mine", { agent: "a" }), line("theirs", { agent: "b" }));
  put(home.path("config.yaml"), "not: [valid");
  expect(JSON.parse((await friction(home, ["list", "--json"])).stdout).items.map(({ summary }) => summary)).toEqual([
    "mine",
  ]);
});

describe("a ledger past max_entries", () => {
  const overfull = () =>
    [
      line("the major", { severity: "major" }),
      line("long resolved", { resolved_at: "2020-01-01T00:00:00Z" }),
      line("just resolved", { resolved_at: new Date().toISOString() }),
      ...Array.from({ length: 2300 }, () => line("noise")),
    ].join("");
  const archived = (home) => jsonLines(home.ledger.replace(".jsonl", ".archive.jsonl")).map(({ summary }) => summary);

  it("keeps every open entry, and archives those resolved over 30 days ago", async () => {
    const home = makeHome();
    home.append(overfull());
    expect((await friction(home, [])).stdout.split("\n")[1]).toContain("the major");
    expect([archived(home), home.entries().length]).toEqual([["long resolved"], 2302]);
  });

  it("is archived by the server too", async () => {
    const home = makeHome();
    await serve(home);
    home.append(overfull());
    await expect.poll(() => archived(home)).toEqual(["long resolved"]);
  });

  it("is left alone when FRICTION_LOG names it", async () => {
    const home = makeHome({ FRICTION_LOG: "~/log/shared.jsonl" });
    home.append(overfull());
    await friction(home, []);
    expect([readdirSync(home.path("log")), home.entries().length]).toEqual([["shared.jsonl"], 2303]);
  });
});

it.each(["slack", "discord"])("prints the steps to set up %s", async (platform) => {
  const home = makeHome();
  const { code, stdout } = await friction(home, ["setup", platform]);
  expect([code, stdout]).toEqual([0, expect.stringContaining("operators")]);
  expect(stdout).toContain(`The config is ${home.paths.config}, which you will need to create.`);
});

it.each([
  ["resolve", "--config --json --yes --limit"],
  ["serve", "--config"],
  ["token list", "--config --json"],
])("%s --help lists only the global options that it heeds", async (command, options) => {
  const { stdout } = await friction(makeHome(), [...command.split(" "), "--help"]);
  expect(stdout.split("Global Options:")[1].match(/--\w+/g).join(" ")).toBe(options);
});

it("shows in the demo an agent that waits for a reply, and one that takes a hint", async () => {
  const home = makeHome();
  const demo = start(home, ["demo", "--chat"], { env: { TMPDIR: home.dir } });
  await expect.poll(() => demo.stdout, { timeout: 30_000 }).toContain("Needs a human");
  for (const [, command] of demo.stdout.matchAll(/[Tt]ry: (.*)/g)) demo.child.stdin.write(`${command}\n`);
  await expect.poll(() => demo.stdout).toMatch(/billing stops waiting.*\n.*\n.*Reply: Go ahead/);
  await expect.poll(() => demo.stdout, { timeout: 30_000 }).toMatch(/hits it once more.*\n.*Hint: Run the browser/);
  demo.child.stdin.end();
  expect(await demo.exited).toBe(0);
});

it("runs a demo that touches nothing of the user's and clears up after itself", async () => {
  const home = makeHome({ SLACK_BOT_TOKEN: "unused" });
  put(home.path("tmp/keep"), "");
  const demo = start(home, ["demo", "--chat"], { env: { TMPDIR: home.path("tmp") } });
  demo.child.stdin.end("/friction\n");
  expect(await demo.exited).toBe(0);
  expect([demo.stdout, demo.stderr]).toEqual([
    expect.stringMatching(/ready[\s\S]*open signals[\s\S]*TimeoutError/),
    "",
  ]);
  expect([existsSync(home.path(".local")), readdirSync(home.path("tmp"))]).toEqual([false, ["keep"]]);
});

it("does not start on a bad config, and names the line", async () => {
  const home = makeHome();
  home.configure("http:\n  prot: 1\n");
  expect(await friction(home, ["serve"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("line 2: unknown key http.prot"),
  });
});

it("keeps --limit and --config in the commands that it suggests", async () => {
  const home = makeHome();
  home.append(line("one"), line("two"));
  put(home.path("other.yaml"), "");
  const { stdout } = await friction(home, ["list", "--limit", "1", "--config", "other.yaml"]);
  expect(stdout).toContain("Next: friction list page:2 --limit 1 --config other.yaml\n");
});

it("a server that is told to stop does not finish grouping first", async () => {
  const home = makeHome();
  home.append([...ledgerLines(30_000, 30_000)].join("\n"), "\n");
  const server = await serve(home);
  expect(await server.stop()).toBe(0);
  expect(readdirSync(home.paths.state)).toContain("alerts.jsonl");
  expect(readdirSync(home.paths.state)).not.toContain("theme-ids.jsonl");
});
