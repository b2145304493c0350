import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import {
  button,
  expectText,
  loaded,
  needsChromium,
  openConsole,
  press,
  rowOf,
  violations,
} from "../../support/browser.ts";
import { line } from "../../support/home.ts";

needsChromium();

const LOCKFILE = [
  "pnpm install fails with a frozen lockfile after a rebase",
  "After a rebase the frozen lockfile makes pnpm install fail",
  "The frozen lockfile fails pnpm install following each rebase",
];
const [DATABASE, TYPO] = ["The staging database refuses connections", "A typo in help"];
const reports = () => [...LOCKFILE, DATABASE, TYPO].map((summary) => line(summary, { ts: new Date().toISOString() }));
const marks = (page) => page.locator(".theme-link b").allTextContents();

test("the backlog shows each signal's theme, and merges, retitles, splits and finds similar signals", async () => {
  const { page } = await openConsole(reports());
  await expect.poll(() => marks(page)).toEqual(Array(3).fill("3 reports"));

  for (const summary of [DATABASE, TYPO]) await page.getByLabel(`Select ${summary}`).click();
  await button(page, "Merge").click();
  await expectText(rowOf(page, TYPO).locator(".theme-link"), "2 reports");
  await press(page, "z");
  await expect.poll(() => marks(page)).toHaveLength(3);

  const row = rowOf(page, LOCKFILE[0]);
  await row.locator(".summary").click();
  await button(row, "Retitle theme…").click();
  await page.getByLabel("Title", { exact: true }).fill("Stale <b>lockfile</b>");
  await press(page, "Enter");
  await expectText(rowOf(page, LOCKFILE[1]).locator(".theme-link"), "Stale <b>lockfile</b>");

  await button(row, "Split from theme").click();
  await expect.poll(() => marks(page)).toEqual(Array(2).fill("2 reports"));
  await button(row, "Find similar…").click();
  await page.getByLabel(`Merge ${LOCKFILE[1]}`).click();
  expect(await page.getByLabel(`Merge ${LOCKFILE[0]}`).count()).toBe(0);
  expect(await violations(page)).toEqual([]);
  await button(page, "Merge with 1 signal").click();
  await expectText(row.locator(".facts"), "Merged with1 other signal");

  await row.locator(".theme-link").click();
  await expectText(page.locator(".links"), LOCKFILE[1]);
  expect(await page.locator(".rows > li").count()).toBe(1);
  expect(await violations(page)).toEqual([]);
  await button(page.locator(".links li", { hasText: LOCKFILE[1] }), "Split").click();
  await expectText(page.getByRole("status"), "into a theme of its own");
});

test("a theme's resolve leaves out what is unticked, and what came after the preview", async () => {
  const { page, home, api } = await openConsole(reports(), { address: "?view=themes" });
  await button(page.locator(".rows > li", { hasText: "3 signals" }), "Resolve…").click();
  await page.getByLabel(`Resolve ${LOCKFILE[2]}`).click();
  home.append(line(LOCKFILE[0], { ts: new Date().toISOString() }));
  await expect.poll(async () => (await api.get()).body.occurrences).toBe(6);
  await page.getByLabel("Reason").fill("Pinned pnpm");
  await button(page, "Resolve 2 signals").click();
  await expectText(page.getByRole("status"), "Resolved 2 signals");
  expect(home.entries().map((entry) => entry.resolved_reason ?? "")).toEqual([
    "Pinned pnpm",
    "Pinned pnpm",
    "",
    "",
    "",
    "",
  ]);
  await expectText(page.locator(".tally"), "4 likely causes");
  await button(page, "Undo").click();
  await expectText(page.locator(".tally"), "3 likely causes of 5 open signals");
});

test("themes and the plan are paged, and a search starts from the first page", async () => {
  const word = (at) =>
    createHash("sha256")
      .update(String(at))
      .digest("hex")
      .replace(/\d/g, (digit) => "ghijklmnop"[digit])
      .slice(0, 9);
  const lines = Array.from({ length: 103 }, (_, at) => line(word(at)));
  const { page, api } = await openConsole(lines, { address: "?view=themes" });
  await expectText(page.locator(".tally"), "103 likely causes of 103 open signals");
  await button(page, "Next").click();
  await expect.poll(() => page.locator(".rows > li").count()).toBe(3);
  await page.getByLabel("Search").fill(word(7));
  await expect.poll(() => page.locator(".summary").allTextContents()).toEqual([word(7)]);

  await page.goto(`${api.url}/?view=plan`);
  await loaded(page);
  await expectText(page.locator(".tally"), "103 below the line");
  await button(page, "Next").click();
  await expect.poll(() => page.locator(".links li").count()).toBe(3);
});

test("a theme's issue leaves out what is unticked", async () => {
  const { page } = await openConsole(reports(), { address: "?view=themes" });
  await press(page, "j", "f");
  await expectText(page.locator("dialog pre"), LOCKFILE[2]);
  await page.getByLabel(`Include ${LOCKFILE[2]}`).click();
  await expect.poll(() => page.locator("dialog pre").textContent()).not.toContain(LOCKFILE[2]);
  await expectText(page.locator("dialog pre"), LOCKFILE[0]);
});

test("a new wording of a resolved theme is marked as regressed", async () => {
  const resolved_at = "2026-06-01T10:00:00Z";
  const [old, back] = [line(LOCKFILE[0], { resolved_at }), line(LOCKFILE[1], { ts: "2026-06-02T10:00:00Z" })];
  const { page } = await openConsole([old, back]);
  expect(await rowOf(page, LOCKFILE[1]).textContent()).toContain("regressed");
});

test("a short notice takes one line", async () => {
  const { page } = await openConsole(reports());
  for (const summary of [DATABASE, TYPO]) await page.getByLabel(`Select ${summary}`).click();
  await button(page, "Merge").click();
  const notice = page.getByRole("status");
  const [undo, dismiss] = await Promise.all(
    [/^Undo/, "Dismiss"].map((name) => notice.getByRole("button", { name }).boundingBox()),
  );
  expect(dismiss.x).toBeGreaterThan(undo.x);
});
