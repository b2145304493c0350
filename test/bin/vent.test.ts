import { existsSync, mkdirSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { jsonLines, makeHome, put } from "../support/home.ts";
import { friction } from "../support/process.ts";

const vent = (home, ...args) => friction(home, ["vent", ...args]);
const vents = (home) => jsonLines(home.paths.vents);
/** A line as gptme's vent.py writes it. */
const earlier = (home, seconds, message, fields = {}) =>
  `${JSON.stringify({ timestamp: new Date(Date.now() - 1000 * seconds).toISOString(), workspace: home.dir, message, ...fields })}\n`;

test("a vent has gptme's shape and path, and names the git root", async () => {
  const home = makeHome({ CLAUDECODE: "1", CC_SESSION_ID: "s-1" });
  mkdirSync(home.path("shop/.git"), { recursive: true });
  mkdirSync(home.path("shop/src"));
  const args = ["vent", " no key\u2028 password=abc123 ", "--resolution-owner", "tooling"];
  expect((await friction(home, args, { cwd: home.path("shop/src") })).code).toBe(0);
  expect(jsonLines(home.path(".local/share/gptme/friction-ledger.jsonl"))).toEqual([
    {
      timestamp: expect.stringMatching(/\+00:00$/),
      workspace: home.path("shop"),
      repo: home.path("shop"),
      message: "no key\u2028 password=[redacted]",
      resolution_owner: "tooling",
      harness: "claude-code",
      session_id: "s-1",
      agent: "shop",
      entry_id: expect.any(String),
    },
  ]);
  expect(statSync(home.paths.vents).mode & 0o777).toBe(0o600);
});

test.each([
  [["no key\nOwner: tooling."], "no key", "tooling"],
  [["no key\r\n**Type:** Type2b\n"], "no key", "architectural"],
  [["no key\nResolution: self", "--resolution-owner=upstream"], "no key", "upstream"],
  [["no key\nOwner: the platform team"], "no key\nOwner: the platform team", undefined],
  [["--type", "Type0", "no", "key"], "no key", "operator"],
  [["--force is ignored"], "--force is ignored", undefined],
  [["--yes", "no key", "--type", "Type1"], "no key", "self"],
])("%j", async (args, message, owner) => {
  const home = makeHome();
  await vent(home, ...args);
  expect(vents(home).map((line) => [line.message, line.resolution_owner])).toEqual([[message, owner]]);
});

test("an empty message exits 1, and a wrong owner is explained", async () => {
  const home = makeHome();
  expect([(await vent(home, "  ")).code, (await vent(home)).code]).toEqual([1, 1]);
  const wrong = await vent(home, "stuck", "--resolution-owner", "boss");
  expect(wrong).toMatchObject({ code: 2, stderr: expect.stringContaining("architectural") });
  expect(existsSync(home.paths.vents)).toBe(false);
});

test("the limits count gptme's own vents, and only this workspace's", async () => {
  const home = makeHome();
  const noise = earlier(home, 1, "x".repeat(50_000), { workspace: "/elsewhere" });
  put(home.paths.vents, earlier(home, 700, "old") + earlier(home, 300, "said") + noise + earlier(home, -9000, "ahead"));
  expect((await vent(home, "said")).code).toBe(3);
  expect((await vent(home, "old")).code).toBe(0);
  expect(await vent(home, "more")).toMatchObject({ code: 2, stderr: expect.stringMatching(/Wait \d+s/) });
  expect((await vent(home, "need a login", "--resolution-owner", "operator")).code).toBe(0);
  expect((await vent(home, "and approval", "--resolution-owner", "operator")).code).toBe(2);
});

test("twenty vents at one instant record one, and raise one loop alarm", async () => {
  const home = makeHome();
  const runs = await Promise.all(Array.from({ length: 20 }, (_, n) => vent(home, `stuck ${n}`)));
  expect(runs.map(({ code }) => code).sort()).toEqual([0, ...Array(19).fill(2)]);
  expect(vents(home)).toHaveLength(1);
  expect(runs.filter(({ stderr }) => stderr.includes("change course"))).toHaveLength(10);
  expect(home.entries()).toMatchObject([{ severity: "major", summary: expect.stringContaining("loop") }]);
});

test("vent and record obey each edit of the config, and a broken one costs no entry", async () => {
  const home = makeHome({ FRICTION_AGENT: "quiet" });
  home.configure({ agents: { quiet: { enabled: false } } });
  for (const verb of ["vent", "record"]) {
    expect(await friction(home, [verb, "stuck"])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("turned off"),
    });
  }
  expect([home.paths.vents, home.ledger].filter(existsSync)).toEqual([]);

  home.configure("friction: [");
  for (const verb of ["vent", "record"]) {
    expect(await friction(home, [verb, "stuck"])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("config.yaml"),
    });
  }
  expect([...vents(home), ...home.entries()]).toMatchObject(Array(2).fill({ agent: "quiet", workspace: home.dir }));
});

test("a ledger that can't be written is an error", async () => {
  const home = makeHome();
  mkdirSync(home.paths.vents, { recursive: true });
  expect(await vent(home, "stuck")).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("Can't write"),
  });
});
