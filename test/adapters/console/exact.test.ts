import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import {
  button,
  confirm,
  expectRows,
  expectText,
  holdBack,
  loaded,
  needsChromium,
  openConsole,
  press,
  rowOf,
  serveLines,
  summaries,
} from "../../support/browser.ts";
import { line, replace } from "../../support/home.ts";

needsChromium();

const numbered = (count, more = () => "") =>
  Array.from({ length: count }, (_, at) => line(`Problem ${at + 1}.${more(at)}`));
const status = (page) => page.getByRole("status");
const marked = (page) => page.locator(".rows > [aria-current]");

test("Select all takes what the filter showed then, however late the answer and whatever comes after", async () => {
  const { page, home, api } = await openConsole(numbered(1200, (at) => (at % 2 ? " odd" : "")));
  const open = async (query = "") => (await api.get(`?limit=1${query}`)).body.total;
  await press(page, "j");
  const release = await holdBack(page, /\/selections|q=odd/);
  await page.getByRole("searchbox").fill("odd");
  // The first E finds only a row of the list before, and Enter comes before there is a count to confirm.
  await press(page, "Enter", "e", "Control+a", "e");
  await page.getByRole("dialog", { name: "Counting the signals…" }).waitFor();
  await press(page, "Enter");
  release();
  await page.getByRole("dialog", { name: "Resolve 600 signals?" }).waitFor();
  expect(await open()).toBe(1200);
  await press(page, "Escape");

  home.append(line("A late odd one", { severity: "major" }), line("Problem 2. odd"));
  await page.getByRole("button", { name: /^Show \d new/ }).click();
  await expect.poll(async () => (await summaries(page))[0]).toBe("A late odd one");
  await expectText(page.locator(".bulk"), "600 selected");
  await press(page, "e");
  await confirm(page, "Resolve 600 signals?");
  await expectRows(page, ["A late odd one", "Problem 2. odd"]);
  expect([await open(), await open("&q=odd")]).toEqual([602, 2]);

  await page.reload();
  await loaded(page);
  await press(page, "z");
  await rowOf(page, "Problem 1200.").waitFor();
  expect(await open()).toBe(1201);

  // What came back below the last row is no news. The count shows that the page has caught up.
  home.append(line("Problem 1200. odd"));
  await expectText(rowOf(page, "Problem 1200."), "×2");
  expect(await page.locator(".news").textContent()).toBe("");
});

test("Back finds the place in a long list, and E passes over a row that is out of view", async () => {
  const { page, home } = await openConsole(numbered(700));
  await press(page, "End");
  await rowOf(page, "Problem 600.").waitFor();
  await press(page, "End", "k", "o");
  const summary = await page.locator(":focus").textContent();
  await button(page, "Mute 24h").waitFor();
  const top = async () => (await button(page, summary).boundingBox()).y;
  const left = await top();
  for (const leave of [() => press(page, "g", "s"), () => press(page, "v")]) {
    await leave();
    await expect.poll(() => summaries(page)).not.toContain(summary);
    await page.goBack();
    await expectText(marked(page), "No detail was recorded");
    expect(Math.abs((await top()) - left)).toBeLessThan(2);
  }

  await page.evaluate(() => scrollTo(0, 0));
  await rowOf(page, "Problem 700.").waitFor();
  await press(page, "e");
  await expectText(status(page), "out of view");
  expect(home.entries().filter((entry) => entry.resolved_at)).toEqual([]);
  await press(page, "e");
  await expectText(status(page), `Resolved “${summary}”`);
});

test("J reaches the first row of a window so small that the filters fill it", async () => {
  const { page } = await openConsole(numbered(30), { browser: { viewport: { width: 320, height: 300 } } });
  await press(page, "j", "e");
  await expectText(status(page), "Resolved “Problem 30.”");
});

test("Reopen and Undo take back only the last action, and rows come and go with them", async () => {
  const earlier = { resolved_at: "2026-03-02T00:00:00Z", resolved_by: "ana", resolved_reason: "pinned" };
  const lines = [
    ...Array.from({ length: 5 }, () => line("Flaky", { ...earlier, agent: "builder" })),
    line("Flaky", { ts: "2026-03-03T00:00:00Z", agent: "builder" }),
    line("Gone soon"),
    line("Stays"),
  ];
  const { page, home, api } = await openConsole(lines, { address: "?agent=builder" });
  await press(page, "j", "m");
  await expectText(status(page), "for every agent");
  await press(page, "e");
  await expectText(status(page), "Resolved");

  await page.goto(`${api.url}/?is=muted`);
  await expectText(rowOf(page, "Flaky"), "resolved");
  await press(page, "j", "Shift+M");
  await expectRows(page, []);
  await press(page, "z");
  await expectRows(page, ["Flaky"]);
  await expectText(status(page), "Undid your unmute");

  await page.getByLabel("State").selectOption("resolved");
  await loaded(page);
  await button(page, "Reopen").click();
  await expectRows(page, []);
  expect(home.entries().map((entry) => entry.resolved_by)).toEqual([...Array(5).fill("ana"), ...Array(3)]);

  await button(page, "Clear filters").click();
  await rowOf(page, "Gone soon").waitFor();
  replace(home.ledger, readFileSync(home.ledger, "utf8").replace(/.*Gone soon.*\n/, ""));
  await expect.poll(async () => (await summaries(page)).sort()).toEqual(["Flaky", "Stays"]);
});

test("a resolve while the server is down keeps its selection and reason, and no later entry", async () => {
  const { page, home, api } = await openConsole(numbered(3), { browser: { expected: /Failed to load resource/ } });
  await page.getByText("Live").waitFor();
  await Promise.all([page.waitForResponse("**/selections"), press(page, "j", "Shift+J", "Shift+E")]);
  await page.keyboard.type("rotated");
  await api.server.stop();
  await press(page, "Enter");
  const dialog = page.getByRole("dialog");
  await expectText(dialog.getByRole("alert"), "The server did not answer");
  await expectText(page.locator(".bulk"), "2 selected");

  await serveLines([line("Problem 3.")], { home, config: { http: { port: Number(new URL(api.url).port) } } });
  await expect.poll(() => page.getByText("did not answer").count(), { timeout: 30_000 }).toBe(0);
  await confirm(page, "Resolve 2 signals?");
  expect(home.entries().map((entry) => entry.resolved_reason)).toEqual([undefined, "rotated", "rotated", undefined]);
  await expectRows(page, ["Problem 3.", "Problem 1."]);
});

test("a hung server is reported, its button is busy, and Undo stops at a change that failed", async () => {
  const { page, api } = await openConsole(numbered(2), { browser: { expected: /Failed to load resource/ } });
  await press(page, "j", "e");
  await expectText(status(page), "Resolved");
  await page.clock.install();
  const held = [];
  await page.route("**/mute", (route) => void held.push(route));
  await press(page, "o");
  await button(page, "Mute 24h").click();
  await button(page, "Mute 24h").click();
  expect(await button(page, "Mute 24h").getAttribute("aria-busy")).toBe("true");
  await page.clock.fastForward(9000);
  await expectText(status(page), "has not answered yet");

  await press(page, "z");
  expect(held.length).toBe(1);
  await held[0].abort();
  await expectText(status(page), "did not answer");
  expect(await button(page, "Mute 24h").getAttribute("aria-busy")).toBe(null);
  await page.unroute("**/mute");
  await press(page, "m");
  await expectText(status(page), "Muted");
  expect((await api.get()).body.total).toBe(1);
});
