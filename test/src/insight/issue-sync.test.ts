import { expect, test } from "vitest";
import { trackerFrom } from "../../../bin/open-chat.ts";
import { IssueSync } from "../../../src/insight/issue-sync.ts";
import { CHROMIUM, productOn, sample, TYPO } from "../../commands/insight/backlog.ts";
import { OPERATOR } from "../../support/core.ts";
import { line } from "../../support/home.ts";
import { serve } from "../../support/process.ts";

async function filed() {
  const product = await productOn(sample(), { hasToken: true });
  const { home, time } = product;
  await product.say(`file ${product.idOf(CHROMIUM)}`, OPERATOR, { confirmed: true });
  const syncOf = ({ core }) => new IssueSync(core, trackerFrom(core, home.env));
  return {
    ...product,
    sync: syncOf(product),
    anotherSync: async () => syncOf(await product.open()),
    recur() {
      home.append(line(CHROMIUM, { ts: new Date(time.now + 60_000).toISOString() }));
      time.now += 120_000;
    },
    resolvers: () => home.entries().flatMap((entry) => (entry.summary === CHROMIUM ? (entry.resolved_by ?? "") : [])),
  };
}

test("a close resolves the entries dated before it, and later ones get one comment", async () => {
  const { github, sync, anotherSync, recur, resolvers, view } = await filed();
  recur();
  await sync.pass();
  expect(resolvers()).toEqual(["", ""]);
  github.close(1);
  recur();
  await Promise.all([sync.pass(), (await anotherSync()).pass()]);
  expect(resolvers()).toEqual(["github", "github", ""]);
  recur();
  await sync.pass();
  expect(view.named("harness", CHROMIUM).regressed).toBe(true);
  expect(github.issues[0].posted.map(({ body }) => body)).toEqual([expect.stringContaining("This is back")]);
});

test("an operator's reopen sticks, also after a restart, until the issue is closed anew", async () => {
  const { github, sync, anotherSync, say, idOf, resolvers, time } = await filed();
  github.close(1);
  await sync.pass();
  await say(`reopen id:${idOf(CHROMIUM)}`);
  await sync.pass();
  await (await anotherSync()).pass();
  expect([resolvers(), github.issues[0].posted]).toEqual([[""], []]);
  github.reopen(1);
  time.now += 60_000;
  github.close(1);
  await sync.pass();
  expect(resolvers()).toEqual(["github"]);
});

test("a comment whose answer is lost is not repeated, and the next regression gets its own", async () => {
  const { github, sync, recur } = await filed();
  github.close(1);
  recur();
  github.loseAnswer("POST");
  await sync.pass();
  await sync.pass();
  expect(github.issues[0].posted).toHaveLength(1);
  github.close(1);
  recur();
  await sync.pass();
  expect(github.issues[0].posted).toHaveLength(2);
});

test("an open issue is polled conditionally, and a closed one not at all while its signals stay resolved", async () => {
  const { github, sync } = await filed();
  await sync.pass();
  await sync.pass();
  github.close(1);
  await sync.pass();
  await sync.pass();
  expect(github.requests.slice(1)).toEqual(["GET /issues/1 200", "GET /issues/1 304", "GET /issues/1 200"]);
});

test("a deleted issue is reported once and holds up no other; one in another repository is not followed", async () => {
  const { github, sync, home, log, view } = await filed();
  github.issues[0].isDeleted = true;
  home.append(line(TYPO, { issue_url: github.add({ title: "filed by hand" }).html_url }));
  home.append(line("elsewhere", { issue_url: `${github.site}/client/app/issues/7` }));
  github.close(2);
  await sync.pass();
  await sync.pass();
  expect(view.named("harness", TYPO).open).toBe(false);
  expect(log.lines.filter((text) => text.includes("deleted"))).toHaveLength(1);
  expect(github.requests.join()).not.toContain("/7");
});

test("the server follows issues", async () => {
  const { github, home, resolvers } = await filed();
  github.close(1);
  const server = await serve(home);
  await expect.poll(resolvers, { timeout: 20_000 }).toEqual(["github"]);
  expect(await server.stop()).toBe(0);
});

test("an open issue hears of a regression after its filing, and not of the one that led to it", async () => {
  const { github, sync, say, idOf, recur, home } = await filed();
  home.append(line(TYPO, { resolved_at: "2026-03-15T00:00:00Z" }));
  await say(`file ${idOf(TYPO)}`, OPERATOR, { confirmed: true });
  await say(`resolve id:${idOf(CHROMIUM)}`);
  recur();
  await sync.pass();
  expect(github.issues.map(({ posted }) => posted.length)).toEqual([1, 0]);
});

test.each([
  ["a deleted issue", (github) => Object.assign(github.issues[0], { isDeleted: true })],
  ["a revoked token", (github) => github.fail("GET", 401)],
])("%s is asked about once an hour, not at every pass", async (_, spoil) => {
  const { github, sync, time } = await filed();
  spoil(github);
  github.requests.length = 0;
  for (let pass = 0; pass < 3; pass++) await sync.pass();
  expect(github.requests).toHaveLength(1);
  time.now += 3_600_000;
  await sync.pass();
  expect(github.requests).toHaveLength(2);
});
