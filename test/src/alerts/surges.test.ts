import { expect, onTestFinished, test } from "vitest";
import { HOUR, MINUTE } from "../../../src/text/time.ts";
import { startFakeDiscord } from "../../fakes/discord.ts";
import { startFakeSlack } from "../../fakes/slack.ts";
import { startFakeWebhook } from "../../fakes/webhook.ts";
import { line, makeHome, put } from "../../support/home.ts";
import { friction, serve } from "../../support/process.ts";
import { major, makeRig, many } from "./rig.ts";

const WORDINGS = [
  "pnpm install fails with a frozen lockfile after a rebase",
  "After a rebase the frozen lockfile makes pnpm install fail",
];
const start = (config) => makeRig(config, [line("an old one")]).start();
const minors = ({ now }, count, { agents = 3, age = () => 0, ...fields } = {}) =>
  many(count, (at) => line(WORDINGS[at % 2], { ts: now(-age(at)), agent: `agent-${at % agents}`, ...fields }));
const surges = (rig) => rig.posts.filter(({ text }) => text.includes("Surge"));

test("a surge is posted once, at its twentieth entry, through restarts and regrouping; a later one is posted too", async () => {
  const rig = await start();
  await rig.add(...minors(rig, 19, { age: (at) => at * 3 * MINUTE }));
  expect(rig.posts).toEqual([]);
  await rig.whileDown(() => rig.home.append(...minors(rig, 1)));
  expect(rig.posts.map(({ data }) => data)).toMatchObject([{ count: 20, agents: 3, usual_per_hour: 0 }]);
  expect(rig.posts[0].text).toContain("20 entries from 3 agents in the last hour");

  await rig.add(...minors(rig, 60));
  await rig.say(`split ${rig.core.backlog.signals.named("harness", WORDINGS[0]).subject.id}`);
  await rig.whileDown(() => rig.home.append(...minors(rig, 6)));
  expect(rig.posts).toHaveLength(1);
  rig.pass(48 * HOUR);
  await rig.add(...minors(rig, 40).filter((text) => text.includes(WORDINGS[0])));
  expect(rig.posts).toHaveLength(2);
});

test("one that lasts for hours is one surge", async () => {
  const rig = await start();
  await rig.add(...minors(rig, 1, { age: () => 200 * HOUR }));
  for (let hour = 0; hour < 8; hour++) {
    await rig.add(...minors(rig, 25));
    rig.pass(HOUR);
  }
  expect(rig.posts).toHaveLength(1);
});

test.each([
  ["two agents", { agents: 2 }],
  ["more than an hour", { age: (at) => at * 3.2 * MINUTE }],
  ["shell instead of a tool", { source: "auto", tool: "bash", suggest: "read_file" }],
  [
    "escape hatches",
    { source: "auto", summary: "reached for escape hatch 'python' — candidate for a first-class tool" },
  ],
  ["backfill", { backfill: true }],
  ["resolved entries", { resolved_at: new Date().toISOString() }],
  ["majors", { severity: "major" }],
])("%s make no surge, even with one more live entry after a restart", async (_, options) => {
  const rig = await start();
  await rig.add(...minors(rig, options.age ? 20 : 30, options).slice(options.age ? 1 : 0));
  await rig.whileDown(() => rig.home.append(...minors(rig, 1)));
  expect(surges(rig)).toEqual([]);
});

test("it takes five times the usual rate", async () => {
  const rig = await start();
  // Six an hour, for the ten hours before this one.
  await rig.add(...minors(rig, 60, { age: (at) => HOUR + (at + 1) * 10 * MINUTE - 5000 }));
  await rig.add(...minors(rig, 29));
  expect(rig.posts).toEqual([]);
  await rig.add(...minors(rig, 2));
  expect(rig.posts[0].data).toMatchObject({ count: 31, usual_per_hour: 6 });
});

test("history is no part of a surge, at the first start or in a ledger added later", async () => {
  const rig = makeRig();
  rig.home.append(...minors(rig, 30, { age: () => MINUTE }));
  await (await rig.start()).add(...minors(rig, 1));
  await rig.whileDown();
  put(rig.home.path("other.jsonl"), minors(rig, 30).join(""));
  rig.configure({ ledgers: [rig.home.ledger, rig.home.path("other.jsonl")] });
  await expect.poll(() => rig.look().then(() => rig.core.backlog.occurrences().length)).toBe(61);
  await rig.add(...minors(rig, 18));
  expect(rig.posts).toEqual([]);
  await rig.add(...minors(rig, 1));
  expect(rig.posts[0].data.count).toBe(20);
});

test("a mute and alerts.surges: false each keep it quiet", async () => {
  const [muted, off] = [await start(), await start({ alerts: { surges: false } })];
  await muted.say("mute text:frozen lockfile");
  for (const rig of [muted, off]) await rig.add(...minors(rig, 30));
  expect([muted.posts, off.posts]).toEqual([[], []]);
});

test("it follows its entries' routes, with their mentions, and waits through an outage and a restart", async () => {
  const hook = await startFakeWebhook();
  const routes = [
    { match: { agent: "agent-0" }, to: [{ slack: "C0TEAM", mention: "S0ONCALL" }, { webhook: hook.url }] },
    { match: { text: "lockfile" }, to: [] },
  ];
  const rig = await start({ alerts: { routes } });
  rig.fault = () => ({ status: "retry", error: "down" });
  rig.home.append(...minors(rig, 21));
  await rig.look();
  await expect.poll(() => rig.attempts.length * hook.requests.length).toBeGreaterThan(0);
  await rig.whileDown(() => {
    rig.fault = () => undefined;
  });
  expect(rig.posts).toMatchObject([{ channel: "C0TEAM", mention: "S0ONCALL" }]);
  expect(new Set(rig.attempts.map(({ key }) => key)).size).toBe(1);
  expect(hook.requests).toMatchObject([{ type: "friction.alert.surge", data: { count: 21, agents: 3 } }]);
});

test("Slack and Discord get a surge, a regression of its theme and a merge", async () => {
  const fakes = await Promise.all([startFakeSlack(), startFakeDiscord()]);
  onTestFinished(() => Promise.all(fakes.map((fake) => fake.close())));
  const home = makeHome({ ...fakes[0].env, ...fakes[1].env });
  home.configure({ ...fakes[0].config, ...fakes[1].config });
  home.append(line("an old one"));
  await serve(home);
  const shown = (at, text) => Promise.all(fakes.map((fake) => expect.poll(() => fake.posts[at]?.text).toMatch(text)));
  const press = (fake, { buttons }, label) => fake.press(buttons.find((one) => one.label.startsWith(label)));
  const now = (offset = 0) => new Date(Date.now() + offset).toISOString();

  home.append(...minors({ now }, 20));
  await shown(0, /Surge of minor friction.*20 entries from 3 agents/s);
  expect((await press(fakes[1], fakes[1].posts[0], "Details")).text).toContain(WORDINGS[1]);
  await press(fakes[0], await press(fakes[0], fakes[0].posts[0], "Resolve theme"), "Confirm");
  home.append(major("The frozen lockfile fails pnpm install following each rebase", { ts: now(5000) }));
  await shown(1, /21 reports.*Looks like a regression of .*lockfile.*resolved by .*U0OPERATOR/s);

  home.append(major("The disk is full"));
  await shown(2, /disk is full/);
  const ids = fakes[0].posts.slice(1).map(({ text }) => /\b[0-9a-f]{8}\b/.exec(text)[0]);
  await friction(home, ["merge", ...ids]);
  await shown(1, /Merged/);
  await shown(2, /2 merged signals/);
  expect(fakes.flatMap(({ violations, posts }) => [...violations, ...posts.slice(3)])).toEqual([]);
});
