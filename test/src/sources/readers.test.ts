import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { read as frog } from "../../../src/sources/frog.ts";
import { read as markdown } from "../../../src/sources/markdown/read.ts";
import { read as papercuts } from "../../../src/sources/papercuts.ts";

const OPENING = `# Papercuts

Small frictions that agents hit here. To add one:

- Keep it to a sentence or two
- Never put a secret in it

<!-- - 2026-01-01 — an example in a comment -->

\`\`\`md
- 2026-01-01 — an example in a fence
\`\`\`

### YYYY-MM-DD — short title
- **Friction:** what happened

---

# Log

`;

const told = (text) => markdown(text, "").reports.map(({ summary, done }) => (done ? `done: ${summary}` : summary));
const [A, B] = ["The lint task needs a build first", "The seed script fails without Docker"];

describe("Markdown", () => {
  test.each([
    ["dated bullets", `- 2026-08-22 — ${A}\n- 2026-08-23: ${B}\n  RESOLVED 2026-08-25: it starts it.\n`],
    [
      "coloured headings",
      `\x1b[1;31m## 2026-07-30 — ${A}\x1b[0m\nx\n\n## \x1b[32m2026-07-31 — ${B} (fixed)\x1b(B\x1b[m\ny\n`,
    ],
    ["coloured bullets", `\x1b[33m- [ ] ${A}\x1b[0m\n\x1b[K- [x] ${B}\n`],
    ["boxes", `- [ ] ${A}\n- [x] ${B}\n`],
    [
      "headings with boxes",
      `### [ ] ${A} — 2026-08-20\n- Friction: x\n- Fix: y\n\n### [x] ${B} — 2026-08-21\n- Fix: z\n`,
    ],
    ["dated headings", `## 2026-07-30 — ${A}\n- **Cut:** x\n\n## 2026-07-31 — ${B} (fixed)\n- **Cut:** y\n`],
    [
      "bylines",
      `2026-07-18T18:05:04Z — model-1 — someone\n\n${A}\n\n2026-07-19T08:00:00Z - model-2 - someone\n${B} RESOLVED\n`,
    ],
    [
      "bylines as headings",
      `## 2026-07-18 18:05 — gpt-x\n\n${A}\n\n## 2026-07-18 19:05 — gpt-x\n\n- **Tags:** db\n- **Status:** fixed\n\n${B}\n`,
    ],
    ["bullets under days", `## 2026-08-08\n\n- (opus-5) ${A}\n\n## 2026-08-09\n\n- ~~${B}~~\n`],
    ["sections by state", `## Open\n\n- ${A}\n\n## Resolved\n\n- ${B}\n`],
    [
      "times with fields",
      `- **2026-08-04T00:13:49Z** \`codex\`\n  - cwd: .\n  - note: ${A}\n- **2026-08-05T00:13:49Z** \`codex\`\n  - note: ${B}\n  - status: done\n`,
    ],
    ["numbered headings", `## F1: ${A}\n\n1. Run it\n2. See it fail\n\n## F2: ${B}\n\n**Status:** Resolved\n`],
    ["headings with parts", `## ${A}\n### Expected\nx\n### Actual\ny\n## ${B}\n### Expected\nx\n### Status\nClosed\n`],
    ["plain dated lines", `2026-08-01: ${A}\n2026-08-02: ${B} [RESOLVED]\n`],
    [
      "a table",
      `| Date | Problem | Status |\n|---|---|---|\n| 2026-08-01 | ${A} | open |\n| 2026-08-02 | ${B} | fixed |\n`,
    ],
  ])("%s, alone and after instructions", (_, entries) => {
    expect(told(entries)).toEqual([A, `done: ${B}`]);
    expect(told(OPENING + entries)).toEqual([A, `done: ${B}`]);
  });

  test("undated bullets or headings are entries where they make up the file", () => {
    expect(told(`# Papercuts\n\nThings to mend.\n\n- ${A}\n- ${B}\n`)).toEqual([A, B]);
    expect(told(`# Papercuts\n\n## ${A}\n\nIt says nothing.\n\n## ${B}\n\nIt hangs.\n`)).toEqual([A, B]);
  });

  test("a heading with no number among numbered ones is an afterword, and a report may be one word", () => {
    expect(told(`## P1 — ${A}\n\nx\n\n## What all this says about the tools\n\nMuch.\n`)).toEqual([A]);
    expect(told("- 2026-08-01 — flaky\n")).toEqual(["flaky"]);
  });

  test("marking one entry of an unmarked log leaves the others as entries", () => {
    expect(told(`# Papercuts\n\n- ${A}\n\n## Resolved\n\n- ${B}\n`)).toEqual([A, `done: ${B}`]);
    expect(told(`## Lint\n\n- ${A}\n\n## Data\n\n- [x] ${B}\n`)).toEqual([A, `done: ${B}`]);
    expect(told(`## Lint\n\n- ${A}\n\n## Data\n\n- ${B}\n  - Fix: start it\n`)).toEqual([A, B]);
  });

  test.each([
    "- 2026-08-05: it still happens",
    "2026-08-05: it still happens",
    "### Update 2026-08-05\n\nIt still happens.",
  ])("a dated note under a report is no entry: %s", (note) =>
    expect(told(`## 2026-08-01 — ${A}\n\nIt says nothing.\n\n${note}\n`)).toEqual([A]),
  );

  test("an essay, or a log with only its instructions, has none", () => {
    const prose = "I began with the quick start, which went well until it asked for a key that I did not have yet. ";
    const essay = `# Friction log\n\n## 1. Setup\n\n${prose}\n\n1. I made an account first\n2. Then I read the guide\n\n## First run\n\n${prose}\n\n- It was quick enough for me\n\n## Closing thoughts\n\n${prose}${prose}\n`;
    expect(told(essay)).toEqual([]);
    expect(told(OPENING)).toEqual([]);
  });

  test.each([
    "npm stops with ERESOLVED and ERR_NAME_NOT_RESOLVED",
    "The ticket shows `RESOLVED` too early",
    "The alias is not resolved by the bundler. NOT RESOLVED yet",
    "The build is slow. Fixed by clearing the cache each time",
  ])("is still open: %s", (text) => {
    expect(told(`- 2026-08-01 — ${text}\n`)).toEqual([text]);
  });

  test("several paragraphs give their first sentence, and keep the rest", () => {
    const text = `2026-07-18T18:05:04Z — model — someone\n\n${A}, e.g. after a\nclone. It says nothing.\n\nFix: say so.\n`;
    expect(markdown(text, "").reports).toMatchObject([
      {
        summary: `${A}, e.g. after a clone.`,
        detail: "It says nothing.\n\nFix: say so.",
        ts: "2026-07-18T18:05:04Z",
        line: 1,
      },
    ]);
  });

  test("severity and tags come from fields, and each dated 'seen again' is an occurrence", () => {
    const text = `## 2026-07-30 — ${A}\n- Severity: High\n- Tags: ci, lint\n- seen again: 2026-08-02, 2026-08-03\n- Resolved 2026-08-02\n- seen again today\n`;
    const { reports } = markdown(text, "");
    expect(reports.map(({ ts, done }) => [ts.slice(0, 10), Boolean(done)])).toEqual([
      ["2026-07-30", true],
      ["2026-08-02", true],
      ["2026-08-03", false],
    ]);
    expect(reports[2]).toMatchObject({ summary: A, severity: "major", tags: ["ci", "lint"] });
  });

  test("ids are unique, and don't depend on order or wrapping", () => {
    const word = fc.constantFrom("build", "cache", "fails", "after", "`npm ci`", "slowly.", "Then", "the", "port");
    const entries = fc.array(fc.tuple(fc.integer({ min: 1, max: 3 }), fc.array(word, { minLength: 3, maxLength: 12 })));
    const idsOf = (list, gap) =>
      markdown(list.map(([day, words]) => `- 2026-08-0${day} — ${words.join(gap)}\n`).join(""), "")
        .reports.map(({ id }) => id)
        .sort();
    fc.assert(
      fc.property(entries, (list) => {
        const ids = idsOf(list, " ");
        expect(new Set(ids).size).toBe(ids.length);
        expect(idsOf(list.toReversed(), "\n  ")).toEqual(ids);
      }),
      { seed: 13 },
    );
  });
});

test("papercuts: the first line for an id wins, a resolve may come first, and other kinds are no fault", () => {
  const cut = { kind: "cut", id: "pc_1", ts: "2026-07-10T03:09:22.557Z", agent: "codex", text: A, tags: ["db"] };
  const lines = [
    { kind: "resolve", id: "pc_2", ts: "2026-07-15T00:00:00Z", agent: "codex", note: "Added a check." },
    { ...cut, severity: "blocker", repo: "C:\\src\\other", evidence: { cmd: "make", exit: 2 } },
    { ...cut, text: "a later copy" },
    { ...cut, id: "pc_2", text: `${B}. It hangs.\n\nStart it first.`, severity: "minor" },
    { kind: "clip", id: "pc_3", text: "praise" },
  ];
  const { reports, skipped } = papercuts(`${lines.map((line) => JSON.stringify(line)).join("\n")}\n{"kind":"cu`, "");
  expect(reports).toMatchObject([
    {
      summary: A,
      severity: "major",
      detail: "cmd: make\nexit: 2",
      harness: "codex",
      tags: ["db"],
      done: undefined,
      line: 2,
    },
    {
      summary: `${B}.`,
      detail: "It hangs.\n\nStart it first.",
      done: { reason: "Marked done at the source: Added a check." },
    },
  ]);
  expect(skipped).toEqual([{ line: 6, cause: "it is not a JSON object" }]);
});

test("frog: front matter, the folder's time, and the sections that were filled in", () => {
  const text = `---\ntitle: '${A}'\nseverity: 'blocker'\nlabels:\n  - 'ci'\nissue: 'acme/shop#7'\n---\n\n## Expected Behavior\n\n<!-- Describe it. -->\n\n## Possible Solution\n\nBuild first.\n`;
  expect(frog(text, "/log/20260727135924-lint/friction.md").reports).toMatchObject([
    {
      ts: new Date(2026, 6, 27, 13, 59, 24).toISOString(),
      summary: A,
      detail: "## Possible Solution\n\nBuild first.",
      severity: "major",
      tags: ["ci"],
      issueUrl: "https://github.com/acme/shop/issues/7",
    },
  ]);
});

test("no reader throws, or gives an empty summary, on any mix of marks", () => {
  const piece = fc.constantFrom(
    ..."#|## |- |  - |1. |[x] |**|`|```|> |---|2026-13-45|2026-08-01|: | — |\n|\n\n|title|{|}|RESOLVED".split("|"),
    "|",
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: "max" }), (pieces) => {
      const reports = [markdown, papercuts, frog].flatMap((read) => read(pieces.join(""), "/a/b").reports);
      expect(reports.filter(({ summary }) => summary.trim() === "")).toEqual([]);
    }),
    { seed: 13, numRuns: 500 },
  );
});
