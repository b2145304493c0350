import { mkdirSync, rmSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { csvRecord } from "../../src/insight/csv.ts";
import { archivePath } from "../../src/ledger/jsonl/archive.ts";
import { line, makeHome, put } from "../support/home.ts";
import { friction, start } from "../support/process.ts";

const records = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((json) => JSON.parse(json));
const cellsOf = (record) =>
  Array.from(record.matchAll(/(?:"((?:[^"]|"")*)"|([^,"\r]*))(?:,|\r\n)/gy), ([, quoted, bare]) =>
    quoted === undefined ? bare : quoted.replaceAll('""', '"'),
  );

test("JSON Lines keeps every field, masks secrets and merges ledgers oldest first", async () => {
  const home = makeHome();
  const first =
    '{"ts":"2026-01-01T00:00:00Z","summary":"first","agent":"a","big":12345678901234567890,"resolved_at":"x"}';
  home.append(line("third", { detail: "password=hunter22 \u009b", workspace: "/src/app" }), `${first}\n`);
  put(home.paths.vents, '{"timestamp":"2026-02-01T00:00:00Z","message":"second"}\n');
  const { stdout, code } = await friction(home, ["export"]);
  expect([code, stdout.split("\n")[0]]).toEqual([0, first]);
  const [, vent, third] = records(stdout);
  expect(vent).toEqual({ timestamp: "2026-02-01T00:00:00Z", message: "second", agent: expect.any(String) });
  expect([third.detail, third.agent]).toEqual(["password=[redacted] \u009b", undefined]);
  expect(stdout).not.toContain("\u009b");
});

test.each([
  [["kind:model"], "d"],
  [["severity:major"], "b"],
  [["is:resolved"], "a"],
  [["is:regressed"], "bc"],
  [["agent:code reviewer"], "c"],
  [["since:2026-02-01", "timeout"], "bc"],
  [["registry"], "b"],
  [["hunter22"], ""],
])("the filter %j applies to entries, not signals", async (filter, expected) => {
  const home = makeHome();
  home.append(
    line("timeout", { name: "a", ts: "2026-01-01T00:00:00Z", resolved_at: "2026-01-02T00:00:00Z" }),
    line("timeout", { name: "b", severity: "major", detail: "Registry password=hunter22" }),
    line("timeout", { name: "c", agent: "Code Reviewer" }),
    line("guessed a path", { name: "d", kind: "model" }),
  );
  const found = records((await friction(home, ["export", ...filter])).stdout);
  expect(found.map(({ name }) => name).join("")).toBe(expected);
});

test("the archive is included, and an entry that is in both files comes once", async () => {
  const home = makeHome();
  const resolved_at = "2020-01-01T00:00:00Z";
  const [old, twin, moving] = ["old", "twin", "moving"].map((summary) => line(summary, { resolved_at }));
  home.append(old, twin, moving, ...Array.from({ length: 100 }, () => line("filler", { kind: "model" })));
  const exported = async (...filter) => (await friction(home, ["export", "kind:harness", ...filter])).stdout;
  const before = await exported();
  home.configure({ friction: { max_entries: 100 } });
  await friction(home, ["list"]);
  expect([home.entries().length, await exported()]).toEqual([100, before]);

  home.append(moving, twin.replace(`,"resolved_at":"${resolved_at}"`, ""));
  const summaries = async (...filter) => records(await exported(...filter)).map(({ summary }) => summary);
  expect(await summaries()).toEqual(["old", "twin", "twin", "moving"]);
  expect(await summaries("is:resolved", "agent:local")).toEqual(["old", "twin", "moving"]);
  expect(await summaries("is:open")).toEqual(["twin"]);

  rmSync(archivePath(home.ledger));
  mkdirSync(archivePath(home.ledger));
  expect(await friction(home, ["export"])).toMatchObject({ code: 1, stderr: expect.stringContaining("archive") });
});

test("the id of a signal or a theme chooses its entries, as in list", async () => {
  const home = makeHome();
  home.append(line("job 10001 lost its lease"), line("job 10002 lost its lease"), line("a typo"));
  const { id } = JSON.parse((await friction(home, ["themes", "--json"])).stdout).themes[0];
  const exported = async (word) => records((await friction(home, ["export", word])).stdout);
  expect([(await exported(id)).length, (await exported(id.slice(1))).length]).toEqual([2, 1]);
});

test("CSV has a header, and cells that stay text", async () => {
  const home = makeHome();
  home.append(line('=HYPERLINK("x")', { detail: 'a,"b"\nc;=1+1', session_id: "12e45678", agent: "@ci" }));
  const [header, row] = (await friction(home, ["export", "--format", "csv"])).stdout.split(/(?<=\r\n)/).map(cellsOf);
  expect(Object.fromEntries(header.map((name, at) => [name, row[at]]))).toMatchObject({
    summary: `'=HYPERLINK("x")`,
    detail: `a,"b"\nc;'=1+1`,
    session_id: "'12e45678",
    agent: "'@ci",
  });
});

test("no text breaks a record or starts a formula", () => {
  const text = fc.string({ unit: fc.constantFrom(...'=+-@,;"\t\r\n\0 a1'), maxLength: 8 });
  const holds = fc.property(fc.array(text, { minLength: 1 }), (values) => {
    const cells = cellsOf(csvRecord(values));
    expect(cells).toEqual(values.map(() => expect.not.stringMatching(/^\s*[=+@-]/)));
  });
  fc.assert(holds, { seed: 6 });
});

test("--by-session gathers each session's messages, and says what it left out", async () => {
  const home = makeHome();
  home.append(line("one", { session_id: "s1" }), line("two", { session_id: "s2" }), line("no session"));
  put(home.paths.vents, '{"timestamp":"2026-06-01T00:00:00Z","message":"a vent\\nin full","session_id":"s1"}\n');
  const { stdout, stderr } = await friction(home, ["export", "--by-session"]);
  expect(records(stdout)).toEqual([
    { session_id: "s1", vent_count: 2, vent_messages: ["one", "a vent\nin full"] },
    { session_id: "s2", vent_count: 1, vent_messages: ["two"] },
  ]);
  expect(stderr).toContain("1 entry with no session_id");
});

test("a bad filter is wrong usage, and an unreadable ledger is a failure", async () => {
  const home = makeHome();
  expect(await friction(home, ["export", "kind:tool"])).toMatchObject({ code: 2, stdout: "" });
  mkdirSync(home.ledger, { recursive: true });
  expect(await friction(home, ["export"])).toMatchObject({ code: 1, stderr: expect.stringContaining(home.ledger) });
});

test("a reader that leaves early is no failure", async () => {
  const home = makeHome();
  home.append(...Array.from({ length: 5000 }, () => line("x".repeat(200))));
  const running = start(home, ["export"]);
  running.child.stdout.once("data", () => running.child.stdout.destroy());
  expect([await running.exited, running.stderr]).toEqual([0, ""]);
});
