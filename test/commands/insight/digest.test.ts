import { expect, test } from "vitest";
import { render } from "../../../adapters/slack/render.ts";
import { digestPost } from "../../../commands/insight/digest.ts";
import { cronOf, DigestSchedule } from "../../../src/insight/digest-schedule.ts";
import { DAY, HOUR } from "../../../src/text/time.ts";
import { line, makeHome } from "../../support/home.ts";
import { serve } from "../../support/process.ts";
import { daysAgo, productOn, sample } from "./backlog.ts";

test("a digest sums up the period against the one before", async () => {
  const { say } = await productOn([
    line("disk is full", { ts: daysAgo(12), resolved_at: daysAgo(11) }),
    line("disk is full", { ts: daysAgo(2) }),
    line("disk is full", { ts: daysAgo(1) }),
    line("slow mirror", { ts: daysAgo(9), resolved_at: daysAgo(5) }),
    line("bad certificate", { ts: daysAgo(4), resolved_at: daysAgo(2) }),
    line("need a deploy key", { ts: daysAgo(20), resolution_owner: "operator" }),
  ]);
  const reply = await say("digest");
  expect(reply.data).toMatchObject({
    totals: { entries: 3, new: 1, regressed: 1, resolved: 2, median_seconds_to_resolve: 3 * 86_400 },
    previous: { entries: 2, new: 2, regressed: 0, resolved: 1, median_seconds_to_resolve: 86_400 },
    change: { entries: 1, new: -1 },
    new: [{ summary: "bad certificate" }],
    regressed: [{ summary: "disk is full" }],
    themes: [{ label: "disk is full", in_period: 2 }],
    queue: { waiting: 1, oldest: [{ summary: "need a deploy key" }] },
  });
  expect(reply.text).toMatch(/3d \(was 1d\).*waiting 20d/s);
  expect(JSON.stringify(render(reply))).not.toContain("Shortened");
  expect((await say("digest 30d")).data.totals.entries).toBe(6);
  expect((await say("digest 9999w")).data.totals.entries).toBe(6);
});

/** Daily at 09:00 in Berlin, which is 07:00 UTC. The clock starts at noon UTC on 1 April. */
async function scheduled() {
  const product = await productOn(sample(), { config: { digest: { cron: "0 9 * * *", timezone: "Europe/Berlin" } } });
  const posts = [];
  const failures = [];
  const notifier = {
    async post(channel, { message }) {
      if (channel === "a" && failures.length > 0) return failures.shift();
      posts.push(`${channel} ${message.blocks[0].text.replace("Friction digest: ", "")}`);
      return { status: "delivered", postId: "1" };
    },
  };
  const channels = ["a", "b"].map((name) => ({ name, channel: name, notifier }));
  const scheduleOf = ({ core }) =>
    new DigestSchedule(
      core,
      () => channels,
      (period) => digestPost(core, period),
    );
  const schedule = scheduleOf(product);
  return { ...product, posts, failures, schedule, another: async () => scheduleOf(await product.open()) };
}

const both = (period) => [`a ${period} UTC`, `b ${period} UTC`];

test("each period is posted once, across replicas and restarts", async () => {
  const { schedule, another, time, posts } = await scheduled();
  expect([await schedule.pass(), posts]).toEqual([19 * HOUR, []]);
  time.now += 19 * HOUR + 1;
  await Promise.all([schedule.pass(), (await another()).pass()]);
  await (await another()).pass();
  expect(posts.sort()).toEqual(both("1d to 2026-04-02 07:00"));
});

test("after days off, the latest period is caught up once", async () => {
  const { schedule, another, time, posts } = await scheduled();
  await schedule.pass();
  time.now += 4 * DAY;
  await (await another()).pass();
  await schedule.pass();
  expect(posts.sort()).toEqual(both("1d to 2026-04-05 07:00"));
});

test("a failed post is tried again when the platform said, and only there", async () => {
  const { schedule, time, posts, failures } = await scheduled();
  await schedule.pass();
  time.now += DAY;
  failures.push({ status: "retry", error: "rate limited", afterMs: 30_000 });
  expect(await schedule.pass()).toBe(30_000);
  await schedule.pass();
  expect(posts).toHaveLength(1);
  time.now += 30_000;
  await schedule.pass();
  expect(posts.sort()).toEqual(both("1d to 2026-04-02 07:00"));
});

test.each([
  [{ cron: "every monday", timezone: "UTC" }, 'digest.cron: "every monday"'],
  [{ cron: "0 25 * * *", timezone: "UTC" }, 'digest.cron: "0 25 * * *"'],
  [{ cron: "0 9 31 2 *", timezone: "UTC" }, "no time that will come"],
  [{ cron: "09:00", timezone: "UTC" }, 'digest.cron: "09:00"'],
  [{ cron: "0 9 * * *", timezone: "Berlin" }, 'digest.timezone: "Berlin"'],
])("%j is named as wrong", (settings, message) => {
  expect(() => cronOf(settings)).toThrow(message);
});

test("the server names a bad schedule, and takes up the mended one without a restart", async () => {
  const home = makeHome();
  home.configure({ digest: { cron: "weekly" } });
  const server = await serve(home);
  expect(server.stdout).toContain('digest.cron: "weekly" is not a schedule');
  home.configure({ digest: { cron: "* * * * * *" } });
  await expect.poll(() => server.stdout, { timeout: 20_000 }).toContain("Friction digest: 1s to");
  expect(await server.stop()).toBe(0);
});

test("a long summary takes one line of a digest", async () => {
  const { say } = await productOn([line("the mirror is slow, ".repeat(40), { ts: daysAgo(1) })]);
  const lengths = (await say("digest")).rows.map(({ title }) => title.length);
  expect(Math.max(...lengths)).toBeLessThanOrEqual(120);
  expect(lengths).not.toEqual([]);
});
