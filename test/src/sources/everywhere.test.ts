import { appendFileSync, chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openProduct } from "../../support/core.ts";
import { git, newRepository } from "../../support/git.ts";
import { line, makeHome, put } from "../../support/home.ts";
import { asOrdinaryUser } from "../../support/ordinary-user.ts";
import { major, makeRig } from "../alerts/rig.ts";
import { machine, startHub } from "../hub/rig.ts";

const cut = (id, text, fields = {}) =>
  `${JSON.stringify({ kind: "cut", id, ts: "2026-07-10T03:09:22Z", agent: "codex", text, severity: "major", ...fields })}\n`;

function withLog(home, name, text) {
  const repo = newRepository(home.path("code", name));
  put(join(repo, ".papercuts.jsonl"), text);
  return { repo, path: join(repo, ".papercuts.jsonl") };
}

test("only a new major of a log alerts: not its history, a fresh clone, or one that comes back", async () => {
  const rig = makeRig({ ledgers: ["~/code"] });
  const { repo, path } = withLog(rig.home, "shop", cut("1", "old"));
  git(repo, "add", ".");
  git(repo, "commit", "--message=Log");
  await rig.start();
  await rig.during("running", () => appendFileSync(path, cut("2", "appended")));
  await rig.during("running", () => git(rig.home.dir, "clone", repo, "code/clone"));
  await rig.during("running", () => withLog(rig.home, "new", cut("3", "first of a new log", { ts: rig.now() })));
  const whole = readFileSync(path, "utf8");
  await rig.during("running", () => put(path, cut("4", "on another branch", { severity: "minor" })));
  expect(await rig.say("list is:resolved")).toContain("appended");
  await rig.during("running", () => put(path, whole));
  expect(await rig.say("list")).toContain("appended");
  await rig.whileDown();
  expect(rig.summaries()).toEqual(["appended", "first of a new log"]);
  expect(await rig.say("list repo:clone")).toContain("old");
});

test("a server hears of an edit, and of a new log, without being asked", async () => {
  const home = makeHome();
  const { path } = withLog(home, "shop", cut("1", "one"));
  home.configure({ ledgers: ["~/code"] });
  const { view } = await openProduct(home, { watch: true });
  appendFileSync(path, cut("2", "two"));
  withLog(home, "api", cut("3", "three"));
  await expect.poll(() => view.signals().length, { timeout: 20_000 }).toBe(3);
});

test("routes match a repository and a tag", async () => {
  const routes = [
    { match: { repo: "client/app", tag: "DB" }, to: { slack: "C0BOTH" } },
    { match: { repo: "app" }, to: { slack: "C0APP" } },
  ];
  const rig = await makeRig({ alerts: { routes } }).start();
  await rig.add(
    major("both", { repo: "/src/client/app", tags: ["ci", "db"] }),
    major("repo", { repo: "C:\\src\\other\\app", tags: ["db"] }),
    major("neither", { repo: "/src/webapp" }),
  );
  expect(["C0BOTH", "C0APP", "C0MAIN"].map(rig.summaries)).toEqual([["both"], ["repo"], ["neither"]]);
});

test("a log is pushed, and resolves travel both ways without touching it", async () => {
  const hub = await startHub();
  const here = machine(hub.url, await hub.pushToken("ci"));
  const { path } = withLog(here, "shop", cut("1", "one", { tags: ["db"] }) + cut("2", "two"));
  here.configure({ ledgers: ["~/code"] });
  await here.push();
  expect(await hub.counts("?tag=db&repo=shop&harness=codex&before=2026-08-01")).toEqual({ one: 1 });
  await hub.cli("resolve", "one");
  appendFileSync(path, `${JSON.stringify({ kind: "resolve", id: "2", ts: "2026-07-11T00:00:00Z" })}\n`);
  const text = readFileSync(path, "utf8");
  await here.push();
  expect(await hub.counts()).toEqual({});
  expect((await here.cli()).stdout).toContain("No open friction");
  expect(readFileSync(path, "utf8")).toBe(text);
});

async function withPlaces(config = {}) {
  const home = makeHome();
  home.configure(config);
  const shop = { agent: "shop", repo: "/src/client/shop", branch: "fix", harness: "gptme:claude-code", tags: ["db"] };
  home.append(
    line("the seed hangs", { ...shop, session_id: "s-1", logged_in: "/src/client/shop/docs/PAPERCUTS.md:7" }),
    line("the seed hangs", { agent: "api", repo: "/src/api", harness: "codex", session_id: "s-2" }),
    line("the cache is cold", { ...shop, tags: "ci, slow", ts: "2026-03-20T00:00:00Z" }),
    line("undated", { ts: undefined, workspace: "/work/tools" }),
  );
  const { say } = await openProduct(home);
  const counts = async (filters) =>
    Object.fromEntries((await say(`list ${filters}`)).rows.map(({ title, count }) => [title, count]));
  const idOf = async (words) => (await say(`list ${words}`)).rows[0].id;
  return { say, counts, idOf };
}

test("repo:, tag: and harness: narrow a signal and its resolve, and before: goes by its last entry", async () => {
  const { say, counts, idOf } = await withPlaces();
  expect(await counts("repo:client/shop")).toEqual({ "the seed hangs": 1, "the cache is cold": 1 });
  expect(await counts("repo:hop")).toEqual({});
  expect(await counts("repo:tools")).toEqual({ undated: 1 });
  expect(await counts("tag:SLOW")).toEqual({ "the cache is cold": 1 });
  expect(await counts("harness:gptme seed")).toEqual({ "the seed hangs": 1 });
  expect(await counts("before:2026-03-10")).toEqual({ "the seed hangs": 2 });
  expect((await say("list before:soon")).text).toContain("before:soon is not a duration");
  await say(`resolve ${await idOf("seed")} harness:codex`);
  expect(await counts("seed")).toEqual({ "the seed hangs": 1 });
});

test("show and a draft say where it happened, and the draft names no local path", async () => {
  const { say, idOf } = await withPlaces();
  const id = await idOf("seed");
  const shown = (await say(`show ${id}`)).text;
  for (const fact of [
    "/src/api, /src/client/shop",
    "fix",
    "db",
    "codex, gptme:claude-code",
    "s-2, s-1",
    "PAPERCUTS.md:7",
  ])
    expect(shown).toContain(fact);
  const draft = (await say(`file ${id} copy`)).data.body;
  expect(draft).toContain("Repository: api, shop\nBranch: fix\nTags: db");
  expect(draft).toContain("Sessions: s-2, s-1\nLogged in: docs/PAPERCUTS.md:7");
  expect(draft).not.toContain("/src/");
  expect((await say("plan")).text).toContain("Logged in: docs/PAPERCUTS.md:7");
});

test("an issue goes to an agent's own repository only when all its entries are that agent's", async () => {
  const { say, idOf } = await withPlaces({ agents: { "client/shop": { issue_repo: "client/shop" } } });
  const repoOf = async (words) => (await say(`file ${await idOf(words)} copy`)).data.repo;
  expect([await repoOf("cache"), await repoOf("seed"), await repoOf("undated")]).toEqual(["client/shop", "", ""]);
});

test.each([".protoagent/bot", ".protoagent"])("a folder that we may not read, %s, is an error", async (folder) => {
  const home = makeHome();
  home.append("");
  put(home.path(".protoagent/bot/friction/friction.jsonl"), line("hidden"));
  chmodSync(home.path(folder), 0o000);
  const [listing, doctor] = [await asOrdinaryUser(home), await asOrdinaryUser(home, "doctor")];
  chmodSync(home.path(folder), 0o700);
  expect(listing.output).toMatch(/\.protoagent.*permission/i);
  expect(listing.output).not.toContain("No open friction");
  expect(doctor).toMatchObject({ code: 1, output: expect.stringMatching(/\.protoagent.*permission/i) });
});
