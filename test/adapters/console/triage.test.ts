import { expect, test } from "vitest";
import {
  button,
  confirm,
  expectRows,
  expectText,
  loaded,
  needsChromium,
  openConsole,
  pasted,
  press,
  rowOf,
  summaries,
  TOKEN,
} from "../../support/browser.ts";
import { line } from "../../support/home.ts";

needsChromium();

const [LINT, LINT_WEB, PATH, SHELL, KEY] = [
  "No lint target",
  "No lint target in web",
  "Guessed a path",
  "Used the shell to read",
  "Deploy key expired",
];
const NEWEST_FIRST = [KEY, SHELL, PATH, LINT_WEB, LINT];
const WORST_FIRST = [KEY, PATH, LINT, SHELL, LINT_WEB];
const BY_TIME = { address: "?sort=recent" };
const backlog = () => [
  line(LINT, { agent: "builder" }),
  line(LINT, { agent: "builder" }),
  line(LINT, { agent: "reviewer" }),
  line(LINT_WEB, { agent: "builder", detail: `${"long ".repeat(119)}tail…` }),
  line(PATH, { kind: "model", severity: "major", agent: "reviewer" }),
  line(SHELL, { source: "auto", tool: "run_command", detail: '{"command":"cat a.txt","pid":12345678901234567890}' }),
  line(KEY, { resolution_owner: "operator", detail: "Rotate it in the vault" }),
];
const resolvedIn = (home) => home.entries().filter((entry) => entry.resolved_at);
const expectResolved = (home, expected) =>
  expect.poll(() => resolvedIn(home).map(({ summary }) => summary)).toEqual(expected);

test("a whole triage by mouse", async () => {
  const { page, home, api } = await openConsole(backlog(), {
    ...BY_TIME,
    config: { friction: { issue_repo: "acme/agents" } },
  });
  expect(await summaries(page)).toEqual(NEWEST_FIRST);
  await expectText(page.locator(".tally"), "5 signals · 7 occurrences");
  const lint = page.locator(".rows > li").last();
  expect(await lint.textContent()).toMatch(/×3.*→/);
  expect(await lint.locator("time").first().getAttribute("title")).toMatch(/^First seen Mar 1, 2026, 10:00:00/);
  expect(await lint.getByRole("img", { name: /^3 occurrences from/ }).count()).toBe(1);

  const shell = rowOf(page, SHELL);
  expect(await shell.locator(".badge").allTextContents()).toEqual(["minor", "harness", "auto", "run_command"]);
  await button(page, SHELL).click();
  await button(shell, "Copy").click();
  await button(shell, "Copied").waitFor();
  expect(await pasted(page)).toBe('{\n  "command": "cat a.txt",\n  "pid": 12345678901234567890\n}');
  expect(await shell.locator(".cut").count()).toBe(0);
  const link = new URL(await shell.getByRole("link", { name: "File issue" }).getAttribute("href"));
  expect(link.origin + link.pathname).toBe("https://github.com/acme/agents/issues/new");
  await button(shell, "Copy as issue").click();
  await expect.poll(() => pasted(page)).toContain(link.searchParams.get("body").trim());
  await button(shell, "Mute 24h").click();
  await expectText(shell.locator(".meta"), "muted");
  await button(page, SHELL).click();
  await button(page, LINT_WEB).click();
  await expectText(page.locator(".cut"), "cut to 600 characters");
  await button(page, LINT_WEB).click();

  // One summary is the start of another, and only it is resolved.
  await button(lint, "Resolve").click();
  await expectResolved(home, [LINT, LINT, LINT]);
  await expectText(page.locator(".tally"), "4 signals · 4 occurrences");
  await button(page, "Undo").click();
  await expectRows(page, NEWEST_FIRST);
  await expectResolved(home, []);

  await page.getByLabel(`Select ${KEY}`).click();
  await page.getByLabel(`Select ${PATH}`).click({ modifiers: ["Shift"] });
  await expectText(page.locator(".bulk"), "3 selected");
  await button(page, "With a reason…").click();
  await page.getByLabel("Reason").fill("Fixed in the image");
  await button(page.getByRole("dialog"), "Resolve").click();
  await expectResolved(home, [PATH, SHELL, KEY]);
  expect(resolvedIn(home)[0].resolved_reason).toBe("Fixed in the image");

  await page.getByLabel("Show resolved").click();
  await expectRows(page, NEWEST_FIRST);
  await expectText(rowOf(page, KEY).locator(".meta"), "resolved");
  expect(await button(page, KEY).evaluate((one) => getComputedStyle(one).textDecorationLine)).toBe("line-through");
  await button(rowOf(page, KEY), "Reopen").click();
  await expectResolved(home, [PATH, SHELL]);

  await page.getByLabel("Show resolved").click();
  await expectRows(page, [KEY, LINT_WEB, LINT]);
  await page.getByLabel("Select all").click();
  await button(page.locator(".bulk"), "Resolve").click();
  await button(page.getByRole("dialog", { name: "Resolve 3 signals?" }), "Resolve").click();
  await page.getByText("The backlog is clear").waitFor();
  await expect.poll(async () => (await api.get()).body.total).toBe(0);
  expect(await page.evaluate(() => ({ ...localStorage, ...sessionStorage }))).toEqual({ "friction.token": TOKEN });
});

test("a whole triage by keyboard", async () => {
  const { page, home } = await openConsole(backlog(), BY_TIME);
  const focused = () => page.locator(":focus").textContent();
  await press(page, "e", "j", "j", "j", "k", "Enter");
  expect(await focused()).toBe(SHELL);
  await expectText(page.locator("pre"), '"command": "cat a.txt"');

  // Undo takes back the resolve just pressed, even before the server has answered it.
  await press(page, "e", "e", "z");
  await expectText(page.getByRole("status"), `Reopened 1 entry in 1 signal: “${PATH}”`);
  await expectResolved(home, [SHELL]);
  await expectRows(page, [KEY, PATH, LINT_WEB, LINT]);
  expect(await focused()).toBe(LINT_WEB);

  await press(page, "Home", "c");
  await expect.poll(() => pasted(page)).toBe("Rotate it in the vault");
  await press(page, "m");
  await expectText(rowOf(page, KEY), "muted");
  await press(page, "f");
  await expectText(page.getByRole("dialog"), "Set the issue repository");
  await press(page, "e", "Escape", "?");
  await expectText(page.getByRole("dialog"), "Resolve with a reason");
  await press(page, "Escape");
  expect(await focused()).toBe(KEY);
  await press(page, "Shift+E");
  await page.keyboard.type("rotated");
  await confirm(page, "Resolve 1 signal?");
  await expectResolved(home, [SHELL, KEY]);
  expect(resolvedIn(home)[1].resolved_reason).toBe("rotated");

  await press(page, "/");
  await page.keyboard.type("lint target");
  await press(page, "Enter");
  await expectRows(page, [LINT_WEB, LINT]);
  await expect.poll(focused).toBe(LINT_WEB);
  await press(page, "Shift+J", "e");
  await expectResolved(home, [LINT, LINT, LINT, LINT_WEB, SHELL, KEY]);

  await press(page, "Control+k");
  await page.keyboard.type("clear fil");
  await press(page, "Enter");
  await expectRows(page, [PATH]);
  await press(page, "v");
  await expectRows(page, NEWEST_FIRST);
  await press(page, "Control+a", "u");
  await confirm(page, "Reopen 4 signals?");
  await expectResolved(home, []);
});

test("the address holds every filter and sort", async () => {
  const { page, home, api } = await openConsole(backlog());
  const choose = (label, value) => () => page.getByRole("combobox", { name: label }).selectOption(value);
  const [{ id }] = (await api.get("?q=vault")).body.items;
  const cases = [
    [() => button(page, "Model").click(), "?kind=model", [PATH]],
    [choose("Severity", "Major"), "?severity=major", [KEY, PATH]],
    [choose("Source", "Auto"), "?source=auto", [SHELL]],
    [choose("Agent", "reviewer"), "?agent=reviewer", [PATH, LINT]],
    [choose("Owner", "Operator"), "?owner=operator", [KEY]],
    [choose("Sort", "Most frequent"), "?sort=frequent", [LINT, KEY, PATH, SHELL, LINT_WEB]],
    [choose("Sort", "Most recent"), "?sort=recent", NEWEST_FIRST],
    [choose("Severity", "Minor"), "?severity=minor", [LINT, SHELL, LINT_WEB]],
    [() => page.getByRole("searchbox").fill(id), `?q=${id}`, [KEY]],
    [choose("State", "Resolved"), "?is=resolved", []],
    [choose("State", "Filed"), "?is=filed", []],
    [() => page.getByRole("searchbox").fill("vault"), "?q=vault", [KEY]],
    [() => page.getByRole("searchbox").fill("run_command"), "?q=run_command", [SHELL]],
    [choose("State", "Muted"), "?is=muted", []],
  ];
  for (const [act, address, expected] of cases) {
    await act();
    await expectRows(page, expected);
    expect(new URL(page.url()).search).toBe(address);
    await page.goBack();
    await expectRows(page, WORST_FIRST);
  }

  await page.goto(`${api.url}/?agent=reviewer&q=lint&kind=nonsense`);
  await loaded(page);
  expect(await page.getByRole("searchbox").inputValue()).toBe("lint");
  await button(page, "Resolve").click();
  await expectText(page.getByRole("status"), "for reviewer");
  expect(resolvedIn(home).map(({ agent }) => agent)).toEqual(["reviewer"]);
});

test("a double click resolves one signal, not the next as well", async () => {
  const { page, home } = await openConsole(backlog());
  await button(rowOf(page, KEY), "Resolve").dblclick();
  expect(await summaries(page)).toEqual(WORST_FIRST.slice(1));
  await expectResolved(home, [KEY]);
});

test("a resolve that gets no answer brings its row back and says why", async () => {
  const { page, api } = await openConsole(backlog(), { browser: { expected: /Failed to load resource/ } });
  await page.route("**/resolve", (route) => route.abort());
  await press(page, "j", "e");
  await expectText(page.getByRole("status"), "The server did not answer");
  await expectRows(page, WORST_FIRST);
  await expectText(page.locator(".rows > [aria-current]"), KEY);
  expect((await api.get()).body.total).toBe(5);
});
