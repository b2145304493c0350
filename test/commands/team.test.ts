import { expect, test } from "vitest";
import { line } from "../support/home.ts";
import { friction } from "../support/process.ts";
import { ADA, BO, openOn } from "./team-rig.ts";

const titles = ({ rows }) => rows.map(({ title }) => title).sort();

test("assign, unassign, their filters and their undo", async () => {
  const filed = line("third", { issue_url: "https://github.com/o/r/issues/1" });
  const { say, ids } = await openOn([line("first"), line("second"), filed]);
  const shown = await say(`show ${ids[0]}`, ADA);
  expect((await say(shown.buttons["I'm on it"], ADA)).text).toContain("ada is on it");
  expect((await say(`assign ${ids[1]} to @Bo`, ADA)).data.assignee).toBe("Bo");
  expect(titles(await say("list assignee:me", BO))).toEqual(["second"]);
  expect(titles(await say("list assignee:ADA"))).toEqual(["first"]);
  expect(titles(await say("list is:unassigned is:filed"))).toEqual(["third"]);
  expect((await say(`assign ${ids[0]}`, ADA)).text).toContain("ada is on that already");

  expect((await say(`assign ${ids[0]}`, BO)).text).toContain("ada had it before");
  await say("undo", BO);
  expect(titles(await say("list assignee:ada"))).toEqual(["first"]);
  await say(`unassign ${ids[0]} ${ids[1]}`, BO);
  expect(titles(await say("list is:unassigned"))).toHaveLength(3);
  await say("undo", BO);
  expect(titles(await say("list is:unassigned"))).toEqual(["third"]);
  expect((await say(`show ${ids[0]}`)).text).toContain("Taken by terminal:ada");
  expect((await say(`show ${ids[1]}`)).text).toContain("Assigned to Bo by terminal:ada");
});

test("a mention stands for its account, whatever the name", async () => {
  const config = { slack: { operators: ["U0BO"] }, discord: { operators: ["42"] } };
  const { say, ids } = await openOn([line("first"), line("second")], { config });
  const [onSlack, onDiscord] = [
    { platform: "slack", id: "U0BO", name: "bo" },
    { platform: "discord", id: "42", name: "cy" },
  ];
  await say(`assign ${ids[0]} @U0BO`, onSlack);
  await say(`assign ${ids[1]} <@42>`, onDiscord);
  expect(titles(await say("list assignee:me", onSlack))).toEqual(["first"]);
  expect(titles(await say("list assignee:cy"))).toEqual(["second"]);
});

test("an assignment covers what is merged, and outlasts a resolve", async () => {
  const { say, ids, home } = await openOn([line("first"), line("second")]);
  await say(`merge ${ids[0]} ${ids[1]}`);
  expect((await say(`assign ${ids[0]} "Ada Lovelace"`)).data.signals).toHaveLength(2);
  await say(`resolve ${ids[0]}`);
  home.append(line("second"));
  expect(titles(await say('list assignee:"ada lovelace"'))).toEqual(["second"]);
});

test("text that starts with the verb but names no id is still text", async () => {
  const { say } = await openOn([line("assign to const fails")]);
  expect((await say("assign to const fails")).data.changed).toBe(1);
});

test("/friction counts what was first seen since this caller last looked, and is:new lists the same", async () => {
  let now = Date.now();
  const { say, home } = await openOn([line("old")], { clock: () => now });
  expect((await say("", ADA)).text).not.toContain("new");
  const arrive = (summary) => {
    now += 60_000;
    home.append(line(summary, { ts: new Date(now - 1).toISOString() }));
  };
  arrive("old");
  arrive("fresh");
  expect((await say("", BO)).text).not.toContain("new");
  arrive("fresher");
  expect((await say("", ADA)).text).toContain("2 new since you last looked");
  expect(titles(await say("list is:new", ADA))).toEqual(["fresh", "fresher"]);
  expect((await say("resolve is:new", ADA)).data.signals).toHaveLength(2);
  expect((await say("", BO)).text).toContain("1 new since you last looked");
  expect((await say("", ADA)).text).not.toContain("new");
  now += 86_400_000;
  arrive("next day");
  expect(titles(await say("list is:new", BO))).toEqual(["next day"]);
});

test("the command line makes a person's token, and reads dates in its own zone", async () => {
  const { home } = await openOn([line("late", { ts: "2026-02-28T20:00:00Z" })]);
  const run = (...args) => friction(home, args, { env: { TZ: "Asia/Tokyo" } });
  expect(JSON.parse((await run("token", "create", "ada", "--operator", "--json")).stdout).kind).toBe("operator");
  expect((await run("list", "since:2026-03-01")).stdout).toMatch(/late.*\nDates are in Asia\/Tokyo/);
  expect((await run("export", "before:2026-02-30")).stderr).toContain("calendar");
});

test("a draft with no owner has no next step", async () => {
  const { say, ids } = await openOn([line("first")]);
  const { text } = await say(`file ${ids[0]} copy`);
  expect([text.includes("### Symptom"), text.includes("Next step")]).toEqual([true, false]);
});
