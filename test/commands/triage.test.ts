import { mkdirSync, rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { OPERATOR, openProduct } from "../support/core.ts";
import { jsonLines, line, makeHome, put } from "../support/home.ts";

async function productWith(...summaries) {
  const home = makeHome();
  home.append(...summaries.map((summary) => (summary.endsWith("\n") ? summary : line(summary))));
  const resolved = () => home.entries().flatMap(({ summary, resolved_at }) => (resolved_at ? [summary] : []));
  return { home, resolved, ...(await openProduct(home)) };
}
const noise = (count) => Array.from({ length: count }, (_, n) => `noise ${n}`);
const OTHER = { platform: "terminal", id: "other", name: "other" };

describe("/friction <text>", () => {
  it.each([
    ["ID", "An id needs a verb: /friction show ID, or /friction resolve id:ID"],
    ["close ID", "Nearest:\n  ID"],
    ["show lockfile", "the verb's form is /friction show <id>"],
    ["search lockfile", "/friction list <words> searches"],
    ["list sev:major", "The filters are kind: severity:"],
  ])("%j changes nothing, and leads to the command that was meant", async (typed, advice) => {
    const { say, resolved } = await productWith("the lockfile is stale");
    const [{ id }] = (await say("")).rows;
    expect((await say(typed.replace("ID", id))).text).toContain(advice.replaceAll("ID", id));
    expect(resolved()).toEqual([]);
  });

  it("previews as many signals as a limit asks for", async () => {
    const { say } = await productWith(...noise(30));
    expect((await say("resolve noise", OPERATOR, { limit: 25 })).rows).toHaveLength(25);
  });

  it("resolves in every ledger as one action, names each signal, and records who", async () => {
    const { home, say } = await productWith("a timeout", "a timeout", "unrelated");
    put(home.paths.vents, `${JSON.stringify({ timestamp: "2026-01-01", message: "Timeout again" })}\n`);
    const answer = await say("timeout");
    expect(answer.text).toMatch(/^Resolved 3 entries in 2 signals\n.*×2 {2}a timeout\n.* {6}Timeout again\n\[Undo\]/);
    const stamps = [...home.entries().slice(0, 2), ...jsonLines(home.paths.vents)].map(
      ({ resolved_at, resolved_by }) => `${resolved_at} ${resolved_by}`,
    );
    expect([...new Set(stamps)]).toEqual([expect.stringMatching(/\+00:00 terminal:tester$/)]);
  });

  it.each([
    ["no 'lint' target", "NO  ‘lint’"],
    ["git push --force hangs", "push —force"],
    ["tool timed out", "“timed out”"],
    ["file not found", "file not found"],
    ["help text is wrong", "resolve help"],
    ["status check flakes", "status check"],
    ["glob a.*b fails", "a.*b"],
    ["commit deadbeef12 is missing", "resolve deadbeef12"],
  ])("resolves %j by %j", async (summary, typed) => {
    const { say, resolved } = await productWith(summary, "axxb");
    await say(typed);
    expect(resolved()).toEqual([summary]);
  });

  it.each([
    "resolve",
    "show",
    "lis",
    "help",
    "list",
    "LIST show",
    "ab",
    "\u200b",
    '""',
    "reopen",
    "unmute",
    "file",
    "hlep",
  ])("resolves nothing on %j", async (typed) => {
    const { say, resolved } = await productWith("resolve show list help ab reopen unmute file hlep");
    await say(typed);
    expect(resolved()).toEqual([]);
  });

  it("gives a verb's usage when it needs more", async () => {
    expect(await (await productWith()).say("show")).toMatchObject({
      outcome: "usage",
      text: expect.stringContaining("/friction show <id>"),
    });
  });

  it("shows the nearest signals when nothing matches", async () => {
    const answer = await (await productWith("read_file truncates output", "the build is slow")).say(
      "read_file trunkates",
    );
    expect([answer.outcome, answer.rows.map(({ title }) => title)]).toEqual(["failed", ["read_file truncates output"]]);
  });

  it("says when and by whom a match was already resolved", async () => {
    const { say } = await productWith("timeout");
    await say("timeout", OTHER);
    expect((await say("timeout")).text).toMatch(/already resolved[\s\S]*resolved just now by terminal:other/);
  });

  it("resolves only the signal whose button was pressed", async () => {
    const { say, resolved } = await productWith("read_file truncates", "read_file truncates at 50k");
    await say((await say("")).rows.find(({ title }) => title === "read_file truncates").action.command);
    expect(resolved()).toEqual(["read_file truncates"]);
  });

  it("says which ledger it could not change, and what did change", async () => {
    const { home, say, core } = await productWith("timeout here");
    put(home.paths.vents, line("timeout there"));
    await core.catchUp();
    rmSync(home.paths.vents);
    mkdirSync(home.paths.vents);
    const answer = await say("timeout");
    expect([answer.outcome, answer.rows.map(({ title }) => title)]).toEqual(["failed", ["timeout here"]]);
    expect(answer.text).toContain(home.paths.vents);
  });
});

describe("a wide match", () => {
  it("goes ahead at ten signals", async () => {
    expect((await (await productWith(...noise(10))).say("noise")).data.changed).toBe(10);
  });

  it("is previewed at eleven, and confirming after a restart resolves none that came since", async () => {
    const { home, say, resolved } = await productWith(...noise(11));
    const preview = await say("resolve noise reason:bulk");
    expect([preview.outcome, resolved()]).toEqual(["unconfirmed", []]);
    home.append(line("noise 0"), line("noise new"));

    const restarted = await openProduct(home);
    expect((await restarted.say(preview.buttons.Confirm, OTHER)).outcome).toBe("failed");
    expect((await restarted.say(preview.buttons.Confirm)).data.changed).toBe(11);
    expect(home.entries().map(({ resolved_reason }) => resolved_reason)).toEqual([
      ...Array(11).fill("bulk"),
      undefined,
      undefined,
    ]);
    expect((await restarted.say(preview.buttons.Confirm)).text).toContain("has been used");
  });

  it.each(["ab", "lis"])("can be confirmed for %j", async (typed) => {
    const { say, resolved } = await productWith("abysmal listing");
    await say((await say(typed)).buttons.Confirm);
    expect(resolved()).toEqual(["abysmal listing"]);
  });
});

describe("resolve and reopen", () => {
  it("narrow by agent and kind", async () => {
    const { home, say } = await productWith(
      line("slow", { agent: "a" }),
      line("slow", { agent: "b" }),
      line("slow", { agent: "b", kind: "model" }),
    );
    await say("resolve slow agent:b kind:harness");
    expect(home.entries().map(({ resolved_at }) => Boolean(resolved_at))).toEqual([false, true, false]);
    expect((await say("reopen slow agent:a")).text).toContain("already open");
    expect((await say("reopen slow")).data.changed).toBe(1);
  });

  it("don't read a summary's own words as options", async () => {
    const { say, resolved } = await productWith("deploy failed reason: quota", "deploy failed twice");
    await say("resolve deploy failed reason: quota");
    expect(resolved()).toEqual(["deploy failed reason: quota"]);
  });

  it("cut and mask a reason", async () => {
    const { home, say } = await productWith("slow");
    await say(`resolve slow reason:token=abc ${"r".repeat(400)}`);
    expect(home.entries()[0].resolved_reason).toBe(`${`token=[redacted] ${"r".repeat(400)}`.slice(0, 299)}…`);
  });
});

describe("undo", () => {
  it("reopens the caller's last resolve and no other, after a restart too", async () => {
    const { home, say, resolved } = await productWith("first", "second", "third");
    await say("first");
    await say("second");
    await say("third", OTHER);
    await (await openProduct(home)).say("undo", { ...OPERATOR, name: "renamed" });
    expect(resolved()).toEqual(["first", "third"]);
  });

  it("by its button reopens that resolve, once", async () => {
    const { home, say, resolved } = await productWith("first", "second");
    const { Undo } = (await say("first")).buttons;
    home.append(line("first"));
    await say("first");
    await say("second");
    expect((await say(Undo)).data.changed).toBe(1);
    expect((await say(Undo)).text).toContain("undone already");
    expect(resolved()).toEqual(["second", "first"]);
  });
});

describe("mute", () => {
  it("keeps a signal open but out of the top ten, for the time given", async () => {
    const home = makeHome();
    home.append(line("noisy"), line("other"));
    let now = Date.now();
    const { say } = await openProduct(home, { clock: () => now });
    await say(`mute ${(await say("list noisy")).rows[0].id} for:2h`);
    const muted = await say("");
    expect([muted.rows.map(({ title }) => title), muted.text]).toEqual([
      ["other"],
      expect.stringMatching(/^2 open signals[\s\S]*1 muted/),
    ]);
    expect((await say("list noisy")).rows[0].notes).toContain("muted");
    now += 2 * 3_600_000;
    expect((await say("")).rows).toHaveLength(2);
  });

  it("by text covers signals yet to come, from the offer after a resolve until unmute", async () => {
    const { home, say } = await productWith("used cat via shell");
    await say((await say("via SHELL")).buttons["Mute this text"]);
    home.append(line("used ls via shell"));
    expect((await say("")).rows).toEqual([]);
    expect((await say("mute")).text).toContain("Any summary with “via shell”");
    await say("unmute via shell");
    expect((await say("")).rows).toHaveLength(1);
  });

  it("previews a wide rule", async () => {
    const { say, core } = await productWith(...noise(11));
    const preview = await say("mute noise");
    expect(core.mutes).toEqual([]);
    await say(preview.buttons.Confirm);
    expect(core.mutes).toMatchObject([{ type: "text", value: "noise" }]);
  });
});

describe("an agent", () => {
  const AGENT = { platform: "agent", id: "a", name: "a", agent: "a" };

  it("reads and resolves only its own entries", async () => {
    const { home, say } = await productWith(
      line("shared", { agent: "a", detail: "mine" }),
      line("shared", { agent: "b", detail: "theirs", severity: "major" }),
      line("private", { agent: "b" }),
      line("unnamed"),
    );
    const { rows } = await say("", AGENT);
    expect(rows.map(({ title, count, severity }) => [title, count, severity])).toEqual([["shared", 1, "minor"]]);
    expect((await say(`show ${rows[0].id}`, AGENT)).data.detail).toBe("mine");
    expect((await say("list theirs", AGENT)).rows).toEqual([]);
    expect((await say("resolve private", AGENT)).outcome).toBe("failed");
    await say("resolve shared", AGENT);
    expect(home.entries().map(({ resolved_by }) => resolved_by)).toEqual(["agent:a", undefined, undefined, undefined]);
  });

  it("can't mute", async () => {
    expect((await (await productWith("slow")).say("mute slow", AGENT)).text).toContain("operators only");
  });
});

it.each(["--help", "—help", "ＬIS"])("asks before taking %j for text", async (typed) => {
  const { say, resolved } = await productWith("deploy --help lists nothing");
  expect([(await say(typed)).outcome, resolved()]).toEqual(["unconfirmed", []]);
});
