import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { logsNamedBy } from "../../../src/sources/logs.ts";
import { SourceStore } from "../../../src/sources/store.ts";
import { git, newRepository, newWorktree } from "../../support/git.ts";
import { makeHome, put } from "../../support/home.ts";

const LINT = "- 2026-08-22 — The lint task needs a build first, and the error doesn't say so\n";
const SEED = "- 2026-08-23 — The seed script needs Docker. It fails with a socket error.\n";
const PORT = "- The dev server takes a port that the tests also want\n";
const TITLE = "# Papercuts\n\n";
const NOW = Date.parse("2026-09-01T12:00:00Z");

async function follow(text, name = "PAPERCUTS.md") {
  const home = makeHome();
  const repo = newRepository(home.path("shop"));
  const path = join(repo, name);
  if (typeof text === "string") put(path, text);
  else for (const [file, content] of Object.entries(text)) put(join(path, file), content);
  let now = NOW;
  async function open() {
    const [log] = logsNamedBy(path, { state: home.paths.state });
    const store = new SourceStore(log, { agent: "shop", state: home.paths.state, clock: () => now++, stillMs: 5 });
    const byKey = new Map();
    await store.follow(({ put, gone }) => {
      expect(gone).toEqual([]);
      for (const entry of put) byKey.set(entry.key, entry);
    });
    const entries = async () => {
      await store.refresh();
      return [...byKey.values()];
    };
    const states = async () => (await entries()).map(({ stamp }) => stamp?.reason ?? "open");
    return { store, entries, states };
  }
  return { home, repo, path, open, write: (content) => writeFileSync(path, content), ...(await open()) };
}

const identities = (entries) => entries.map(({ key, time, summary }) => [key, time, summary]);
const REMOVED = "Removed from the source.";
const STAMP = { at: "2026-09-02T00:00:00.000Z", by: "operator", reason: "noise" };

describe("an entry stays the same entry", () => {
  test.each([
    ["reflowed", TITLE + LINT.replace(" build ", "\n  build ") + SEED.replace(" It ", "\n  It ") + PORT],
    ["reordered", TITLE + PORT + SEED + LINT],
    [
      "with a note in its paragraph",
      `${TITLE + LINT.replace("\n", " (still so on CI)\n") + SEED + PORT}  and on CI too\n`,
    ],
    ["with a paragraph added", `${TITLE + LINT + SEED}\n  Colima works too.\n\n${PORT}`],
    ["with a sub-item added", `${TITLE + LINT}  - Fix: build first\n${SEED}${PORT}`],
    ["twice after a union merge", TITLE + LINT + SEED + PORT + LINT + PORT],
    ["with CRLF and a byte order mark", `\ufeff${TITLE + LINT + SEED + PORT}`.replaceAll("\n", "\r\n")],
  ])("%s", async (_, edited) => {
    const log = await follow(TITLE + LINT + SEED + PORT);
    const before = identities(await log.entries());
    log.write(edited);
    expect(identities(await log.entries())).toEqual(before);
    expect(await log.states()).toEqual(["open", "open", "open"]);
    expect(identities(await (await log.open()).entries())).toEqual(before);
  });

  test("when another with the same date and title joins it", async () => {
    const entry = (body) => `## 2026-08-01 — The image test is flaky\n\n${body}\n\n`;
    const log = await follow(entry("It fails on fonts."));
    const [first] = await log.entries();
    log.write(entry("A timeout on CI.") + entry("It fails on fonts."));
    expect((await log.entries()).map(({ key, detail, stamp }) => [key === first.key, detail, stamp])).toEqual([
      [true, "It fails on fonts.", undefined],
      [false, "A timeout on CI.", undefined],
    ]);
  });

  test("in five worktrees, where one may add and tick and the main checkout removes", async () => {
    const log = await follow(TITLE + LINT + SEED);
    git(log.repo, "add", ".");
    git(log.repo, "commit", "--message=Log");
    const copies = ["a", "b", "c", "d", "e"].map((name) =>
      join(newWorktree(log.repo, log.home.path(name)), "PAPERCUTS.md"),
    );
    expect(await log.states()).toEqual(["open", "open"]);
    appendFileSync(copies[0], PORT);
    writeFileSync(copies[1], TITLE + LINT.replace("- ", "- [x] ") + SEED);
    expect(await log.states()).toEqual(["Marked done at the source.", "open", "open"]);
    expect((await log.entries()).map(({ branch, repo }) => [branch, repo])).toEqual(
      ["main", "main", "a"].map((branch) => [branch, log.repo]),
    );
    log.write(TITLE + LINT);
    git(log.repo, "add", ".");
    expect((await log.states())[1]).toBe(REMOVED);
  });
});

describe("the source resolves", () => {
  test("by a mark or by removal, and what comes back reopens as it was", async () => {
    const log = await follow(TITLE + LINT + SEED + PORT);
    const before = identities(await log.entries());
    log.write(`${TITLE + LINT}  RESOLVED 2026-08-25: it now builds.\n\n## Closed\n\n${PORT}`);
    expect(await log.states()).toEqual([
      "Marked done at the source: RESOLVED 2026-08-25: it now builds.",
      REMOVED,
      'Marked done at the source, under "Closed".',
    ]);
    expect(await (await log.open()).states()).toEqual(await log.states());
    log.write(TITLE + LINT + SEED + PORT);
    expect(await log.states()).toEqual(["open", "open", "open"]);
    expect(identities(await log.entries())).toEqual(before);
  });

  test("everything when its file is deleted, and nothing when its repository is gone", async () => {
    const log = await follow(TITLE + LINT);
    rmSync(log.path);
    expect(await log.states()).toEqual([REMOVED]);
    log.write(TITLE + LINT);
    expect(await log.states()).toEqual(["open"]);
    rmSync(log.repo, { recursive: true });
    expect(await log.states()).toEqual(["open"]);
  });

  test("a frog entry whose folder is deleted, but not one that is half-written", async () => {
    const entry = (title) => `---\ntitle: '${title}'\nseverity: 'major'\n---\n\nText.\n`;
    const files = { "20260801101500-one/friction.md": entry("One"), "20260802101500-два/friction.md": entry("Two") };
    const log = await follow({ ...files, "README.md": "# Log" }, ".agents/friction-log");
    writeFileSync(join(log.path, "20260801101500-one/friction.md"), "---\ntitle: 'O");
    rmSync(join(log.path, "20260802101500-два"), { recursive: true });
    expect(await log.states()).toEqual(["open", REMOVED]);
  });

  test("nothing from a file that is cut at any point within a line, or is empty", async () => {
    const whole = TITLE + LINT + SEED + PORT;
    const log = await follow(whole);
    for (let length = 0; length < whole.length - 1; length += 7) {
      if (whole[length - 1] === "\n") continue;
      log.write(whole.slice(0, length));
      expect(await log.states()).toEqual(["open", "open", "open"]);
      expect(log.store.health().skipped[0].cause).toContain("half-saved");
    }
    log.write(whole);
    await log.store.refresh();
    expect(log.store.health().skippedCount).toBe(0);
  });

  test("nothing from a file that is cut between lines, until it is committed or a minute old", async () => {
    const whole = TITLE + LINT.replace(" task ", "\n  task ") + SEED.replace(" seed ", "\n  seed ") + PORT;
    const log = await follow(whole);
    const lines = whole.split(/(?<=\n)/);
    for (let count = 1; count < lines.length; count++) {
      log.write(lines.slice(0, count).join(""));
      expect(await log.states()).toEqual(["open", "open", "open"]);
      expect(await (await log.open()).states()).toEqual(["open", "open", "open"]);
      expect(log.store.health().skipped[0].cause).toContain("half-saved");
    }
    log.write(TITLE + LINT);
    await log.store.refresh();
    git(log.repo, "add", ".");
    expect(await log.states()).toEqual(["open", REMOVED, REMOVED]);

    log.write(whole);
    await log.store.refresh();
    log.write(TITLE);
    expect(await log.states()).toEqual(["open", "open", "open"]);
    const later = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 61_000);
    onTestFinished(() => later.mockRestore());
    expect(await log.states()).toEqual([REMOVED, REMOVED, REMOVED]);
    expect(log.store.health().skippedCount).toBe(0);
  });

  test("the same where the file never ends in a line break, and its last entry can still be removed", async () => {
    const log = await follow((TITLE + LINT + SEED + PORT).trim());
    log.write(TITLE + LINT + SEED.slice(0, 30));
    expect(await log.states()).toEqual(["open", "open", "open"]);
    log.write((TITLE + LINT + SEED).trim());
    expect(await log.states()).toEqual(["open", "open", "open"]);
    git(log.repo, "add", ".");
    expect(await log.states()).toEqual(["open", "open", REMOVED]);
  });

  test("nothing from a file with conflict markers, which may still add", async () => {
    const log = await follow(TITLE + LINT + SEED);
    log.write(`${TITLE}<<<<<<< HEAD\n${LINT.replace("- ", "- [x] ")}=======\n${PORT}>>>>>>> other\n`);
    expect(await log.states()).toEqual(["open", "open", "open"]);
    expect(log.store.health().skipped).toEqual([{ line: 3, cause: expect.stringContaining("conflict marker") }]);
  });
});

describe("our decisions", () => {
  test("are kept on our side, reach other processes and are undone exactly", async () => {
    const log = await follow(TITLE + LINT + SEED);
    const other = await log.open();
    const keys = (await log.entries()).map(({ key }) => key);
    const amend = (amendment) => log.store.amend([{ keys: keys.slice(0, 1), amendment }]);
    expect(await amend({ type: "resolve", stamp: STAMP })).toEqual([keys[0]]);
    expect(await amend({ type: "resolve", stamp: STAMP })).toEqual([]);
    await amend({ type: "link", issueUrl: "https://example.com/1" });
    expect(await other.states()).toEqual(["noise", "open"]);
    expect(await amend({ type: "reopen", at: "another" })).toEqual([]);
    await amend({ type: "reopen", at: STAMP.at });
    expect((await other.entries())[0]).toMatchObject({ stamp: undefined, issueUrl: "https://example.com/1" });
    expect(readFileSync(log.path, "utf8")).toBe(TITLE + LINT + SEED);
    expect(readdirSync(log.repo).sort()).toEqual([".git", "PAPERCUTS.md"]);
  });

  test("can reopen what the source has done", async () => {
    const log = await follow(TITLE + LINT.replace("- ", "- [x] "));
    await log.store.amend([{ keys: [(await log.entries())[0].key], amendment: { type: "reopen" } }]);
    appendFileSync(log.path, SEED);
    expect(await log.states()).toEqual(["open", "open"]);
  });
});

test("two processes give an undated report one time, and its line number stays current", async () => {
  const log = await follow(TITLE + LINT);
  const other = await log.open();
  log.write(TITLE + PORT + LINT);
  const [ours, theirs] = await Promise.all([log.entries(), other.entries()]);
  expect(identities(ours)).toEqual(identities(theirs));
  expect(ours[1].time - NOW).toBeLessThan(100);
  expect((await log.store.read([ours[0].key]))[0].entry.loggedIn).toBe(`${log.path}:4`);
});

test("old reports in a copy that is new to us are history, and all that is added later is news", async () => {
  const log = await follow(`${TITLE + LINT}- 2026-09-01T11:59Z — The deploy key has just expired\n`);
  appendFileSync(log.path, SEED);
  expect((await log.entries()).map(({ isBackfill }) => isBackfill)).toEqual([true, false, false]);
});

test("an undated report is news in a log that was just begun, and history in one that git or a copy brought", async () => {
  const log = await follow(TITLE + PORT);
  expect((await log.entries())[0].isBackfill).toBe(false);
  git(log.repo, "add", ".");
  rmSync(log.home.paths.state, { recursive: true });
  expect((await (await log.open()).entries())[0].isBackfill).toBe(true);
  const copied = await follow(TITLE + [..."abcdef"].map((letter) => `- The ${letter} task fails on CI\n`).join(""));
  expect((await copied.entries()).map(({ isBackfill }) => isBackfill)).toEqual(Array(6).fill(true));
});

test("no secret reaches the state folder", async () => {
  const secret = `ghp_${"a1B2c3".repeat(6)}`;
  const log = await follow(`- 2026-08-01 — Pushing with ${secret} fails. RESOLVED: use ${secret}\n\n  ${secret}\n`);
  const folder = join(log.home.paths.state, "logs");
  const kept = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  expect(kept.join()).toContain("Pushing with");
  expect(kept.join().toLowerCase()).not.toContain(secret.slice(4, 20).toLowerCase());
});

test("a file that is not UTF-8 gives the cause and resolves nothing", async () => {
  const log = await follow(TITLE + LINT);
  log.write(Buffer.from(`\ufeff${TITLE}${LINT}`, "utf16le"));
  expect(await log.states()).toEqual(["open"]);
  expect(log.store.health().error).toContain("not UTF-8");
});

test("a state folder that can't be written still gives the entries", async () => {
  const log = await follow(TITLE + LINT);
  rmSync(log.home.paths.state, { recursive: true });
  symlinkSync(log.home.path("nowhere/at/all"), log.home.paths.state);
  expect(await (await log.open()).states()).toEqual(["open"]);
  expect(existsSync(log.home.path("nowhere"))).toBe(false);
});
