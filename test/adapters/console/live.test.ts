import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import {
  button,
  confirm,
  expectRows,
  expectText,
  needsChromium,
  openConsole,
  press,
  rowOf,
  serveLines,
  summaries,
} from "../../support/browser.ts";
import { line, replace } from "../../support/home.ts";
import { friction } from "../../support/process.ts";

needsChromium();

const numbered = (count) => Array.from({ length: count }, (_, at) => line(`Problem ${at + 1}.`));

test("news never moves or rewrites what is being read, and survives a restart", async () => {
  const { page, home, api } = await openConsole([], { browser: { expected: /Failed to load resource/ } });
  await page.getByText("No friction has been recorded").waitFor();
  home.append(line("Oldest", { detail: "first words" }), line("Middle"), line("Newest"));
  await expectRows(page, ["Newest", "Middle", "Oldest"]);
  await button(page, "Oldest").click();
  const place = await page.locator("pre").boundingBox();

  home.append(line("Arrival"), line("Oldest", { detail: "second words" }));
  await api.post("/resolve", { summary: "Middle" });
  await expectText(rowOf(page, "Oldest"), "×2");
  await expectText(rowOf(page, "Middle"), "resolved");
  await expectText(page.locator(".tally"), "3 signals · 4 occurrences");
  await button(page, "Show 1 new").waitFor();
  expect(await page.locator("pre").boundingBox()).toEqual(place);
  expect(await page.locator("pre").textContent()).toBe("first words");
  await button(page, "Show newer detail").click();
  await expectText(page.locator("pre"), "second words");
  await button(page, "Show 1 new").click();
  await expectRows(page, ["Oldest", "Arrival", "Newest"]);

  await api.server.stop();
  await page.getByText("Reconnecting").waitFor();
  await serveLines([line("Missed"), line("Newest")], {
    home,
    config: { http: { port: Number(new URL(api.url).port) } },
  });
  await button(page, "Show 1 new").waitFor();
  await expectText(rowOf(page, "Newest"), "×2");
  expect(await summaries(page)).toEqual(["Oldest", "Arrival", "Newest"]);
});

test("only news that passes the filters is offered, and the next page is not news", async () => {
  const { page, home } = await openConsole(numbered(150), { address: "?kind=harness" });
  await press(page, "j", "e");
  home.append(line("A model's slip", { kind: "model" }), line("Problem 149."));
  await expectText(rowOf(page, "Problem 149."), "×2");
  expect(await page.locator(".news").textContent()).toBe("");
  // The row that was just resolved comes back as a regression.
  await expectText(page.getByRole("status"), "Resolved");
  home.append(line("Problem 150.", { ts: new Date(Date.now() + 1000).toISOString() }));
  await button(page, "Show 1 new").click();
  await expectText(rowOf(page, "Problem 150."), "regressed");
});

test("mutes and issue links made elsewhere show in place, and are no news", async () => {
  const { page, home } = await openConsole([line("Far down, flaky"), ...numbered(900), line("Slow"), line("Flaky")]);
  await page.getByText("Live").waitFor();
  const badges = (summary) => expect.poll(() => rowOf(page, summary).first().locator(".badge").allTextContents());
  await friction(home, ["mute", "flaky"]);
  await badges("Flaky").toContain("muted");
  const link = '"summary":"Slow","issue_url":"https://github.example/acme/agents/issues/1"';
  replace(home.ledger, readFileSync(home.ledger, "utf8").replace('"summary":"Slow"', link));
  await badges("Slow").toContain("filed");
  await friction(home, ["unmute", "flaky"]);
  await badges("Flaky").not.toContain("muted");
  expect(await page.locator(".news").textContent()).toBe("");

  await page.getByLabel("State").selectOption("muted");
  await page.getByText("No signal matches").waitFor();
  await friction(home, ["mute", "slow"]);
  await expectRows(page, ["Slow"]);
});

test("10,000 signals keep the page small, and can all be resolved and brought back", async () => {
  const { page, api } = await openConsole(numbered(10_000));
  const open = async () => (await api.get("?limit=1")).body.total;
  await press(page, "End");
  expect(await page.locator(":focus").textContent()).toBe("Problem 9901.");
  await rowOf(page, "Problem 9900.").waitFor();

  await press(page, "Control+a");
  await expectText(page.locator(".bulk"), "10,000 selected");
  await press(page, "End");
  const last = await page.locator(".rows > [aria-current]").boundingBox();
  expect(last.y).toBeGreaterThan(0);
  expect(last.y).toBeLessThan(800);
  expect((await summaries(page)).length).toBeLessThan(60);

  await press(page, "e");
  await confirm(page, "Resolve 10,000 signals?");
  await expectText(page.getByRole("status"), "Resolved 10,000 signals");
  expect(await open()).toBe(0);
  await press(page, "z");
  await expectText(page.getByRole("status"), "Reopened 10,000 entries");
  expect(await open()).toBe(10_000);
});

test("a signal's detail tells what was done to it", async () => {
  const { page, home } = await openConsole([line("Flaky test")]);
  await friction(home, ["resolve", "Flaky test", "reason:pinned the seed"]);
  await friction(home, ["undo"]);
  await button(page, "Flaky test").click();
  await expectText(page.locator(".timeline li").first(), "pinned the seed");
  await expectText(page.locator(".timeline li").last(), "Reopened by terminal:");
});
