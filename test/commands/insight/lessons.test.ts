import { utimesSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseLesson } from "../../../src/insight/lesson-files.ts";
import { keywordMatcher } from "../../../src/insight/lesson-subjects.ts";
import { line, put } from "../../support/home.ts";
import { agent, CHROMIUM, daysAgo, LOCKFILE, productOn, sample } from "./backlog.ts";

const lesson = (title, keywords, status = "active") =>
  `---\nmatch:\n  keywords: ${JSON.stringify(keywords)}\nstatus: ${status}\n---\n# ${title}\n`;
const firing = (session_id, age, ...paths) =>
  `${JSON.stringify({ ts: Date.parse(daysAgo(age)) / 1000, session_id, lessons: paths.map((path) => ({ path })) })}\n`;

async function withLessons(lines, files, age = 30) {
  const product = await productOn(lines, { config: { lessons: { dirs: "~/lessons", firings: "~/firings" } } });
  for (const [name, content] of Object.entries(files)) {
    put(product.home.path(name), content);
    utimesSync(product.home.path(name), new Date(), new Date(daysAgo(age)));
  }
  return product;
}

test("lessons, firings and friction are joined by session", async () => {
  const { say } = await withLessons(
    [
      line(LOCKFILE[0], { ts: daysAgo(2), session_id: "after" }),
      line(LOCKFILE[1], { ts: daysAgo(2) }),
      line("git push was refused on a protected branch", { ts: daysAgo(4), session_id: "before" }),
      line(CHROMIUM, { ts: daysAgo(1), session_id: "unlogged" }),
    ],
    {
      "lessons/tools/lockfile.md": lesson("Refresh it first", ["Frozen lock*"]),
      "lessons/push.md": lesson("Open a pull request", ["git push"]),
      "lessons/browser.md": lesson("Give headless Chromium shared memory", ["puppeteer"]),
      "lessons/idle.md": lesson("Quote YAML dates", ["yaml date"]),
      "lessons/old.md": lesson("Retired", ["pnpm"], "archived"),
      "lessons/README.md": "# Our lessons\n",
      "firings/2026-03-29.jsonl":
        firing("after", 3, "/elsewhere/lessons/tools/lockfile.md") +
        firing("clean", 3, "lessons/tools/lockfile.md", "lessons/old.md") +
        firing("before", 3, "C:\\agent\\lessons\\push.md"),
    },
  );
  const { data, text, outcome } = await say("lessons");
  expect(data.lessons).toMatchObject([
    { title: "Refresh it first", findings: ["not_helping"], fired: 2, followed: 1, entries: 2, without_session: 1 },
    { title: "Give headless Chromium shared memory", findings: ["keywords_miss"], fired: 0, missed: 1 },
    { title: "Open a pull request", findings: ["works"], fired: 1, followed: 0 },
    { title: "Quote YAML dates", findings: [] },
  ]);
  expect([outcome, data.candidates, data.unknown_firings]).toEqual(["done", [], 1]);
  expect(text).toContain("1 of 4 entries on their subjects had no session_id");
});

test("a lesson is not blamed for friction older than itself", async () => {
  const lines = [line(LOCKFILE[0], { ts: daysAgo(5), session_id: "old" })];
  const files = { "lessons/a.md": lesson("Lockfiles", ["lockfile"]), "firings/a.jsonl": firing("other", 1, "b.md") };
  const judged = async (files, age) => (await (await withLessons(lines, files, age)).say("lessons")).data.lessons[0];
  expect(await judged(files, 4)).toMatchObject({ findings: [], missed: 0, entries: 1 });
  expect(await judged(files, 6)).toMatchObject({ findings: ["keywords_miss"], missed: 1 });
  // A firing shows that it existed before its file was last replaced.
  expect((await judged({ ...files, "firings/b.jsonl": firing("early", 6, "a.md") }, 4)).missed).toBe(1);
});

test("with no firing logs, no lesson is said to miss", async () => {
  const { say } = await withLessons(sample(), { "lessons/a.md": lesson("Lockfiles", ["lockfile"]) });
  expect((await say("lessons")).data.lessons).toMatchObject([{ findings: [], entries: 3 }]);
});

test("the agent's own mistakes are the first candidates, and a draft is a lesson that matches its theme", async () => {
  const mistake = () => line("I edited the generated client by hand", { kind: "model", resolution_owner: "self" });
  const { say } = await productOn([...sample(), mistake(), mistake()]);
  const { data, rows } = await say("lessons");
  expect(data.candidates.map(({ theme }) => theme.kind)).toEqual(["model", "harness"]);
  const { draft } = (await say(rows[1].action.command)).data;
  expect(draft).toBe(data.candidates[1].draft);
  expect(LOCKFILE.filter(keywordMatcher(parseLesson(draft, "draft.md").keywords))).toEqual(LOCKFILE);
  expect((await say("lessons", agent("builder"))).text).toContain("operators only");
});

test("a missing folder, bad front matter and bad firings are named, and the rest is still read", async () => {
  const { say, home } = await withLessons([], {});
  expect((await say("lessons")).text).toContain(`lessons.dirs: Can't read ${home.path("lessons")}: it does not exist`);
  put(home.path("lessons/a.md"), "---\nstatus: active\nmatch: [unclosed\n---\n");
  put(home.path("lessons/b.md"), "---\nmatch:\n  keywords: [{a: b}]\n---\n");
  put(home.path("lessons/c.md"), "---\nstatus: active\n# Never closed\n");
  put(
    home.path("lessons/d.md"),
    `\ufeff${lesson("Saved on Windows", [404]).replace("# ", "#\u00a0").replaceAll("\n", "\r\n")}`,
  );
  put(home.path("firings/a.jsonl"), `\ufeff${firing("s", 1, "d.md")}\n{"torn\nnull\n`);
  const { data, outcome } = await say("lessons");
  expect(outcome).toBe("failed");
  expect(data.lessons).toMatchObject([{ title: "Saved on Windows", keywords: ["404"], fired: 1 }]);
  expect(data.problems).toEqual([
    expect.stringMatching(/a\.md has bad front matter: .* line \d/),
    expect.stringMatching(/b\.md has bad front matter: match\.keywords/),
    expect.stringMatching(/c\.md has bad front matter: .*---/),
    expect.stringMatching(/a\.jsonl: skipped 2 lines, the first at line 3/),
  ]);
});

test("a star in a keyword stands for word characters", () => {
  const from = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 8 });
  const holds = fc.property(from("a", "b", "-", "*"), from("a", "b", "-"), (keyword, text) => {
    const expected = /[^*]/.test(keyword) && new RegExp(keyword.replaceAll("*", "\\w*")).test(text);
    expect(keywordMatcher([keyword])(text)).toBe(expected);
  });
  fc.assert(holds, { seed: 6, numRuns: 2000 });
});
