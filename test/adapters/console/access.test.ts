import { mkdirSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import {
  button,
  expectRows,
  expectText,
  needsChromium,
  newPage,
  openConsole,
  pasted,
  serveLines,
  TOKEN,
  violations,
} from "../../support/browser.ts";
import { line } from "../../support/home.ts";

needsChromium();

test("loaded cold, it sends no request before it has a token", async () => {
  const [{ api }, page] = await Promise.all([
    serveLines([line("No lint target")]),
    newPage({ expected: /status of 40[13]/ }),
  ]);
  const requests = [];
  page.on("request", (request) => requests.push(request));
  const toApi = () => requests.filter((request) => request.url().includes("/api/"));
  await page.goto(api.url);
  expect(await violations(page)).toEqual([]);
  expect(toApi()).toEqual([]);

  const agent = await api.asAgent("builder");
  for (const [token, answer] of [
    ["wrong", "unknown or was revoked"],
    ["“wrong”", "not a token"],
    [agent.token, "operator's token"],
  ]) {
    await page.getByLabel("Token").fill(token);
    await button(page, "Sign in").click();
    await expectText(page.getByRole("alert"), answer);
  }
  await page.getByLabel("Token").fill(` ${TOKEN} `);
  await page.getByLabel("Stay signed in").check();
  await button(page, "Sign in").click();
  await expectRows(page, ["No lint target"]);
  expect(toApi().filter((request) => !request.headers().authorization)).toEqual([]);
  expect(requests.filter((request) => !request.url().startsWith(api.url) || request.url().includes(TOKEN))).toEqual([]);

  const tab = await page.context().newPage();
  await tab.goto(`${api.url}/#token=stale`);
  await expectRows(tab, ["No lint target"]);
  await expectText(tab.getByRole("status"), "still signed in");
  await button(tab, "Sign out").click();
  for (const one of [tab, page]) await one.getByLabel("Token").waitFor();
  expect(await tab.evaluate(() => localStorage.length + sessionStorage.length)).toBe(0);
});

test("a sign-in link leaves no token in the address, and Copy works on plain HTTP", async () => {
  const [{ api }, page] = await Promise.all([
    serveLines([line("No lint target", { detail: "make: no rule" })]),
    newPage({ expected: /status of 401/ }),
  ]);
  const address = `${api.url.replace("127.0.0.1", "console.test")}/?q=lint`;
  await page.goto(`${address}#token=stale`);
  await expectText(page.getByRole("alert"), "unknown or was revoked");
  await expectText(page.getByRole("alert"), "FRICTION_TOKEN");
  await page.goto(`${address}#token=${TOKEN}`);
  await button(page, "No lint target").click();
  expect(page.url()).toBe(address);
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  await button(page, "Copy").click();
  expect(await pasted(page)).toBe("make: no rule");
});

test("a ledger that can't be read is an error, not an empty backlog", async () => {
  const { page, home, api } = await openConsole([], { browser: { expected: /status of 503/ } });
  expect(await violations(page)).toEqual([]);
  rmSync(home.ledger);
  mkdirSync(home.ledger);
  await expect.poll(async () => (await api.get()).status).toBe(503);
  await page.reload();
  await expectText(page.getByRole("alert"), home.ledger);
  expect(await violations(page)).toEqual([]);
  rmSync(home.ledger, { recursive: true });
  home.append(line("Mended"));
  await expectRows(page, ["Mended"]);
});
