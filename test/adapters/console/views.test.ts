import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { startGitHub } from "../../fakes/github.ts";
import {
  button,
  expectRows,
  expectText,
  holdBack,
  needsChromium,
  openConsole,
  pasted,
  press,
  rowOf,
  serveLines,
  summaries,
  visit,
} from "../../support/browser.ts";
import { line, makeHome, put } from "../../support/home.ts";

needsChromium();

const LOCKFILE = [
  "pnpm install fails with a frozen lockfile after a rebase",
  "After a rebase the frozen lockfile makes pnpm install fail",
];
const reports = () =>
  [
    ...LOCKFILE,
    "The staging database refuses connections",
    "The staging database refuses connections",
    "A typo in help",
  ].map((summary, at) => line(summary, { ts: new Date(Date.now() - 60_000 + at).toISOString(), session_id: "run-1" }));

test("themes, plan, lessons and digest lead from a backlog to fixes", async () => {
  const home = makeHome();
  put(home.path("lessons/lockfile.md"), "---\nmatch:\n  keywords: [frozen lockfile]\n---\n# Refresh the lockfile\n");
  put(
    home.path("firings.jsonl"),
    `${JSON.stringify({ ts: 1_700_000_000, session_id: "run-1", lessons: [{ path: "lessons/lockfile.md" }] })}\n`,
  );
  const lessons = { dirs: [home.path("lessons"), home.path("missing")], firings: [home.path("firings.jsonl")] };
  const { page, api } = await openConsole(reports(), { home, config: { lessons }, address: "?view=themes" });
  await expectText(page.locator(".tally"), "3 likely causes of 4 open signals");

  await button(page.locator(".rows > li", { hasText: "2 signals" }), "Resolve…").click();
  await expect
    .poll(async () => (await page.locator("dialog li").allTextContents()).sort())
    .toEqual(LOCKFILE.toSorted());
  expect((await api.get()).body.total).toBe(4);
  await page.getByLabel("Reason").fill("Pinned pnpm");
  await button(page, "Resolve 2 signals").click();
  await expectText(page.locator(".tally"), "2 likely causes");
  expect(home.entries().flatMap((entry) => entry.resolved_reason ?? [])).toEqual(["Pinned pnpm", "Pinned pnpm"]);
  await button(page, "Undo").click();
  await expectText(page.locator(".tally"), "3 likely causes");

  await visit(page, "Plan");
  await expectText(page.locator(".tally"), "2 issues worth filing · 1 below the line");
  await expectText(page.locator("section", { hasText: "minor, and seen only once" }), "A typo in help");
  await button(page.locator("article", { hasText: "staging" }), "Copy as issue").click();
  await expect.poll(() => pasted(page)).toContain("Seen 2 times");

  await visit(page, "Lessons");
  await expectText(page.getByRole("alert"), home.path("missing"));
  await expectText(page.locator("article", { hasText: "Refresh the lockfile" }), "not helping enough");
  await button(page, "Draft lesson…").click();
  await expectText(page.locator("dialog pre"), "keywords");
  await press(page, "Escape", "g", "d");
  await expect.poll(() => page.locator(".figure").allTextContents()).toEqual(["5", "4", "0", "0", "–"]);
  await button(page, "30d").click();
  expect(page.url()).toContain("?view=digest&period=30d");
  await page.getByRole("link", { name: "A typo in help" }).last().click();
  await expectRows(page, ["A typo in help"]);
  await expectText(page.locator(".detail"), "No detail was recorded");
});

test("Back returns to the theme that was left, and the digest leads to the whole queue", async () => {
  const word = (at) =>
    createHash("sha256")
      .update(String(at))
      .digest("hex")
      .replace(/\d/g, (digit) => "ghijklmnop"[digit])
      .slice(0, 9);
  const ts = new Date().toISOString();
  const lines = Array.from({ length: 60 }, (_, at) =>
    line(word(at), { ts, resolution_owner: at < 7 ? "operator" : "self" }),
  );
  const { page } = await openConsole(lines, { address: "?view=themes" });
  await press(page, "End", "k", "o");
  const label = await page.locator(":focus").textContent();
  const link = page.getByRole("link", { name: "Open in the backlog" });
  await link.hover();
  const place = await link.boundingBox();
  await link.click();
  await page.getByText("Only 1 linked signal").waitFor();
  await page.goBack();
  await expectText(page.locator(".rows > [aria-current]"), label);
  await expect.poll(async () => Math.abs((await link.boundingBox()).y - place.y)).toBeLessThan(5);

  await visit(page, "Digest");
  await page.locator("section", { hasText: "5 of 7" }).getByRole("link", { name: "See all" }).click();
  await expectText(page.locator(".tally"), "7 signals");
});

test("with a GitHub token, an issue is previewed and then created once", async () => {
  const github = await startGitHub();
  const config = { friction: { issue_repo: github.repo }, github: { api_url: github.apiUrl } };
  const { page } = await openConsole([line("No lint target")], {
    config,
    env: { FRICTION_GITHUB_TOKEN: github.token },
  });
  await press(page, "j", "o");
  await button(page, "Create issue…").click();
  const dialog = page.getByRole("dialog");
  await expectText(dialog, "Nothing has been filed yet");
  expect(github.issues).toEqual([]);
  const release = await holdBack(page, "**/command");
  await button(dialog, "Create issue").dblclick();
  await press(page, "Enter");
  expect(await button(dialog, "Create issue").getAttribute("aria-busy")).toBe("true");
  release();
  const address = await dialog.getByRole("link", { name: "Open issue" }).getAttribute("href");
  expect(github.issues).toMatchObject([{ title: "No lint target", html_url: address }]);
  await press(page, "Escape");
  await expectText(rowOf(page, "No lint target"), "filed");
});

test("settings are checked, saved with the file's comments, and reset", async () => {
  const config = "# Ours\nhttp:\n  port: 0\nfriction:\n  max_entries: 50 # small on purpose\n";
  const { page, home, api } = await openConsole([], {
    config,
    address: "?view=settings",
    browser: { expected: /status of 400/ },
  });
  const { defaults } = (await api.get("/settings")).body;
  expect((await page.locator(".setting code").allTextContents()).sort()).toEqual(Object.keys(defaults).sort());
  await page.getByLabel("Issue repository").fill("not a repository");
  await button(page, "Save").click();
  await expectText(page.getByRole("alert"), "issue_repo");
  expect(readFileSync(home.paths.config, "utf8")).toBe(config);

  await page.getByLabel("Issue repository").fill("acme/agents");
  await page.getByLabel("Remind agents").click();
  await page.getByLabel("Signals in a reminder").fill("7");
  await page.getByLabel("Exempt tools").fill("bash, python,");
  await page.getByLabel("upstream").click();
  await button(page, "Save").click();
  await expectText(page.getByRole("status"), "Saved");
  expect((await api.get("/settings")).body.friction).toEqual({
    ...defaults,
    max_entries: 50,
    issue_repo: "acme/agents",
    working_state: false,
    working_state_limit: 7,
    escape_hatch_exempt: ["bash", "python"],
    major_owners: ["operator", "upstream"],
  });
  expect(readFileSync(home.paths.config, "utf8")).toMatch(/# Ours.*# small on purpose/s);

  await button(page, "Reset working_state_limit").click();
  await button(page, "Save").click();
  await expect.poll(() => readFileSync(home.paths.config, "utf8")).not.toContain("working_state_limit");
  await button(page, "Dark").click();
  await page.reload();
  expect(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme)).toBe("dark");
});

test("the fleet is offered only with members, and is read-only", async () => {
  const [member, { page, home }] = await Promise.all([
    serveLines([line("Theirs"), line("Shared")]),
    openConsole([line("Shared")]),
  ]);
  expect(await button(page, "Fleet").count()).toBe(0);
  const { url } = member.api;
  home.configure({
    fleet: {
      members: [
        { name: "builder", url, token_env: "FRICTION_TOKEN" },
        { name: "locked", url },
      ],
    },
  });
  await expect
    .poll(() =>
      button(page, "Refresh")
        .click()
        .then(() => button(page, "Fleet").count()),
    )
    .toBe(1);
  // While the fleet is on its way, no key acts on this server's rows.
  const release = await holdBack(page, /\/fleet/);
  await press(page, "j");
  await button(page, "Fleet").click();
  await press(page, "e", "Control+a", "e");
  release();
  await expectRows(page, ["Shared", "Theirs"]);
  expect(await page.getByRole("dialog").count()).toBe(0);
  await expectText(page.locator(".list-head"), "1 of 2 members reached · unreachable: locked");
  await expectText(rowOf(page, "Shared"), "2 agents");
  await expectText(rowOf(page, "Theirs"), "builder");
  expect(await page.getByLabel("Show resolved").isDisabled()).toBe(true);

  await press(page, "j", "o", "e", "x");
  await expectText(page.locator(".detail"), "builder");
  expect(await page.getByRole("button", { name: /Resolve|Mute|issue/ }).count()).toBe(0);
  expect(await summaries(page)).toEqual(["Shared", "Theirs"]);
  // Refresh asks the members again, in spite of the cache.
  await member.api.post("/resolve", { summary: "Theirs" });
  await button(page, "Refresh").click();
  await expectRows(page, ["Shared"]);
  expect(home.entries()[0].resolved_at).toBeUndefined();
});

test("themes are searched from the keyboard, and the address keeps the search", async () => {
  const { page } = await openConsole(reports(), { address: "?view=themes" });
  await press(page, "/");
  await page.keyboard.type("makes pnpm");
  await press(page, "Enter");
  await expectText(page.locator(".tally"), "1 likely cause of 2 open signals");
  await expectText(page.locator(".summary:focus"), "lockfile");
  expect(new URL(page.url()).search).toBe("?view=themes&q=makes+pnpm");

  await page.getByRole("searchbox").fill("nothing page:2");
  await page.getByText("No theme matches").waitFor();
  await button(page, "Clear search").click();
  await expectText(page.locator(".tally"), "3 likely causes");
});

test("leaving unsaved settings asks first, by link, Back, sign-out or closing", async () => {
  const { page } = await openConsole([line("One")]);
  await visit(page, "Settings");
  await page.getByLabel("Issue repository").fill("acme/agents");
  const asked = [];
  page.on("dialog", (dialog) => (asked.push(dialog.message()) > 3 ? dialog.accept() : dialog.dismiss()));
  await visit(page, "Themes");
  await button(page, "Sign out").click();
  await page.evaluate(() => history.back());
  await expect.poll(() => asked.length).toBe(3);
  await expect.poll(() => page.evaluate(() => location.search)).toBe("?view=settings");
  expect(await page.getByLabel("Issue repository").inputValue()).toBe("acme/agents");
  expect(await page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true })))).toBe(false);

  await page.evaluate(() => history.back());
  await expectRows(page, ["One"]);
  expect(asked).toEqual(Array(4).fill("You have changed the settings. Leave without saving?"));
});

test("a draft too long for a link says so, and no text reverses what follows it", async () => {
  const config = { friction: { issue_repo: "acme/agents" } };
  const { page } = await openConsole([line("Fails on \u202egnp.exe", { detail: "漢".repeat(3000) })], { config });
  await expectRows(page, ["Fails on gnp.exe"]);
  await press(page, "j", "o");
  await expectText(page.locator(".detail"), "Too long for a link");
  expect(await page.getByRole("link", { name: "File issue" }).count()).toBe(0);
});
