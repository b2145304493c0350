import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { reports } from "../../../bench/corpus.ts";
import { View } from "../../../src/backlog/view.ts";
import { Core } from "../../../src/core.ts";
import { fileCache } from "../../../src/state/cache.ts";
import { split } from "../../../src/themes/decide.ts";
import { memoryLog } from "../../support/core.ts";
import { line, makeHome, put, START } from "../../support/home.ts";

const REPORTS = reports(90, 5);
const lineOf = (at, fields = {}) => {
  const { summary, detail, tool } = REPORTS[at];
  const source = at % 7 === 3 ? { source: "auto", tool } : {};
  return line(summary, { detail, entry_id: `e${at}`, ts: new Date(START + at * 1000), ...source, ...fields });
};
const firstLines = () => REPORTS.slice(0, 50).map((_, at) => lineOf(at));

async function withCore(home, cache, work) {
  const core = await Core.open({ paths: home.paths, log: memoryLog(), cache });
  try {
    return await work(core, new View(core.backlog));
  } finally {
    await core.close();
  }
}

/** The themes, and the scores of a search. */
const answers = (home, cache) =>
  withCore(home, cache, async (core, view) => {
    const themes = await core.themes.all(view);
    const similar = await core.themes.similar(view, REPORTS[4].summary, 30);
    return {
      themes: themes.map(({ id, all }) => [id, all.map(({ subject }) => subject.id)]),
      similar: similar.map(({ signal, score }) => [signal.subject.id, score]),
    };
  });

const step = fc.record({
  type: fc.constantFrom("nothing", "add", "add earlier", "remove", "trim", "cut short", "edit", "capture", "split"),
  at: fc.nat(29),
});

test("whatever happened to the ledger, a saved index gives the answers of a fresh one", async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 5 }), async (steps) => {
    const home = makeHome();
    const cache = fileCache(home.path("cache"), "build", 4);
    const lines = firstLines();
    let next = lines.length;
    for (const { type, at } of [{ type: "nothing", at: 0 }, ...steps]) {
      const change = (fields) => `${JSON.stringify({ ...JSON.parse(lines[at]), ...fields })}\n`;
      if (type === "add") lines.push(lineOf(next++), lineOf(next++));
      if (type === "add earlier") lines.push(lineOf(next++, { ts: new Date(START + at * 1000 + 1) }));
      if (type === "remove") lines.splice(at, 1);
      if (type === "trim") lines.shift();
      if (type === "cut short") lines.length -= 3;
      if (type === "edit") lines[at] = change({ detail: REPORTS[at + 1].summary });
      if (type === "capture") lines[at] = change({ source: "auto" });
      put(home.ledger, lines.join(""));
      if (type === "split") {
        await withCore(home, undefined, (core, view) => split(core, view.signals()[at].subject, { by: "tester" }));
      }
      expect(await answers(home, cache)).toEqual(await answers(home, undefined));
    }
  });
  await fc.assert(property, { seed: 19, numRuns: 12 });
});

test("an index that was loaded takes in later changes as a fresh one does", async () => {
  const home = makeHome();
  const cache = fileCache(home.path("cache"), "build", 4);
  home.append(...firstLines());
  await answers(home, cache);
  const later = await withCore(home, cache, async (core, view) => {
    await core.themes.ready();
    home.append(lineOf(60, { ts: new Date(START + 20_500) }), lineOf(61));
    await core.catchUp();
    return (await core.themes.similar(view, REPORTS[4].summary, 30)).map(({ signal, score }) => [
      signal.subject.id,
      score,
    ]);
  });
  expect(later).toEqual((await answers(home, undefined)).similar);
});

test("it holds no text, is private, and is written again only when it is outdated or damaged", async () => {
  const home = makeHome();
  const cache = fileCache(home.path("cache"), "build", 4);
  home.append(...firstLines(), line("the deploy refused us", { detail: "password=correcthorse" }));
  const fresh = await answers(home, cache);
  const file = home.path("cache", readdirSync(home.path("cache"))[0]);
  const [bytes, { ino, mode }] = [readFileSync(file), statSync(file)];
  expect(bytes.toString("latin1").replaceAll("\0", "")).not.toMatch(/correcthorse|deploy/);
  expect(mode & 0o777).toBe(0o600);

  expect(await answers(home, cache)).toEqual(fresh);
  expect(statSync(file).ino).toBe(ino);
  for (const damaged of [Buffer.from(bytes).fill(0, 4096, 8192), bytes.subarray(0, 5000), ""]) {
    writeFileSync(file, damaged);
    expect(await answers(home, cache)).toEqual(fresh);
    expect(readFileSync(file).equals(bytes)).toBe(true);
  }
});

test("a cache ignores another build's files, keeps only so many, and does without a folder that it can't make", () => {
  const home = makeHome();
  const cache = fileCache(home.path("cache"), "build", 2);
  cache.write("one", Buffer.from("1"));
  expect(`${cache.read("one")}`).toBe("1");
  expect(fileCache(home.path("cache"), "another", 2).read("one")).toBeUndefined();
  for (const key of ["two", "three", "four"]) cache.write(key, Buffer.from(key));
  expect(readdirSync(home.path("cache"))).toHaveLength(2);

  put(home.path("file"), "");
  const blocked = fileCache(home.path("file/cache"), "build", 2);
  blocked.write("one", Buffer.from("1"));
  expect(blocked.read("one")).toBeUndefined();
});
