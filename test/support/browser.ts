import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, beforeEach, expect, onTestFinished, vi } from "vitest";
import { makeHome } from "./home.ts";
import { serveHttp } from "./http.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const MISSING = 'Chromium was not found. Install it ("apt-get install chromium"), or set CHROMIUM_PATH to it.';
const OFFLINE = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  // A name that is not loopback's makes a page insecure, as it is on plain HTTP across a network.
  "--host-resolver-rules=MAP console.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  "--no-proxy-server",
];

export const TOKEN = "the-operator-token-of-a-browser-test";

const { CHROMIUM_PATH, PATH = "", CI } = process.env;
const places = CHROMIUM_PATH
  ? [CHROMIUM_PATH]
  : PATH.split(delimiter).flatMap((dir) => NAMES.map((name) => join(dir, name)));
const executablePath = places.find((path) => existsSync(path));
let launching;

/** Call this at the top of a file of browser tests. */
export function needsChromium() {
  if (!executablePath && !CI) process.stderr.write(`Skipping the console's tests. ${MISSING}\n`);
  // A whole triage is hundreds of round trips to a browser that shares the machine.
  vi.setConfig({ testTimeout: 180_000 });
  beforeEach(({ skip }) => {
    if (!executablePath && CI) throw new Error(MISSING);
    if (!executablePath) skip(MISSING);
  });
  afterAll(async () => (await launching)?.close());
}

/** A new tab. The test fails if it logs an error other than the `expected` ones, or opens an alert. */
export async function newPage({ expected = undefined, ...options } = {}) {
  launching ??= chromium.launch({ executablePath, args: OFFLINE });
  const context = await (await launching).newContext({
    viewport: { width: 1280, height: 800 },
    locale: "en-US",
    timezoneId: "UTC",
    ...options,
  });
  const page = await context.newPage();
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("dialog", (dialog) => {
    // A test that listens too gives its own answer.
    if (page.listenerCount("dialog") > 1) return;
    if (dialog.type() !== "beforeunload") errors.push(`alert: ${dialog.message()}`);
    return dialog.accept();
  });
  onTestFinished(async () => {
    const unexpected = errors.filter((error) => !expected?.test(error));
    await context.close();
    expect(unexpected).toEqual([]);
  });
  return page;
}

/** The built server on these ledger lines. */
export async function serveLines(lines, { config = {}, env = {}, home = makeHome() } = {}) {
  home.configure(config);
  home.append(lines.join(""));
  return { home, api: await serveHttp(home, { env: { FRICTION_TOKEN: TOKEN, ...env } }) };
}

/** The same, with a tab that is signed in and has loaded. */
export async function openConsole(lines, { address = "", browser = {}, ...server } = {}) {
  const [served, page] = await Promise.all([serveLines(lines, server), newPage(browser)]);
  await page.goto(`${served.api.url}/${address}#token=${TOKEN}`);
  await loaded(page);
  return { ...served, page };
}

export const loaded = (page) =>
  page.waitForFunction(() => document.querySelector("h1") && !document.querySelector(".is-loading, .skeleton"));

export const button = (within, name) => within.getByRole("button", { name, exact: true });
export const rowOf = (page, summary) =>
  page.locator(".rows > li", { has: page.locator(".summary", { hasText: summary }) });
export const summaries = (page) => page.locator(".summary").allTextContents();
export const expectRows = (page, expected) => expect.poll(() => summaries(page)).toEqual(expected);
export const expectText = (locator, text) =>
  expect.poll(async () => (await locator.allTextContents()).join("\n")).toContain(text);

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Waits for the dialog with this title, presses Enter in it, and waits for it to close. */
export async function confirm(page, title) {
  const dialog = page.getByRole("dialog", { name: title });
  await dialog.locator("form:focus-within [type=submit]:enabled").waitFor();
  await press(page, "Enter");
  await dialog.waitFor({ state: "detached" });
}

export async function visit(page, view) {
  await page.getByRole("navigation").getByRole("link", { name: view }).click();
  await loaded(page);
}

/** What pasting gives now. */
export async function pasted(page) {
  const tab = await page.context().newPage();
  await tab.setContent("<textarea></textarea>");
  await tab.locator("textarea").press("ControlOrMeta+v");
  const text = await tab.locator("textarea").inputValue();
  await tab.close();
  return text;
}

/** What axe finds on the page as it is, in light and in dark. */
export async function violations(page) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const found = [];
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const results = await page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })");
    for (const { id, nodes } of results.violations)
      found.push(...nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`));
  }
  return found;
}

function overflowing() {
  const isCut = (element) => {
    const { left, right, width } = element.getBoundingClientRect();
    if (width <= 1 || element.closest("input, select, svg, .unseen")) return false;
    const isClipped =
      element.scrollWidth > element.clientWidth + 1 && getComputedStyle(element).overflowX !== "visible";
    return isClipped || left < -1 || right > document.documentElement.clientWidth + 1;
  };
  const cut = [...document.querySelectorAll("body *")].filter(isCut);
  return cut
    .filter((one) => !cut.some((other) => other !== one && one.contains(other)))
    .map((one) => one.outerHTML.slice(0, 120));
}

/** What is cut off at either side on a phone, and with the browser's text size at 200%. */
export async function cutOff(page) {
  const [usual, browser] = [page.viewportSize(), await page.context().newCDPSession(page)];
  const found = [];
  for (const [width, standard] of [
    [320, 16],
    [390, 16],
    [320, 32],
    [1280, 32],
    [usual.width, 16],
  ]) {
    await browser.send("Page.setFontSizes", { fontSizes: { standard } });
    await page.setViewportSize({ ...usual, width });
    if (width !== usual.width || standard > 16)
      found.push(...(await page.evaluate(overflowing)).map((html) => `${width} px, text ${standard} px: ${html}`));
  }
  return found;
}

/** Holds back the requests to these addresses until the returned function is called. */
export async function holdBack(page, addresses) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(addresses, (route) => released.then(() => route.continue()));
  return release;
}
