import fc from "fast-check";
import { expect, test } from "vitest";
import { reports } from "../../../bench/corpus.ts";
import { pairwiseQuality } from "../../../bench/theme-quality.ts";
import { merge, retitle, split } from "../../../src/themes/decide.ts";
import { openProduct } from "../../support/core.ts";
import { line, makeHome } from "../../support/home.ts";

/** The themes of these summaries or reports, as lists of their places. */
async function cluster(reports) {
  const home = makeHome();
  const entries = reports.map((report) => (typeof report === "string" ? { summary: report } : report));
  home.append(...entries.map(({ summary, ...fields }) => line(summary, fields)));
  const { core, view } = await openProduct(home);
  const places = new Map(entries.map(({ summary }, at) => [summary, at]));
  const themes = (await core.themes.all(view)).map(({ all }) => all.map(({ subject }) => places.get(subject.summary)));
  return themes.sort(([a], [b]) => a - b);
}

const DOCKER = [
  "The docker socket refuses connections inside the sandbox",
  "Could not build the image: the sandbox blocks the docker socket",
  "Sandboxed shell has no access to the Docker daemon's socket",
];
const PYTEST = ["pytest hangs when the database fixture stays open", "An unclosed database fixture made pytest hang"];
const LONERS = [
  "The changelog generator drops co-authors",
  "I misread the ticket and renamed the wrong column",
  "Screenshots come out blank on a scaled display",
];

test("joins rewordings and leaves the rest alone", async () => {
  expect(await cluster([...DOCKER, ...PYTEST, ...LONERS])).toEqual([[0, 1, 2], [3, 4], [5], [6], [7]]);
});

test("works on the smallest backlogs", async () => {
  expect(await cluster([])).toEqual([]);
  expect(await cluster(["one"])).toEqual([[0]]);
  expect(await cluster(PYTEST)).toEqual([[0, 1]]);
  expect(await cluster(DOCKER)).toEqual([[0, 1, 2]]);
  expect(await cluster([DOCKER[0], PYTEST[0]])).toEqual([[0], [1]]);
});

test("sharing only words of complaint joins nothing", async () => {
  const texts = ["Running terraform failed with an error", "Running ffmpeg failed with an error"];
  expect(await cluster(texts)).toEqual([[0], [1]]);
});

test.each([
  ["slow build", "slow tests"],
  ["flaky network", "flaky test"],
  ["docker hangs", "docker quota"],
])("%j and %j share too little to be joined", async (one, other) => {
  expect(await cluster([one, other])).toEqual([[0], [1]]);
  expect(await cluster([...LONERS, one, other])).toHaveLength(5);
});

test.each([
  ["numbers", "Timed out after 30s on port 8080", "Timed out after 1200s on port 5173"],
  ["paths", "Cannot open /srv/billing/export/totals.csv", "Cannot open ~/notes/garden/tulips.md"],
  ["Windows paths", "Cannot open C:\\Users\\kit\\budget.xlsx", "Cannot open readme.txt"],
  ["hashes", "Lost commit deadbe3f", "Lost commit a91c07e"],
  ["UUIDs", "Lease abcdefab-cafe-4bad-face-feedbeefdead expired", "Lease 0f8fad5b-d9cb-469f-a165-70867728950e expired"],
])("%s don't split a theme", async (_, one, other) => {
  expect(await cluster([one, other, ...LONERS])).toEqual([[0, 1], [2], [3], [4]]);
});

test("a message that fills the backlog is one theme", async () => {
  const texts = reports(2000).map(({ tool }, at) => `Permission denied: /var/${tool}/${at.toString(36)}.log`);
  expect((await cluster([...texts, ...LONERS])).map((members) => members.length)).toEqual([2000, 1, 1, 1]);
});

test("clusters Chinese", async () => {
  const texts = [
    "读取配置文件失败，服务无法启动",
    "数据库连接超时",
    "服务启动时找不到配置文件",
    "连接数据库的时候总是超时",
    "截图是空白的",
  ];
  expect(await cluster(texts)).toEqual([[0, 2], [1, 3], [4]]);
});

test.each([
  [
    "Japanese",
    "設定ファイルが見つからず起動できない",
    "データベース接続がタイムアウトする",
    "起動時に設定ファイルが見つからない",
  ],
  [
    "Russian",
    "Сервис не находит файл конфигурации",
    "Соединение с базой обрывается",
    "Файл конфигурации потерян, сервис стоит",
  ],
])("clusters %s", async (_, ...texts) => {
  expect(await cluster(texts)).toEqual([[0, 2], [1]]);
});

test("a problem with hundreds of wordings stays one theme among other reports", async () => {
  const others = reports(600);
  const wording = (at) => `${DOCKER[at % 2]}: ${others[at].detail.split(" ", 3).join(" ")} ${at}`;
  const themes = await cluster(others.flatMap((other, at) => (at % 3 ? [other] : [other, wording(at)])));
  expect(Math.max(...themes.map(({ length }) => length))).toBeGreaterThan(190);
});

test("a decision that agrees with the themes moves no signal, and a split only its own", async () => {
  const home = makeHome();
  home.append(...reports(150).map(({ summary, detail }) => line(summary, { detail })));
  const { core, view } = await openProduct(home);
  const groups = async () => (await core.themes.all(view)).map(({ all }) => all.map(({ subject }) => subject));
  const ids = (subjects) => subjects.map((group) => group.map(({ id }) => id).join()).sort();
  const before = await groups();
  const [titled, merged, [first, taken, ...rest]] = before.filter(({ length }) => length > 3);
  await retitle(core, titled[0], "A title", "ada");
  await merge(core, merged, { by: "ada" });
  expect(ids(await groups())).toEqual(ids(before));
  await split(core, taken, { by: "ada" });
  expect(ids(await groups())).toEqual(ids([...before.filter(([one]) => one !== first), [first, ...rest], [taken]]));
});

test("recovers the causes of a generated backlog, letting other work run meanwhile", async () => {
  const generated = reports(1000);
  let ran = false;
  setImmediate(() => {
    ran = true;
  });
  const clusters = await cluster(generated);
  const causes = generated.map(({ cause }) => cause);
  expect(pairwiseQuality(clusters, causes).f1).toBeGreaterThan(0.9);
  expect(ran).toBe(true);
});

test("captured entries group by their fields, and never with prose", async () => {
  const used = (program, suggest) => ({
    summary: `used \`${program}\` via run_command — ${suggest} does this`,
    source: "auto",
    tool: "run_command",
    suggest,
  });
  const raised = (tool, type) => ({ summary: `tool '${tool}' raised ${type}`, source: "auto", tool });
  const themes = await cluster([
    used("cat", "read_file"),
    "used cat via run_command, since read_file silently truncated this",
    used("head", "read_file"),
    used("grep", "search_files"),
    raised("read_file", "PermissionError"),
    raised("write_file", "PermissionError"),
    raised("read_file", "TimeoutError"),
  ]);
  expect(themes).toEqual([[0, 2], [1], [3], [4], [5], [6]]);
});

test("a process that followed every change has the themes of one that has just started", {
  timeout: 60_000,
}, async () => {
  const texts = reports(40);
  const place = fc.nat(texts.length - 1);
  const step = fc.oneof(
    { weight: 6, arbitrary: fc.record({ add: place, hour: fc.nat(200) }) },
    fc.record({ merge: fc.tuple(place, place) }),
    fc.record({ split: place }),
    fc.record({ title: place }),
    fc.record({ say: fc.constantFrom("undo", "resolve the", "mute cache") }),
  );
  const picture = async ({ core, view, say }) => [
    (await core.themes.all(view))
      .map(({ id, label, cost, all }) => [id, label, cost, all.map(({ subject }) => subject.id)])
      .sort(),
    (await say("")).text,
  ];
  const clock = () => Date.UTC(2026, 1, 1);
  const property = fc.asyncProperty(fc.array(step, { minLength: 50, maxLength: 60 }), async (steps) => {
    const home = makeHome();
    const server = await openProduct(home, { clock });
    const { core, view } = server;
    const subjects = (...places) =>
      places.flatMap((at) => view.named(texts[at].kind, texts[at].summary)?.subject ?? []);
    for (const [at, one] of steps.entries()) {
      if ("add" in one) {
        const { summary, kind, detail } = texts[one.add];
        const ts = new Date(Date.UTC(2026, 0, 1, one.hour)).toISOString();
        home.append(line(at % 5 ? summary : `lease ${100_000 + at} expired`, { kind, detail, ts }));
      }
      if (one.merge) await merge(core, subjects(...one.merge), { by: "tester (terminal:tester)" });
      for (const subject of "split" in one ? subjects(one.split) : []) await split(core, subject, { by: "ada" });
      for (const subject of "title" in one ? subjects(one.title) : []) await retitle(core, subject, `no. ${at}`, "ada");
      await server.say(one.say ?? "", undefined, { confirmed: true });
    }
    expect(await picture(server)).toEqual(await picture(await openProduct(home, { clock })));
  });
  await fc.assert(property, { seed: 1, numRuns: 6 });
});

test("a stock phrase in Chinese does not join reports about different things", async () => {
  const all = reports(1000);
  const clusters = await cluster(all);
  const causes = clusters.map((members) => new Set(members.map((member) => all[member].cause)).size);
  expect(Math.max(...causes)).toBeLessThanOrEqual(5);
});
