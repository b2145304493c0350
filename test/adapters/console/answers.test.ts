import { expect, test } from "vitest";
import {
  button,
  expectText,
  needsChromium,
  openConsole,
  press,
  rowOf,
  violations,
  visit,
} from "../../support/browser.ts";
import { line } from "../../support/home.ts";
import { friction } from "../../support/process.ts";

needsChromium();

test("replies and sees it delivered; writes, lists and removes a hint", async () => {
  const summary = "The <b>port</b> clashes. Workaround: set PGPORT=0";
  const { page, home } = await openConsole([line(summary, { agent: "app" })]);
  const dialog = page.getByRole("dialog");
  await rowOf(page, summary).locator(".summary").click();
  await button(page, "Reply…").click();
  await dialog.getByLabel("Your reply").fill("Use <i>5433</i> for now");
  expect(await violations(page)).toEqual([]);
  await button(dialog, "Send").click();
  await expectText(page.locator(".detail"), "Use <i>5433</i> for now waiting");
  const input = JSON.stringify({ hook_event_name: "Stop", session_id: "s1" });
  await friction(home, ["hook", "claude-code"], { env: { FRICTION_AGENT: "app" }, input });
  await expectText(page.locator(".detail"), "for now delivered");

  await press(page, "Shift+W");
  expect(await dialog.getByLabel("What should an agent do?").inputValue()).toBe("Workaround: set PGPORT=0");
  await dialog.getByLabel("failed call").fill("in");
  await button(dialog, "Send").click();
  await expectText(dialog, "4 to 200 characters");
  await dialog.getByLabel("failed call").fill("already in use");
  await button(dialog, "Send").click();
  await expectText(page.locator(".detail"), "Shown 0 times");

  await visit(page, "Hints");
  await expectText(page.locator(".card"), "already in use");
  expect(await violations(page)).toEqual([]);
  await button(page, "Remove").click();
  await expectText(page.locator("main"), "No hints yet");
  await press(page, "z");
  await expectText(page.locator(".card"), "set PGPORT=0");
});
