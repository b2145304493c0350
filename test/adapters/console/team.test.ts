import { join } from "node:path";
import { expect, test } from "vitest";
import {
  button,
  confirm,
  expectRows,
  expectText,
  loaded,
  needsChromium,
  openConsole,
  press,
  rowOf,
} from "../../support/browser.ts";
import { line, makeHome, put } from "../../support/home.ts";
import { friction } from "../../support/process.ts";

needsChromium();

test("each person signs in as themselves, takes signals and finds them again", async () => {
  const { page, home, api } = await openConsole([line("One"), line("Two"), line("Three")]);
  const token = (await friction(home, ["token", "create", "ana", "--operator"])).stdout.trim();
  await page.goto(`${api.url}/?is=unassigned#token=${token}`);
  await expectText(page.locator(".me"), "Signed in as ana");
  await loaded(page);
  await press(page, "j", "o");
  await button(page, "I'm on it").click();
  await expectRows(page, ["Two", "One"]);
  await press(page, "a");
  await page.keyboard.type("ben");
  await confirm(page, "Assign 1 signal?");
  await expectRows(page, ["One"]);

  await button(page, "Clear").click();
  await expectText(rowOf(page, "Two"), "@ben");
  await api.post("/command", { text: `assign ${await rowOf(page, "One").getAttribute("data-id")} ana` });
  await expectText(rowOf(page, "One"), "@ana");
  await page.getByLabel("Assignee").selectOption("Me");
  await expectRows(page, ["Three", "One"]);
  await press(page, "j", "Shift+A", "j");
  await expectRows(page, ["One"]);
  await press(page, "e");
  await expect.poll(() => home.entries()[0].resolved_by).toContain("ana");
});

test("what is new since the last visit is counted, and a click away", async () => {
  const home = makeHome();
  const look = { version: 1, key: "http:operator", data: { latest: Date.now() - 7_200_000, before: 0 } };
  put(join(home.paths.state, "looks.jsonl"), `${JSON.stringify(look)}\n`);
  const { page } = await openConsole([line("Old"), line("Fresh", { ts: new Date().toISOString() })], { home });
  await page.getByRole("link", { name: "1 new since your last visit" }).click();
  await expectRows(page, ["Fresh"]);
});
