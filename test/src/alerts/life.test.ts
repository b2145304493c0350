import { expect, test } from "vitest";
import { HOUR, SECOND } from "../../../src/text/time.ts";
import { line, put, replace } from "../../support/home.ts";
import { friction } from "../../support/process.ts";
import { major, makeRig, many } from "./rig.ts";

test("a major is posted with its buttons and without its detail; a minor is not", async () => {
  const rig = await makeRig().start();
  await rig.add(line("slow"), major("disk full", { agent: "billing", tool: "bash", detail: "file contents" }));
  expect(rig.posts).toHaveLength(1);
  expect(rig.posts[0].text).toMatch(/Major friction\n.*major {2}disk full {2}\(billing · bash\)/);
  expect(rig.posts[0].text).toContain("[Resolve]\n[I'm on it]\n[Reply]\n[Mute 24h]\n[Details]\n[File issue]");
  expect(rig.posts[0].preview).toContain("disk full");
  expect(JSON.stringify(rig.posts)).not.toMatch(/file contents|Console/);
});

test("alerts.detail shows the detail masked, also for an entry that came while down", async () => {
  const rig = await makeRig({ alerts: { detail: true } }).start();
  await rig.add(major("a", { detail: "live dbpassword=abc123" }));
  await rig.stop();
  rig.home.append(major("b", { detail: "missed" }));
  await (await rig.start()).settle();
  expect(rig.posts.map(({ data }) => data.detail.split(" ")[0])).toEqual(["live", "missed"]);
  expect(JSON.stringify(rig.posts)).not.toContain("abc123");
});

test("repeats edit the count at most every 10 s, and 10, 100 and 1,000 get a reply", async () => {
  const rig = await makeRig().start();
  await rig.add(major("a"));
  await rig.add(line("a"));
  rig.home.append(...many(8, () => major("a")));
  await rig.look();
  await expect.poll(() => rig.posts.length).toBe(2);
  expect(rig.posts[0]).toMatchObject({ edits: 1, data: { count: 2 } });
  for (const more of [90, 900, 5]) {
    rig.pass(10 * SECOND);
    await rig.settle();
    rig.pass(10 * SECOND);
    await rig.add(...many(more, () => major("a")));
  }
  expect(rig.posts[0].data.count).toBe(1005);
  expect(rig.posts.slice(1).map(({ replyTo, data }) => [replyTo, data.milestone])).toEqual(
    [10, 100, 1000].map((milestone) => [rig.posts[0].key, milestone]),
  );
});

test("only a major repeat after repeat_after is posted anew", async () => {
  const rig = await makeRig().start();
  await rig.add(major("a"));
  rig.pass(4 * HOUR);
  await rig.add(line("a"));
  expect(rig.posts).toHaveLength(1);
  await rig.add(major("a"));
  expect(rig.posts[1].data).toMatchObject({ reason: "persists", count: 3 });
});

test("a post that a newer one replaces says so, and none is left looking live after a resolve", async () => {
  const rig = await makeRig().start();
  await rig.add(major("no key"));
  await rig.add(major("no key", { resolution_owner: "operator" }));
  rig.pass(4 * HOUR);
  await rig.add(major("no key"));
  await rig.say("resolve no key");
  await rig.settle();
  expect(rig.posts.map(({ text }) => text.split("\n")[0])).toEqual(["⤵️ Posted again", "⤵️ Posted again", "✅ Resolved"]);
  expect(JSON.stringify(rig.posts)).not.toContain("[Resolve]");
});

test("a reopen names who did it, unless it was done behind our back", async () => {
  const rig = await makeRig().start();
  const entry = major("flaky build");
  await rig.add(entry);
  const resolve = async () => {
    await rig.say("resolve flaky build");
    await rig.settle();
  };
  await resolve();
  await rig.stop();
  await friction(rig.home, ["reopen", "flaky build"]);
  await (await rig.start()).settle();
  expect(rig.posts[0].text).toMatch(/Reopened by \S+/);
  await resolve();
  expect(rig.posts[0].text).not.toContain("Reopened");
  await rig.say("undo");
  await rig.settle();
  expect(rig.posts[0].data).toMatchObject({ state: "reopened", reopened_by: "terminal:tester" });
  await resolve();
  replace(rig.home.ledger, entry);
  await rig.settle();
  expect(rig.posts[0].data).toMatchObject({ state: "reopened", reopened_by: "" });
});

test("a resolve and a reopen edit the post, and a later major is a regression", async () => {
  const rig = await makeRig().start();
  await rig.add(major("flaky build"));
  await rig.say("resolve flaky build");
  await rig.settle();
  expect(rig.posts[0].text).toMatch(/Resolved by terminal:tester[\s\S]*\[Reopen\]/);
  await rig.say("undo");
  await rig.settle();
  expect(rig.posts[0].text).toContain("Reopened");
  await rig.say("resolve flaky build");
  await rig.add(major("flaky build", { ts: rig.now(SECOND) }));
  expect(rig.posts.map(({ data }) => [data.state, data.count])).toEqual([
    ["resolved", 1],
    ["open", 1],
  ]);
  expect(rig.posts[1].text).toMatch(/Regression[\s\S]*had been resolved by terminal:tester/);
});

test("a resolve for one agent leaves the alert standing for the other", async () => {
  const rig = await makeRig().start();
  await rig.add(major("no key", { agent: "a" }));
  await rig.add(major("no key", { agent: "b" }));
  expect(await rig.say("resolve no key agent:b")).toContain("Resolved");
  await rig.settle();
  expect(rig.posts[0].data.state).toBe("open");
});

test("an entry that is gone was not resolved, and a trim does not hide a repeat", async () => {
  const old = major("a", { resolved_at: "2026-03-02T00:00:00Z" });
  const rig = await makeRig({}, [old]).start();
  await rig.add(major("a"));
  put(rig.home.ledger, old);
  await rig.settle();
  expect(rig.posts[0].edits).toBe(0);
  await rig.add(major("a"));
  expect(rig.posts.map(({ data }) => [data.state, data.count])).toEqual([["open", 2]]);
});

test("a major that a rotation took still has its post resolved and reopened", async () => {
  const rig = await makeRig().start();
  await rig.add(major("disk full"));
  await rig.whileDown(() => replace(rig.home.ledger, line("a minor")));
  for (const [typed, state] of [
    ["resolve disk full", "resolved"],
    ["reopen disk full", "reopened"],
  ]) {
    await rig.say(typed);
    await rig.settle();
    expect(rig.posts).toMatchObject([{ data: { state, count: 1 } }]);
  }
});

test("a call for a human is posted even on a live alert, with its route's mention", async () => {
  const routes = [{ match: { owner: "operator" }, to: { slack: "C0MAIN", mention: "S0ONCALL" } }];
  const rig = await makeRig({ alerts: { routes } }).start();
  await rig.add(major("no key"));
  await rig.add(line("no key", { resolution_owner: "operator" }));
  expect(rig.posts.map(({ mention }) => mention)).toEqual([undefined, "S0ONCALL"]);
  expect(rig.posts[1].text).toContain("Needs a human");
});

test("a deleted post is posted again when there is news, and not for a resolve", async () => {
  const rig = await makeRig().start();
  await rig.add(major("first"), major("second"));
  const keys = rig.posts.splice(0).map(({ key }) => key);
  await rig.say("resolve second");
  await rig.add(major("first"));
  expect(rig.summaries()).toEqual(["first"]);
  expect(keys).not.toContain(rig.posts[0].key);
});

test("what came while muted stays quiet after an unmute and a restart", async () => {
  const rig = await makeRig().start();
  await rig.add(major("noise one"));
  await rig.say("mute noise");
  await rig.add(...many(20, () => major("noise one")), major("noise two"));
  await rig.say("unmute noise");
  await rig.settle();
  await rig.stop();
  await (await rig.start()).settle();
  expect(rig.posts).toMatchObject([{ edits: 0 }]);
  await rig.add(major("noise two"));
  expect(rig.summaries()).toEqual(["noise one", "noise two"]);
});

test("what came under a mute while down stays quiet after the mute has ended", async () => {
  const rig = await makeRig().start();
  await rig.say("mute noise for:1h");
  await rig.whileDown(() => rig.home.append(major("noise early")));
  await rig.whileDown(() => rig.pass(2 * HOUR));
  await rig.add(major("noise late"));
  expect(rig.summaries()).toEqual(["noise late"]);
});

test("minor entries that came while down, and entries that come together from several agents, are counted once", async () => {
  const rig = await makeRig().start();
  await rig.add(major("a", { agent: "one" }), major("a", { agent: "two" }), line("a"));
  expect(rig.posts[0].data.count).toBe(3);
  await rig.whileDown(() => rig.home.append(line("a"), line("a")));
  expect(rig.posts).toMatchObject([{ edits: 1, data: { count: 5 } }]);
});

test("a storm takes one message that grows, and calls for a human fold apart with their mention", async () => {
  const routes = [{ match: { owner: "operator" }, to: { slack: "C0MAIN", mention: "S0ONCALL" } }];
  const rig = await makeRig({ alerts: { routes } }).start();
  const calls = many(8, (index) => major(`call ${index}`, { resolution_owner: "operator" }));
  await rig.add(...many(20, (index) => major(`storm ${index}`)), major("storm 19"), ...calls);
  await rig.add(major("straggler"));
  const storms = rig.posts.filter(({ data }) => data.worst);
  expect(rig.posts).toHaveLength(12);
  expect(rig.posts[0].data.summary).toBe("call 0");
  expect(storms.map(({ data, mention }) => [data.count, mention])).toEqual([
    [3, "S0ONCALL"],
    [16, undefined],
  ]);
  expect(storms[1].data.worst[0]).toMatchObject({ summary: "storm 19", count: 2 });

  rig.pass(11 * SECOND);
  await rig.add(major("storm 18"), major("calm again"));
  expect(rig.summaries().slice(12)).toEqual(["calm again"]);
});

test.each([
  [{ kind: "model" }, { kind: "model" }],
  [{ source: "auto" }, { source: "auto" }],
  [{ agent: "Billing" }, { agent: "billing" }],
  [{ tool: "bash" }, { tool: "bash" }],
  [{ text: "NO  ‘lint’" }, { summary: "no 'lint' target" }],
  [
    { owner: "upstream", tool: "git" },
    { resolution_owner: "upstream", tool: "git" },
  ],
])("the first route that matches %j wins", async (match, fields) => {
  const routes = [
    { match, to: [{ slack: "C0ONE" }, { discord: "12" }] },
    { match, to: { slack: "C0LATER" } },
  ];
  const rig = await makeRig({ alerts: { routes } }).start();
  await rig.add(major("routed", fields), major("other", { tool: "git" }));
  expect(rig.posts.map(({ channel }) => channel).sort()).toEqual(["12", "C0MAIN", "C0ONE"]);
  expect(rig.summaries("C0MAIN")).toEqual(["other"]);
  expect(new Set(rig.posts.map(({ key }) => key)).size).toBe(3);
});

test("a resolved alert says when its reason was delivered, and is resolved only once", async () => {
  const rig = await makeRig().start();
  await rig.add(major("no key", { agent: "billing" }));
  await rig.say("resolve no key reason:It is in the vault");
  await expect.poll(() => rig.posts[0].data).toMatchObject({ state: "resolved", reply: "" });
  const input = JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: "s1" });
  const heard = await friction(rig.home, ["hook", "claude-code"], { input, env: { FRICTION_AGENT: "billing" } });
  expect(heard.stdout).toContain("Resolved: It is in the vault");
  await rig.look();
  await expect.poll(() => rig.posts[0].text).toContain("The reason was delivered");
  expect(rig.posts).toMatchObject([{ edits: 2, type: "friction.alert.updated", data: { state: "resolved" } }]);
});
