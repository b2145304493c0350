import { expect, test } from "vitest";
import { read } from "../../../src/sources/markdown/read.ts";

const reportsIn = (text) => read(`# Papercuts\n\n${text}\n`, "PAPERCUTS.md").reports;
const SEED = "The seed script needs Docker.";

test.each([
  ["2026-08-01 09:30 +02", "2026-08-01T09:30+02:00"],
  ["2026-08-01 09:30 PDT", "2026-08-01T09:30"],
])("the zone in %s is no part of the summary", (date, ts) => {
  expect(reportsIn(`- ${date} — ${SEED}`)).toMatchObject([{ ts, summary: SEED }]);
});

test.each(["Claude Sonnet 4.5", "Opus 4 (long context)", "Codex GPT-5"])("%s is a byline", (model) => {
  expect(reportsIn(`## 2026-08-01 09:30 — ${model}\n\n${SEED}`)).toMatchObject([{ summary: SEED }]);
});

test("a title that starts with a model's name stays a title", () => {
  const title = "Claude 4 ignores the lint task";
  expect(reportsIn(`## 2026-08-01 — ${title}\n\n${SEED}`)).toMatchObject([{ summary: title }]);
});

test("a tag may open a report, and its severity and state may close it", () => {
  const text = `- **2026-08-01** [db] ${SEED} (major, resolved: we added a check)
- **2026-08-02** [ci] The cache is cold. (minor, unresolved)`;
  expect(reportsIn(text)).toMatchObject([
    { summary: SEED, tags: ["db"], severity: "major", done: expect.anything() },
    { summary: "The cache is cold.", tags: ["ci"], severity: "minor", done: undefined },
  ]);
});

test("the field that says what happened is the summary, whatever the others are called", () => {
  const text = `## 2026-08-01 09:30\n\n**What happened:** ${SEED}\n\n**Best guess:** nobody wrote it down`;
  expect(reportsIn(text)).toMatchObject([{ summary: SEED }]);
});

test("a table's cell may say that its row is fixed", () => {
  const text = `| Last seen | Symptom | Remedy |\n| - | - | - |
| 2026-08-01 | The seed hangs | Fixed (build 7): it checks first |\n| 2026-08-02 | The cache is cold | Partly fixed |`;
  expect(reportsIn(text)).toMatchObject([
    { ts: "2026-08-01T00:00", done: expect.anything() },
    { ts: "2026-08-02T00:00", done: undefined },
  ]);
});

test.each(["Resuelto", "Erledigt", "已解决"])("entries under %s are done", (heading) => {
  expect(reportsIn(`## ${heading}\n\n- 2026-08-01 — ${SEED}`)).toMatchObject([{ done: expect.anything() }]);
});

test.each(["###", "-"])("a no-break space may follow %s", (mark) => {
  expect(reportsIn(`${mark}\u00a02026-08-01 — ${SEED}`)).toMatchObject([{ summary: SEED }]);
});
