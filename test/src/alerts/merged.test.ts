import { describe, expect, test, vi } from "vitest";
import { View } from "../../../src/backlog/view.ts";
import { HOUR } from "../../../src/text/time.ts";
import { merge } from "../../../src/themes/decide.ts";
import { startFakeWebhook } from "../../fakes/webhook.ts";
import { line } from "../../support/home.ts";
import { friction } from "../../support/process.ts";
import { major, makeRig, many } from "./rig.ts";

const [DISK, DNS] = ["The disk is full", "Names do not resolve"];
const LOCKFILE = [
  "pnpm install fails with a frozen lockfile after a rebase",
  "After a rebase the frozen lockfile makes pnpm install fail",
];
const job = (number, fields = {}) => major(`job ${50000 + number} timed out`, fields);
const start = (config, lines = [line("an old one")]) => makeRig(config, lines).start();
const subjectOf = (rig, summary) => rig.core.backlog.signals.named("harness", summary).subject;
const idOf = (rig, summary) => subjectOf(rig, summary).id;
const live = (rig) =>
  rig.posts
    .filter(({ data, replyTo }) => !replyTo && ["open", "reopened"].includes(data?.state))
    .map(({ data }) => [data.summary, data.count]);

/** Lets the next edit of a count through. */
async function later(rig, change) {
  rig.pass(11_000);
  await change();
  await rig.settle();
}

describe("a merged set", () => {
  test("that merged by itself has one alert with its counts added, in a batch, one by one and after a restart", async () => {
    const rig = await start();
    await rig.add(...many(7, job));
    await later(rig, () => rig.home.append(line("job 60000 timed out")));
    rig.pass(11_000);
    await rig.whileDown(() => rig.home.append(job(8)));
    expect(rig.posts).toHaveLength(1);
    expect(live(rig)).toEqual([["job 50000 timed out", 9]]);
    expect(rig.posts[0].text).toContain("9 merged signals");
    await rig.add(major("error 401"), major("error 500"));
    expect(rig.posts).toHaveLength(3);
  });

  test("stays live until its last major is resolved, and comes back with a reopen", async () => {
    const rig = await start();
    await rig.add(job(0), job(1), job(2));
    await later(rig, () => rig.say("job 50000 timed"));
    expect(live(rig)).toEqual([["job 50000 timed out", 2]]);
    await later(rig, () => rig.say(`resolve ${idOf(rig, "job 50000 timed out")}`));
    expect(live(rig)).toEqual([]);
    await later(rig, () => rig.say("undo"));
    expect(rig.posts.map(({ data }) => data.state)).toEqual(["reopened"]);
  });

  test.each(["running", "down"])("merged and split after the posts, with the sender %s", async (when) => {
    const rig = await start();
    await rig.add(major(DISK), major(DISK));
    await later(rig, () => rig.home.append(major(DNS)));
    const say = async (text) => {
      rig.pass(11_000);
      const ids = text.replace(/disk|dns/g, (name) => idOf(rig, name === "disk" ? DISK : DNS));
      await rig.during(when, () => (when === "down" ? friction(rig.home, ids.split(" ")) : rig.say(ids)));
    };
    await say("merge disk dns");
    expect(live(rig)).toEqual([[DNS, 3]]);
    expect(rig.posts[0].text).toMatch(new RegExp(`Merged.*merged with ${idOf(rig, DNS).slice(0, 8)}`, "s"));
    await later(rig, () => rig.home.append(major(DISK)));
    expect([rig.posts.length, live(rig)]).toEqual([2, [[DNS, 4]]]);
    await say("split dns");
    expect(live(rig)).toEqual([
      [DNS, 1],
      [DISK, 3],
    ]);
  });

  test("gives a signal its own alert when it is split before it ever had one, or when the merge is undone", async () => {
    const rig = await start({}, [line(DISK), line(DNS)]);
    await rig.add(job(0), job(1), job(2));
    await later(rig, () => rig.say(`split ${idOf(rig, "job 50001 timed out")}`));
    expect(live(rig).map(([, count]) => count)).toEqual([2, 1]);
    await rig.say(`merge ${idOf(rig, DISK)} ${idOf(rig, DNS)}`);
    await later(rig, () => rig.home.append(major(DISK), major(DNS)));
    expect(live(rig).slice(2)).toEqual([[DISK, 4]]);
    await later(rig, () => rig.say("undo"));
    expect(live(rig).slice(2)).toEqual([
      [DISK, 2],
      [DNS, 2],
    ]);
  });

  test("retires the alerts that a storm had folded, and the storm ends with those that are left", async () => {
    const rig = await start();
    await rig.add(...many(9, (index) => major(`storm ${index} end`)));
    const [storm, id] = [rig.posts[5], (index) => idOf(rig, `storm ${index} end`)];
    await later(rig, () => rig.say(`merge ${id(0)} ${id(5)}`));
    await later(rig, () => rig.say(`merge ${id(6)} ${id(7)}`));
    expect(live(rig)[0]).toEqual(["storm 0 end", 2]);
    expect(storm.text).toMatch(/🚨 2 more major signals.*2 merged signals.*2 signals merged into other alerts/s);
    expect(storm.text).toContain(`merged with ${id(0).slice(0, 8)}`);
    await later(rig, () => rig.home.append(major("storm 5 end")));
    expect([rig.posts.length, live(rig)[0]]).toEqual([6, ["storm 0 end", 3]]);

    await rig.whileDown();
    await later(rig, () => rig.say(`resolve ${id(6)} ${id(8)}`));
    expect(storm.text).toContain("✅ Resolved: 2 more major signals");
    await later(rig, () => rig.say(`split ${id(5)}`));
    expect(live(rig).at(-1)).toEqual(["storm 5 end", 2]);
  });

  test("that takes in a whole storm leaves its message saying so", async () => {
    const rig = await start();
    await rig.add(...many(13, (index) => major(`storm ${index} end`)));
    await later(rig, () => rig.say(`merge ${many(13, (index) => idOf(rig, `storm ${index} end`)).join(" ")}`));
    expect(live(rig).map(([, count]) => count)).toEqual([13]);
    expect(rig.posts[5].text).toContain("🔗 Merged: 8 more major signals");
  });

  test("of an agent's making silences nothing", async () => {
    const rig = await start({}, [line(DNS)]);
    await rig.add(major(DISK));
    await merge(rig.core, [subjectOf(rig, DISK), subjectOf(rig, DNS)], { by: "agent:coder", byAgent: true });
    await rig.add(major(DNS));
    expect(live(rig)).toEqual([
      [DISK, 1],
      [DNS, 2],
    ]);
  });

  test("is posted again when it persists or calls for a human, and not while it is muted", async () => {
    const rig = await start();
    await rig.add(job(0));
    rig.pass(5 * HOUR);
    await rig.add(job(1));
    await rig.add(job(1), job(2, { resolution_owner: "operator" }));
    expect(rig.posts.map(({ text }) => text.split("\n")[0].replace(/^\S+ /, ""))).toEqual([
      "Posted again",
      "Posted again",
      "Needs a human",
    ]);
    expect(live(rig)).toEqual([["job 50002 timed out", 4]]);
    await rig.say(`mute id:${idOf(rig, "job 50002 timed out")} for:24h`);
    rig.pass(5 * HOUR);
    await rig.add(job(3));
    expect(rig.posts).toHaveLength(3);
  });

  test("has an alert at each of its routes, and a webhook hears of the merge", async () => {
    const hook = await startFakeWebhook();
    const routes = [{ match: { agent: "ops" }, to: { webhook: hook.url } }];
    const rig = await start({ alerts: { routes } });
    await rig.add(job(0), job(1, { agent: "ops" }));
    expect(rig.posts).toHaveLength(1);
    await rig.add(major(DISK, { agent: "ops" }));
    await later(rig, () => rig.say(`merge ${idOf(rig, DISK)} ${idOf(rig, "job 50000 timed out")}`));
    expect(hook.requests.map(({ type }) => type.split(".").at(-1)).sort()).toEqual([
      "merged",
      "raised",
      "raised",
      "updated",
    ]);
  });
});

describe("an alert's theme", () => {
  test("is named with its count, and never keeps another wording from being posted", async () => {
    const rig = await start(
      {},
      many(3, () => line(LOCKFILE[0])),
    );
    await rig.add(major(LOCKFILE[0]));
    await rig.say(`title ${idOf(rig, LOCKFILE[0])} Stale lockfile`);
    await rig.add(major(LOCKFILE[1]), major(DISK));
    expect(rig.posts[1].text).toMatch(/Theme t[0-9a-f]{8}: Stale lockfile \(5 reports\)/);
    expect(rig.posts[1].data).toMatchObject({ reason: "new", count: 1, theme: "Stale lockfile", theme_count: 5 });
    expect(rig.posts[2].text).not.toContain("Theme");
  });

  test.each([
    ["after", 60_000, true],
    ["before", -HOUR, false],
  ])("agrees with is:regressed on a new wording dated %s the resolve", async (_, offset, isBack) => {
    const rig = makeRig();
    rig.home.append(line(LOCKFILE[0], { ts: rig.now(-2 * HOUR) }));
    await rig.start();
    await rig.say(`resolve ${idOf(rig, LOCKFILE[0])} reason:Pinned pnpm`);
    await rig.add(major(LOCKFILE[1], { ts: rig.now(offset) }));
    const [{ text, data }] = rig.posts;
    const said = new RegExp(`Looks like a regression of “${LOCKFILE[0]}”, resolved by \\S+.*Pinned pnpm`);
    expect(said.test(text.replace(/\s+/g, " "))).toBe(isBack);
    expect(data.reason).toBe(isBack ? "regression" : "new");
    expect((await rig.say("list is:regressed")).includes(LOCKFILE[1])).toBe(isBack);
  });

  test("quotes nothing that a route sends elsewhere", async () => {
    const routes = [{ match: { agent: "acme" }, to: { slack: "C0ACME" } }];
    const rig = await start(
      { alerts: { routes } },
      many(3, () => line(`${LOCKFILE[0]} at Initech`)),
    );
    await rig.say(`resolve ${idOf(rig, `${LOCKFILE[0]} at Initech`)} reason:Initech pinned it`);
    await rig.add(major(LOCKFILE[1], { agent: "acme", ts: rig.now(60_000) }));
    expect(rig.posts[0].data).toMatchObject({ reason: "regression", theme_count: 4 });
    expect(JSON.stringify(rig.posts)).not.toContain("Initech");
  });

  test("is added by an edit when grouping is behind, which delays no post", async () => {
    const rig = await start({}, [line(LOCKFILE[0])]);
    const { themes, backlog } = rig.core;
    const ready = themes.ready.bind(themes);
    let finish;
    const grouping = new Promise((resolve) => {
      finish = resolve;
    });
    vi.spyOn(themes, "ready").mockImplementation(() => grouping.then(ready));
    await rig.add(major(LOCKFILE[1]));
    expect(rig.posts.map(({ data }) => data.theme_count)).toEqual([0]);
    finish();
    await expect.poll(() => rig.posts.map(({ data }) => data.theme_count)).toEqual([2]);
    expect(rig.posts[0].data.theme_id).toBe(themes.of(new View(backlog), subjectOf(rig, LOCKFILE[0])).id);
  });
});
