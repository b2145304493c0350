import { expect, test } from "vitest";
import { button, confirm, expectRows, expectText, needsChromium, openConsole, press } from "../../support/browser.ts";
import { line } from "../../support/home.ts";

needsChromium();

test("undoing a reopen resolves each signal again with its own reason", async () => {
  const resolved = (reason) => ({ resolved_at: "2026-03-02T00:00:00Z", resolved_reason: reason });
  const lines = [line("A", resolved("pinned")), line("B", resolved("rotated")), line("C")];
  const { page, home } = await openConsole(lines, { address: "?resolved=true" });
  const reasons = () => home.entries().map((entry) => entry.resolved_at && entry.resolved_reason);
  await press(page, "Control+a", "u");
  await confirm(page, "Reopen 2 signals?");
  await expect.poll(reasons).toEqual([undefined, undefined, undefined]);
  await press(page, "z");
  await expect.poll(reasons).toEqual(["pinned", "rotated", undefined]);
  await expectText(page.locator(".rows > li").last().locator(".meta"), "resolved");
});

test("any number of signals are muted, and brought back, as one", async () => {
  const { page, api } = await openConsole(Array.from({ length: 250 }, (_, at) => line(`Problem ${at}.`)));
  const muted = async () => (await api.get("?is=muted&limit=1")).body.total;
  await press(page, "Control+a");
  await expectText(page.locator(".bulk"), "250 selected");
  await press(page, "j", "x", "m");
  await confirm(page, "Mute 249 signals?");
  await expect.poll(muted).toBe(249);
  await press(page, "z");
  await expect.poll(muted).toBe(0);
});

test("unmuting signals that one text covers says so, and frees every row", async () => {
  const { page, api } = await openConsole([line("Lint one"), line("Lint two"), line("Lint three"), line("Other")]);
  await api.post("/command", { text: "mute text:lint" });
  await button(page, "Refresh").click();
  const badges = () => page.locator(".badge", { hasText: "muted" }).count();
  await expect.poll(badges).toBe(3);
  await press(page, "j", "j", "Shift+J", "Shift+M");
  await expectText(page.getByRole("status"), "Unmuted every signal with “lint”");
  await expect.poll(badges).toBe(0);
});

test("leaving is questioned only while a change has yet to reach the server", async () => {
  const { page } = await openConsole([line("A"), line("B")]);
  const mayLeave = () => page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true })));
  const held = [];
  await page.route("**/resolve", (route) => void held.push(route));
  expect(await mayLeave()).toBe(true);
  await press(page, "j", "e");
  await expectRows(page, ["A"]);
  expect(await mayLeave()).toBe(false);
  await expect.poll(() => held.length).toBe(1);
  await held[0].continue();
  await expect.poll(mayLeave).toBe(true);
});
