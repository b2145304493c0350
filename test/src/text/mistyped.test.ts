import { expect, test } from "vitest";
import { reports } from "../../../bench/corpus.ts";
import { likelyMeant } from "../../../src/text/mistyped.ts";

const SUMMARIES = [
  "The docker daemon socket refuses connections inside the sandbox, so no image could be built for the smoke test",
  "pytest hangs forever when the database fixture is left open",
  "Search results are truncated at 100 lines with no notice",
  "Cannot read src/billing/invoices.ts",
  "读取配置文件失败，服务无法启动",
  "Не удалось подключиться к базе данных",
];
const find = (text, candidates = SUMMARIES, most = 3) => likelyMeant(text, candidates, (summary) => summary, most);

test.each([
  ["dokcer deamon socket", 0],
  ["docker sandbx", 0],
  ["pytset hangs", 1],
  ["serch results truncatd", 2],
  ["ＴＲＵＮＣＡＴＥＤ", 2],
  ["invoices.ts", 3],
  ["配置文件", 4],
  ["база данных", 5],
])("%s finds its summary", async (typed, index) => {
  expect(await find(typed)).toEqual([SUMMARIES[index]]);
});

test.each(["purple elephant parade", "the of and", "", "12345", "🙂", "天气很好"])(
  "%j finds nothing",
  async (typed) => {
    expect(await find(typed)).toEqual([]);
  },
);

test("finds one summary among thousands, letting other work run meanwhile", async () => {
  const candidates = [...reports(10_000).map(({ summary }) => summary), ...SUMMARIES];
  let ran = false;
  setImmediate(() => {
    ran = true;
  });
  expect((await find("databse fixture hangs forevr", candidates))[0]).toBe(SUMMARIES[1]);
  expect(ran).toBe(true);
});

test("every word may be mistyped, but one shared word of several is no match", async () => {
  const summary = "screenshots: playwright expects a newer chromium than the browsers folder of this image holds";
  expect(await find("playwrigt brwser", [summary, ...SUMMARIES])).toEqual([summary]);
  for (const typed of ["database backups", "docker licence expired", "the search warrant"])
    expect(await find(typed)).toEqual([]);
});
