import { expect, test } from "vitest";
import { button, expectRows, needsChromium, openConsole, rowOf, violations } from "../../support/browser.ts";
import { line } from "../../support/home.ts";

needsChromium();

test("a detail says where it happened, and a value narrows the list and its resolve", async () => {
  const shop = {
    agent: "shop",
    repo: "/home/dev/code/client/shop",
    branch: "fix/seed",
    harness: "codex",
    tags: ["db", "ci"],
  };
  const { page, home } = await openConsole([
    line("the cache is cold"),
    line("the seed hangs", { ...shop, session_id: "s-1", logged_in: `${shop.repo}/PAPERCUTS.md:7` }),
    line("the seed hangs", { agent: "api", repo: "/home/dev/code/api" }),
  ]);
  const row = rowOf(page, "the seed hangs");
  await row.locator(".summary").click();
  await expect
    .poll(() => row.locator(".facts").textContent())
    .toMatch(/fix\/seed.*db, ci.*codex.*s-1.*PAPERCUTS\.md:7/);
  expect(await violations(page)).toEqual([]);
  await row.getByRole("link", { name: "db" }).click();
  await expectRows(page, ["the seed hangs"]);
  await row
    .getByRole("button", { name: /^Resolve/ })
    .first()
    .click();
  await expect.poll(() => home.entries().map(({ resolved_at }) => Boolean(resolved_at))).toEqual([false, true, false]);
  await button(page, "Tag: db").click();
  await expect.poll(() => page.locator(".summary").count()).toBe(2);
});
