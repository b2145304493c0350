import { mkdirSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { trackerFrom } from "../../bin/open-chat.ts";
import { workingState } from "../../commands/agent/working-state.ts";
import { IssueSync } from "../../src/insight/issue-sync.ts";
import { frictionLine } from "../../src/ledger/compose.ts";
import { DAY } from "../../src/text/time.ts";
import { patternOf } from "../../src/themes/pattern.ts";
import { OPERATOR } from "../support/core.ts";
import { line, replace } from "../support/home.ts";
import { agent, CHROMIUM, daysAgo, LOCKFILE, NOW, productOn, sample, TYPO } from "./insight/backlog.ts";

const JSON_FLAG = { json: true };
const REWORDED = "pnpm install rejects the frozen lockfile on a rebased branch";

const summariesOf = async (say, command = "themes") =>
  (await say(command, OPERATOR, JSON_FLAG)).data.themes.map(({ signals }) =>
    signals.map(({ summary }) => summary).sort(),
  );
const worstOf = async (say) => (await say("")).blocks.find(({ type }) => type === "rows").rows;

describe("summaries merge by themselves", () => {
  test.each([
    ["lease 0f8fad5b-d9cb-469f-a165-70867728950e lost", "lease ABCDEFAB-CAFE-4BAD-FACE-FEEDBEEFDEAD lost"],
    ["commit a91c07e is gone", "commit 77b0dd14c2e1 is gone"],
    ["expired at 2026-03-01T10:00:00.12Z", "expired at 2026-04-11 23:59:01"],
    ["stopped at 9:41", "stopped at 23:05:59"],
    ["timed out after 30s", "timed out after 1m12.5s"],
    ["timed out after 250 ms", "timed out after 2 minutes"],
    ["timed out after 30s", "timed out after 1h 5m 2s"],
    ["expired Mon, 04 Jan 2027 10:00:00 GMT", "expired Tue, 16 Feb 2027 11:30:00 GMT"],
    ["ran on January 4, 2027 3pm", "ran on Feb 15 9:30"],
    ["build-20260301T101500Z.log is empty", "build-20260402T111600Z.log is empty"],
    ["heap is at 512M", "heap is at 2Gi"],
    ["cannot open .cache/tmpab12cd_x/a.log", "cannot open .cache/tmp.Zq81LmXa0p/a.log"],
    ["file is 1.5 GB", "file is 900MiB"],
    ["cannot open /tmp/build-xk/a.log", "cannot open /var/folders/zz/T/other.txt"],
    ["cannot open C:\\Users\\kit\\AppData\\Local\\Temp\\a.log", "cannot open %TEMP%\\b.log"],
    ["pid 48213 died", "pid 1,204,551 died"],
  ])("%j and %j do", (one, other) => {
    expect(patternOf(one)).toBeDefined();
    expect(patternOf(one)).toBe(patternOf(other));
  });

  test.each([
    ["error 401", "error 500"],
    ["got 401s all day", "got 503s all day"],
    ["port 5432 refused", "port 6379 refused"],
    ["10.0.0.1:22 refused", "10.0.0.1:53 refused"],
    ["needs node 18.20", "needs node 20.19"],
    ["fault in app.ts:12:30", "fault in app.ts:14:31"],
    ["cannot open src/tmp/a.ts", "cannot open src/tmp/b.ts"],
    ["TS18046 in the build", "TS18048 in the build"],
    ["the 2d canvas is blank", "the 3d canvas is blank"],
    ["the 7B model won't load", "the 70B model won't load"],
    ["Marker 1 is lost", "Marker 2 is lost"],
    ["the cache is effaced", "the cache is defaced"],
  ])("%j and %j do not", (one, other) => {
    expect(patternOf(one) ?? one).not.toBe(patternOf(other) ?? other);
  });
});

test("a merged set is one row with its counts added, while text and the list go signal by signal", async () => {
  const jobs = ["job 10001 lost its lease", "job 10002 lost its lease", "job 10003 lost its lease"];
  const { say, core, idOf } = await productOn(
    [...jobs, TYPO, TYPO].map((summary) => line(summary, { agent: "builder" })),
  );
  expect((await worstOf(say)).map(({ title, count }) => [title, count])).toEqual([
    [jobs[0], 3],
    [TYPO, 2],
  ]);
  expect(workingState({ core, agent: { name: "builder", isNamed: true } }).block).toMatch(
    /^OPEN FRICTION\n- \[minor x3\] job 10001[^\n]*$/,
  );
  expect((await say("list")).rows).toHaveLength(4);
  expect((await say("job 10002")).data.changed).toBe(1);
  expect((await say(`resolve ${idOf(jobs[0])}`)).data.changed).toBe(2);
});

test("merge and split last through a restart, and can be undone", async () => {
  const { say, idOf, open } = await productOn(sample());
  expect((await say(`merge ${idOf(TYPO)} ${idOf(CHROMIUM)}`)).text).toContain("Merged 2 signals");
  await say(`split ${idOf(LOCKFILE[0])}`);
  const expected = [[CHROMIUM, TYPO], [LOCKFILE[1], LOCKFILE[2]], [LOCKFILE[0]]];
  expect(await summariesOf((await open()).say)).toEqual(expected);
  expect((await worstOf(say))[0]).toMatchObject({ severity: "major", count: 2 });
  await say("undo");
  await say("undo");
  expect((await summariesOf(say)).map(({ length }) => length)).toEqual([3, 1, 1]);
});

test("a split keeps a signal out of its pattern too, and an agent can't take it back", async () => {
  const jobs = ["job 10001 lost its lease", "job 10002 lost its lease", "job 10003 lost its lease"];
  const { say, idOf, home } = await productOn(jobs.slice(0, 2).map((summary) => line(summary, { agent: "builder" })));
  await say(`split ${idOf(jobs[0])}`);
  home.append(line(jobs[2], { agent: "builder" }));
  expect(await summariesOf(say)).toEqual([jobs.slice(1), [jobs[0]]]);
  const merging = `merge ${idOf(jobs[0])} ${idOf(jobs[1])}`;
  expect((await say(merging, agent("builder"))).text).toContain("An operator split these");
  await say(merging);
  expect(await summariesOf(say)).toEqual([jobs]);
});

test("a theme's id and title survive growth, an older report, a split and the loss of its first signal", async () => {
  const { say, idOf, home, open } = await productOn(sample());
  const id = `t${idOf(LOCKFILE[0])}`;
  await say(`title ${id} Stale lockfile`);
  const first = async (ask) => (await ask("themes", OPERATOR, JSON_FLAG)).data.themes[0];
  home.append(line(REWORDED, { ts: daysAgo(30) }));
  expect(await first(say)).toMatchObject({ id, label: "Stale lockfile", count: 4 });
  await say(`split ${idOf(LOCKFILE[0])}`);
  expect(await first(say)).toMatchObject({ id, label: "Stale lockfile", count: 3 });
  expect(new Set((await say("themes")).rows.map((row) => row.id)).size).toBe(4);
  replace(home.ledger, sample().slice(1, 3).join(""));
  const restarted = await open();
  expect(await first(restarted.say)).toMatchObject({ id, label: "Stale lockfile", count: 2 });
  expect((await restarted.say(`show ${id}`)).data.id).toBe(id);
});

test("with no decision, an id that was shown finds its theme after a trim has taken its oldest signals", async () => {
  const { say, home, open, core } = await productOn(sample());
  const { id } = (await say("themes", OPERATOR, JSON_FLAG)).data.themes[0];
  replace(home.ledger, sample().slice(1).join(""));
  expect((await say(`show ${id}`)).data.signals).toHaveLength(2);
  await core.close();
  replace(home.ledger, sample().slice(2).join(""));
  const restarted = await open();
  expect((await restarted.say(`show ${id}`)).data.signals).toMatchObject([{ summary: LOCKFILE[2] }]);
  expect((await restarted.say(`show ${id}`, agent("builder"))).text).toContain("No theme has the id");
});

test("such an id goes with the larger part if the trim divides its theme", async () => {
  const [both, ...parts] = [
    "chromium crashes on a frozen screenshot, and pnpm rejects the frozen lockfile",
    "chromium crashes on a frozen screenshot",
    "pnpm rejects the frozen lockfile",
    "the frozen lockfile, pnpm rejects it",
  ].map((summary, at) => line(summary, { ts: daysAgo(9 - at) }));
  const { say, home } = await productOn([both, ...parts]);
  const [theme, ...others] = (await say("themes", OPERATOR, JSON_FLAG)).data.themes;
  expect(others).toEqual([]);
  replace(home.ledger, parts.join(""));
  expect((await say(`show ${theme.id}`)).data.signals).toHaveLength(2);
});

test("after any split, the id and title stay with the signals that were left", async () => {
  const { say, idOf } = await productOn(sample());
  const [a, b, c] = LOCKFILE.map(idOf);
  for (const command of [`title ${a} Stale lockfile`, `split ${a}`, `merge ${a} ${b}`, `split ${b}`])
    await say(command);
  expect((await say(`show t${a}`)).data).toMatchObject({ label: "Stale lockfile", signals: [{ id: a }, { id: c }] });
});

test.each(["merge conflict in the lockfile", "split pane flickers", "title dead link"])(
  "%j is text to resolve",
  async (summary) => {
    expect((await (await productOn([line(summary)])).say(summary)).data.changed).toBe(1);
  },
);

test("/friction shows what keeps coming back, with recent reports weighing more", async () => {
  const words = "alpha bravo charlie delta echo foxtrot golf hotel india juliet".split(" ");
  const old = [1, 2, 3, 4, 5, 6].map(() => line("the mirror is slow", { ts: daysAgo(90) }));
  const { say, idOf } = await productOn([
    ...words.map((word) => line(word, { severity: "major" })),
    ...old,
    ...sample().slice(0, 3),
  ]);
  const reply = await say("");
  expect(reply.text).toContain("Keeps coming back");
  expect(reply.rows.slice(10).map(({ count, action }) => [count, action.label])).toEqual([
    [3, "Details"],
    [6, "Details"],
  ]);
  expect((await say(reply.rows[10].action.command)).data.id).toBe(`t${idOf(LOCKFILE[0])}`);
});

test("a theme's id works in mute, unmute, resolve and reopen", async () => {
  const { say, idOf } = await productOn(sample());
  const id = `t${idOf(LOCKFILE[0])}`;
  expect((await say(`mute ${id}`)).data.mutes.map(({ type }) => type)).toEqual(["signal", "signal", "signal"]);
  expect((await say(`unmute ${id}`)).data.mutes).toHaveLength(3);
  expect((await say(`resolve ${id}`, OPERATOR, { confirmed: true })).data.changed).toBe(3);
  expect((await say(`reopen ${id}`)).data.changed).toBe(3);
  expect((await say("mute t1a2b3c4d")).text).toContain("No theme has the id t1a2b3c4d");
});

test("a preview can leave a signal out; the rest are merged, and undo takes back all of it", async () => {
  const { say, idOf } = await productOn(sample());
  const preview = await say(`resolve t${idOf(LOCKFILE[0])} reason:${"pinned pnpm ".repeat(6)}`);
  const narrower = await say(preview.rows.find(({ title }) => title === LOCKFILE[2]).action.command);
  expect((await say(narrower.buttons.Confirm)).data.changed).toBe(2);
  expect((await say(`show ${idOf(LOCKFILE[0])}`)).data.merged_with).toEqual([idOf(LOCKFILE[1])]);
  expect(await summariesOf(say, "themes is:any search:lockfile")).toEqual([LOCKFILE.slice(0, 2).sort(), [LOCKFILE[2]]]);
  await say("undo");
  expect((await say(`show ${idOf(LOCKFILE[0])}`)).data.merged_with).toEqual([]);
  expect((await summariesOf(say))[0]).toHaveLength(3);
});

test("a resolved theme that comes back in other words is regressed everywhere, and its rates tell whether the fix worked", async () => {
  const { say, idOf, home, time } = await productOn(sample().slice(0, 3));
  const id = `t${idOf(LOCKFILE[0])}`;
  await say(`resolve ${id} reason:pinned`, OPERATOR, { confirmed: true });
  time.now += 10 * DAY;
  home.append(line(REWORDED, { ts: daysAgo(-9) }));
  expect((await say("list is:regressed", OPERATOR, { json: true })).data.items).toMatchObject([{ regressed: true }]);
  expect((await say("list is:regressed")).rows).toMatchObject([
    { title: REWORDED, notes: expect.arrayContaining(["regressed"]) },
  ]);
  expect((await say("digest")).data).toMatchObject({
    totals: { new: 0, regressed: 1 },
    regressed: [{ summary: REWORDED }],
  });
  const shown = await say(`show ${id}`);
  expect(shown.data).toMatchObject({ regressed: true, resolved_by: "terminal:tester", resolved_reason: "pinned" });
  expect(shown.text).toMatch(/Open since +2026-04-10/);
  expect(shown.text).toMatch(/Before the resolve +0.3 a day \(3 reports in 10 days\)\s+Since the resolve +0.1 a day/);
});

test("a minor that was resolved and is seen again is never new, or seen only once", async () => {
  const { say } = await productOn([
    line(TYPO, { ts: daysAgo(3), resolved_at: daysAgo(2) }),
    line(TYPO, { ts: daysAgo(1) }),
  ]);
  for (const verb of ["themes", "plan"]) {
    const { text } = await say(verb);
    expect(text).toMatch(/regressed/i);
    expect(text).not.toMatch(/\bnew\b|only once/);
  }
});

test("resolving one wording of several makes no regression of the next", async () => {
  const { say, idOf, home } = await productOn(sample());
  await say(`resolve ${idOf(LOCKFILE[0])}`);
  home.append(line(REWORDED, { ts: daysAgo(-1) }));
  expect((await say("list is:regressed")).rows).toEqual([]);
});

test("filing a theme merges what it showed, and the issue hears of a new wording without its text", async () => {
  const { say, idOf, home, time, github, core } = await productOn(sample(), { hasToken: true });
  const preview = await say(`file t${idOf(LOCKFILE[0])} except:${idOf(LOCKFILE[2])}`);
  await say(preview.buttons.Confirm);
  expect(github.issues[0].body).not.toContain("bootstrap");
  expect((await say(`show ${idOf(LOCKFILE[0])}`)).data.merged_with).toEqual([idOf(LOCKFILE[1])]);
  const sync = new IssueSync(core, trackerFrom(core, home.env));
  github.close(1);
  await sync.pass();
  time.now += 2 * DAY;
  home.append(line(REWORDED, { ts: daysAgo(-1) }));
  await sync.pass();
  const [{ body: comment }] = github.issues[0].posted;
  expect(comment).toContain(idOf(REWORDED));
  expect(comment).not.toContain(REWORDED);
});

test("themes like: gives the nearest first, lone and resolved too, and an agent only its own", async () => {
  const { say, idOf } = await productOn(sample());
  await say(`resolve ${idOf(CHROMIUM)}`);
  const like = "themes like:chromium crashed taking a screenshot of the guide";
  expect(await summariesOf(say, like)).toEqual([[CHROMIUM], [TYPO]]);
  expect((await say(like, OPERATOR, { limit: 1 })).data.themes).toMatchObject([
    { open: false, score: expect.any(Number) },
  ]);
  const own = await say("themes like:chromium bootstrap script refresh lockfile", agent("builder"), JSON_FLAG);
  expect(JSON.stringify(own.data)).toContain("lockfile");
  expect(JSON.stringify(own.data)).not.toMatch(/chromium|bootstrap|reviewer/);
  expect((await say("themes like:purple elephants")).text).toBe("No theme is like “purple elephants”");
});

test("themes, plan and digest take the filters of list", async () => {
  const { say } = await productOn(sample());
  expect(await summariesOf(say, "themes agent:reviewer")).toEqual([[CHROMIUM], [LOCKFILE[2]]]);
  expect((await say("plan severity:major", OPERATOR, JSON_FLAG)).data.drafts).toMatchObject([{ title: CHROMIUM }]);
  expect((await say("digest 30d agent:builder")).data.totals.entries).toBe(3);
  expect((await say("themes kind:robot")).outcome).toBe("usage");
});

test("a label comes from the signal that has most entries", async () => {
  const { say } = await productOn([...sample(), ...[1, 2, 3].map((age) => line(LOCKFILE[1], { ts: daysAgo(age) }))]);
  expect(LOCKFILE[1]).toContain((await say("themes")).rows[0].title);
});

test("a draft holds the whole of a long report", async () => {
  const summary = `The signer rejects the keystore. ${"It then retries with the same alias. ".repeat(40)}That is all.`;
  const { say } = await productOn([`${frictionLine({ summary, severity: "major" }, NOW)}\n`]);
  expect((await say("plan", OPERATOR, JSON_FLAG)).data.drafts).toMatchObject([
    { title: "The signer rejects the keystore", symptom: summary },
  ]);
});

test("the digest leads with what got worse, and its buttons list exactly what it counted", async () => {
  const times = (count, summary, fields) => Array.from({ length: count }, () => line(summary, fields));
  const minors = "alpha bravo charlie delta echo".split(" ");
  const { say, time, home } = await productOn([
    ...minors.flatMap((word) => [...times(30, word, { ts: daysAgo(9) }), ...times(15, word, { ts: daysAgo(2) })]),
    line(LOCKFILE[0], { ts: daysAgo(9), severity: "major" }),
    ...times(11, LOCKFILE[1], { ts: daysAgo(2), severity: "major" }),
  ]);
  const reply = await say("digest");
  expect(reply.blocks[1].text).toBe("Got worse");
  expect(reply.blocks[2].rows).toMatchObject([{ severity: "major", notes: ["up from 1 to 11", "1 signal"] }]);
  time.now += 20 * DAY;
  home.append(line(REWORDED, { ts: daysAgo(-19) }));
  expect((await say(reply.rows[0].action.command)).rows.map(({ title }) => title)).toEqual([LOCKFILE[1]]);
});

test.each(["themes", "themes like:lockfile", "plan", "digest", "lessons"])(
  "%s says that a ledger can't be read",
  async (verb) => {
    const { home, open } = await productOn([]);
    rmSync(home.ledger);
    mkdirSync(home.ledger);
    const reply = await (await open()).say(verb);
    expect(reply.outcome).toBe("failed");
    expect(reply.text).toContain("Not every ledger could be read");
    expect(reply.text).not.toMatch(/No open friction|Nothing is worth|No theme/);
  },
);

test("the API gets themes and the plan a page at a time", async () => {
  const letters = (n) => n.toString(20).replace(/\d/g, (digit) => "klmnopqrst"[digit]);
  const lone = Array.from({ length: 150 }, (_, n) => line(`zq${letters(n)}x`));
  const alike = Array.from({ length: 250 }, (_, n) => line(`job ${10_000 + n} lost its lease`));
  const { say } = await productOn([...lone, ...alike]);
  const ask = async (verb) => (await say(verb, { platform: "http", id: "operator", name: "" }, JSON_FLAG)).data;
  const { themes, total } = await ask("themes");
  expect([themes.length, total, themes[0].signals.length, themes[0].signal_count]).toEqual([100, 151, 50, 250]);
  const next = (await ask("themes page:2")).themes;
  expect(new Set([...themes, ...next].map(({ id }) => id)).size).toBe(151);
  expect((await ask(`themes ${themes[0].id}`)).themes[0].signals).toHaveLength(200);
  expect([(await ask("plan")).below.length, (await ask("plan page:2")).below.length]).toEqual([100, 50]);
});

test("a filter may follow the text of like: or search:, but is text inside it or in quotes", async () => {
  const { say } = await productOn(sample());
  for (const words of [
    "like:frozen lockfile agent:reviewer",
    'is:open search:"frozen lockfile" agent:"reviewer" page:1',
  ])
    expect(await summariesOf(say, `themes ${words}`)).toEqual([[LOCKFILE[2]]]);
  for (const text of ["kind:robot frozen is:odd lockfile", '"frozen lockfile kind:robot"'])
    expect((await say(`themes like:${text}`)).text).toContain(`Themes like “${text.replaceAll('"', "")}”`);
  expect((await say("themes like:lockfile kind:robot")).outcome).toBe("usage");
});

test("a lesson's draft and a hint's dialog offer only the remedy of the report that they quote", async () => {
  const { say, idOf } = await productOn([line(LOCKFILE[0]), ...sample()]);
  const id = `t${idOf(LOCKFILE[0])}`;
  expect((await say(`lessons ${id}`)).data.draft).not.toContain("bootstrap");
  expect((await say(`hint ${id}`)).dialog).toMatchObject({ about: LOCKFILE[0], fields: [{ start: "" }, {}] });
  expect((await say(`hint ${idOf(LOCKFILE[2])}`)).dialog).toMatchObject({
    about: LOCKFILE[2],
    fields: [{ start: "the bootstrap script should refresh it" }, {}],
  });
});

describe("after a trim", () => {
  const BRIDGED = [
    "chromium crashes on a frozen screenshot, and pnpm rejects the frozen lockfile",
    "chromium crashes on a frozen screenshot",
    "pnpm rejects the frozen lockfile",
  ].map((summary, at) => line(summary, { ts: daysAgo(9 - at) }));
  const labels = async (say) => (await say("themes")).rows.map(({ title, count }) => [title, count]);

  test("a titled theme stays whole without the signal that joined its parts", async () => {
    const { say, home, open } = await productOn(BRIDGED);
    await say(`title ${(await say("themes")).rows[0].id} Broken image`);
    replace(home.ledger, BRIDGED.slice(1).join(""));
    for (const ask of [say, (await open()).say]) expect(await labels(ask)).toEqual([["Broken image", 2]]);
  });

  test("two titled themes stay two, though a report arrives that is like both", async () => {
    const { say, home } = await productOn(BRIDGED.slice(1));
    for (const { id, title } of (await say("themes")).rows) await say(`title ${id} About ${title.split(" ")[0]}`);
    replace(home.ledger, BRIDGED.join(""));
    expect((await labels(say)).map(([title]) => title).sort()).toEqual(["About chromium", "About pnpm"]);
  });

  test("a theme keeps its id, title, issue and resolve when every signal that they were of is gone", async () => {
    const { say, idOf, home, time, github, core, open } = await productOn(sample().slice(0, 2), { hasToken: true });
    const id = `t${idOf(LOCKFILE[0])}`;
    await say(`title ${id} Stale lockfile`);
    await say((await say(`file ${id}`)).buttons.Confirm);
    time.now += DAY;
    await say(`resolve ${id}`, OPERATOR, { confirmed: true });
    time.now += 5 * DAY;
    for (const later of [line(REWORDED, { ts: daysAgo(-2) }), line(LOCKFILE[2], { ts: daysAgo(-3) })]) {
      home.append(later);
      await say("themes");
      replace(home.ledger, later);
      await say("themes");
    }
    await core.close();
    const restarted = await open();
    expect((await restarted.say("themes")).data.themes).toMatchObject([
      { id, title: "Stale lockfile", regressed: true, issue_url: expect.stringContaining("/issues/1") },
    ]);
    expect((await restarted.say("list is:regressed")).rows).toHaveLength(1);
    expect((await restarted.say("digest")).data.totals).toMatchObject({ new: 0, regressed: 1 });
    await new IssueSync(restarted.core, trackerFrom(restarted.core, home.env)).pass();
    expect(github.issues[0].posted).toMatchObject([{ body: expect.stringContaining("This is back") }]);
  });
});

test.each([
  ["keeps its own id and title", false, 1],
  ["has the older id if the two were merged", true, 0],
])("a titled theme that takes in what is left of another %s", async (_, isMerged, kept) => {
  const summaries = ["chromium crashes on a blank screenshot", "pnpm rejects the frozen lockfile"];
  const [older, newer, both] = [...summaries, `${summaries[0]}, and pnpm rejects the lockfile`].map((summary, at) =>
    line(summary, { ts: daysAgo(9 - at) }),
  );
  const { say, home, idOf } = await productOn([older, newer]);
  const ids = summaries.map(idOf);
  for (const at of [0, 1, 0]) await say(`title ${ids[at]} Theme ${at}`);
  if (isMerged) await say(`merge ${ids.join(" ")}`);
  home.append(both);
  expect((await say(`show t${ids[0]}`)).data.signals).toHaveLength(isMerged ? 3 : 2);
  replace(home.ledger, newer + both);
  const { themes } = (await say("themes", OPERATOR, JSON_FLAG)).data;
  expect(themes).toMatchObject([{ id: `t${ids[kept]}`, label: `Theme ${kept}` }]);
  for (const id of ids) expect((await say(`show t${id}`)).data.signals).toHaveLength(2);
});
