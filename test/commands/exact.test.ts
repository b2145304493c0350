import { expect, test } from "vitest";
import { line } from "../support/home.ts";
import { ADA, BO, openOn, stamped } from "./team-rig.ts";

test.each([
  ["major", "list severity:major"],
  ["Recent", "list sort:recent"],
  ["new", "list is:new"],
  ["top", "list"],
  ["open", "list is:open"],
  ["all", "list"],
  ["unresolved", "list is:open"],
  ["critical", "list severity:major"],
  ["stale", "list before:30d"],
])("%s alone asks first, and offers the list", async (word, list) => {
  const { say, home } = await openOn([line(`A ${word} thing failed`)]);
  const asked = await say(word);
  expect([asked.outcome, asked.buttons["Show the list"], stamped(home)]).toEqual(["unconfirmed", list, [false]]);
  expect((await say(list)).outcome).toBe("done");
  await say(asked.buttons.Confirm);
  expect(stamped(home)).toEqual([true]);
  expect((await say(word)).buttons).toEqual({ "Show the list": list });
});

test("filters with no verb offer the list", async () => {
  const { say } = await openOn([line("a")]);
  expect((await say("severity:major is:new")).buttons["Show the list"]).toBe("list severity:major is:new");
});

test.each(["`ID`", "*ID*", "**ID**", "*`ID`*", "_ID_", "```ID```", "ID\u200b"])(
  "%s is read as the id",
  async (form) => {
    const { say, ids, core } = await openOn([line("first"), line("second")]);
    const [one, other] = ids.map((id) => form.replace("ID", id));
    expect((await say(`show ${one}`)).data.id).toBe(ids[0]);
    expect((await say(one)).text).toContain(`show ${ids[0]}`);
    expect((await say(`list ${one}`)).rows).toMatchObject([{ id: ids[0] }]);
    await say(`mute ${one} for:1h`);
    expect(core.mutes).toMatchObject([{ type: "signal", label: "first" }]);
    for (const command of [
      `unmute ${one}`,
      `assign ${one} bo`,
      `resolve ${one} reason:done`,
      `reopen ${one}`,
      `merge ${one} ${other}`,
    ]) {
      expect((await say(command)).outcome, command).toBe("done");
    }
  },
);

test("a mute of an id that no signal has fails, and a summary's own backticks are kept", async () => {
  const { say, core } = await openOn([line("`abcdef12` is not a commit")]);
  for (const id of ["0badf00d", "`0badf00d`"]) expect((await say(`mute ${id}`)).text).toContain("No signal has the id");
  expect(core.mutes).toEqual([]);
  expect((await say("resolve `abcdef12` is not")).data.changed).toBe(1);
});

test("an impossible date is refused by every verb that takes filters", async () => {
  const { say, home } = await openOn([line("a")]);
  for (const verb of ["list", "resolve", "reopen", "mute", "themes", "plan", "digest"]) {
    for (const filter of ["since:2026-02-30", "before:2026-04-31T10:00Z", "since:2026-13-01"]) {
      expect(await say(`${verb} ${filter}`, ADA, { confirmed: true })).toMatchObject({
        outcome: "usage",
        text: expect.stringContaining("calendar"),
      });
    }
  }
  expect(stamped(home)).toEqual([false]);
  expect((await say("list since:2024-02-29")).outcome).toBe("done");
});

test("a date starts in the caller's zone, else the configured one, and the reply names it", async () => {
  const config = { digest: { timezone: "America/Los_Angeles" } };
  const { say } = await openOn(
    [line("early", { ts: "2026-02-28T20:00:00Z" }), line("late", { ts: "2026-03-01T05:00:00Z" })],
    { config },
  );
  const inTokyo = { ...ADA, zone: () => "Asia/Tokyo" };
  const listed = async (filter, caller) => {
    const { rows, text } = await say(`list ${filter}`, caller);
    return [rows.length, /Dates are in (.*)\./.exec(text)?.[1]];
  };
  expect(await listed("since:2026-03-01", inTokyo)).toEqual([2, "Asia/Tokyo"]);
  expect(await listed("since:2026-03-01", ADA)).toEqual([0, "America/Los_Angeles"]);
  expect(await listed("since:2026-03-01T00:00Z", inTokyo)).toEqual([1, undefined]);
  expect((await say("resolve before:2026-03-01", ADA)).text).toContain("Dates are in America/Los_Angeles");
});

test("Reopen takes back the latest resolve, and a second press asks first", async () => {
  let now = Date.now() + 365 * 86_400_000;
  const old = { ts: "2026-01-01T00:00:00Z" };
  const { say, home, ids } = await openOn(
    Array.from({ length: 5 }, (_, n) => line("flaky", { ...old, detail: `${n}` })),
    { clock: () => now },
  );
  // The first resolve is made by a clock that runs a year ahead.
  await say(`resolve ${ids[0]} reason:first`, ADA);
  now = Date.now();
  home.append(line("flaky"));
  await say(`resolve ${ids[0]} reason:second`, BO);
  expect((await say(`reopen ${ids[0]}`, BO)).data.changed).toBe(1);
  expect((await say("list")).rows).toMatchObject([{ count: 1 }]);
  expect((await say(`reopen ${ids[0]}`, BO)).outcome).toBe("unconfirmed");
  expect(
    home
      .entries()
      .flatMap(({ resolved_by, resolved_reason }) => (resolved_by ? `${resolved_by} ${resolved_reason}` : [])),
  ).toEqual(Array(5).fill("terminal:ada first"));
});

test("resolve takes every filter, with or without text, and touches only what it previewed", async () => {
  const old = { source: "auto", ts: "2025-01-01T00:00:00Z" };
  const { say, home, ids } = await openOn([
    line("old noise", old),
    line("old other", old),
    line("new noise", { source: "auto", ts: new Date().toISOString() }),
    line("old report", { ts: old.ts }),
  ]);
  const preview = await say("resolve source:auto before:30d reason:stale");
  expect([preview.outcome, preview.rows.length, stamped(home).includes(true)]).toEqual(["unconfirmed", 2, false]);
  expect((await say("resolve noise source:auto before:30d")).data.signals).toMatchObject([{ id: ids[0] }]);
  expect((await say(`resolve source:auto before:30d except:${ids[0]}`)).data.signals).toMatchObject([{ id: ids[1] }]);
  home.append(line("old noise"), line("old third", old));
  await say(preview.buttons.Confirm);
  expect(stamped(home)).toEqual([true, true, false, false, false, false]);
  expect(home.entries()[0].resolved_reason).toBe("stale");
  expect((await say("reopen is:resolved", ADA, { confirmed: true })).data.changed).toBe(1);
  for (const words of [
    "reason:x",
    'agent:""',
    "sort:recent",
    "kind:model page:2",
    "agent:a agent:b",
    "is:open is:muted",
  ]) {
    expect((await say(`resolve ${words}`, ADA, { confirmed: true })).outcome, words).toBe("usage");
  }
});

test("a mute under one agent's filter says that it covers all, and mutes only what it previewed", async () => {
  const { say, home, core } = await openOn([
    line("shared", { agent: "a" }),
    line("shared", { agent: "b" }),
    line("own", { agent: "b" }),
  ]);
  const preview = await say("mute agent:a for:2h");
  expect([preview.text, core.mutes]).toEqual([expect.stringContaining("for every agent"), []]);
  home.append(line("later", { agent: "a" }));
  await say(preview.buttons.Confirm);
  expect(core.mutes).toMatchObject([{ type: "signal", label: "shared", until: expect.any(Number) }]);
  await say("resolve shared");
  expect((await say("list is:muted")).rows).toMatchObject([{ title: "shared" }]);
});
