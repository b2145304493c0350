import {
  chmodSync,
  closeSync,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { dirname } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { JsonlStore } from "../../../../src/ledger/jsonl/store.ts";
import { memoryLog } from "../../../support/core.ts";
import { jsonLines, line, makeHome, put, replace } from "../../../support/home.ts";
import { followStore } from "../../../support/store.ts";
import { storeContract } from "../store-contract.ts";

const withoutRoom = (path) => readFileSync(path, "latin1").replace(/} +(?=\r?\n)/g, "}");
const STAMP = { at: "2026-03-02T00:00:00.000001+00:00", by: "terminal:tester", reason: "" };

function storeAt(path, options = {}) {
  const store = new JsonlStore(path, { log: memoryLog(), stallMs: 8, ...options });
  onTestFinished(() => store.close());
  return store;
}

async function follow(path, options) {
  const { store, changes, entries } = await followStore(storeAt(path, options));
  const amend = (summary, amendment) =>
    store.amend([
      {
        keys: entries()
          .filter((entry) => entry.summary === summary)
          .map(({ key }) => key),
        amendment,
      },
    ]);
  return {
    store,
    changes,
    entries,
    summaries: async () => store.refresh().then(() => entries().map(({ summary }) => summary)),
    resolve: (summary) => amend(summary, { type: "resolve", stamp: STAMP }),
    reopen: (summary) => amend(summary, { type: "reopen" }),
  };
}

async function ledgerOf(...lines) {
  const home = makeHome();
  home.append(...lines);
  return { home, path: home.ledger, ...(await follow(home.ledger)) };
}

storeContract("A JSONL file", () => {
  const { ledger } = makeHome();
  return () => storeAt(ledger);
});

describe("reading", () => {
  it("reads past a BOM, a raw U+2028 and a torn line with our append after it", async () => {
    const { store, summaries } = await ledgerOf("\ufeff", line("first"), line("a\u2028b"), '{"ts":"2026-03-01T1');
    expect(store.health().skippedCount).toBe(0);
    await store.append([{ text: line("third").trimEnd() }]);
    expect(await summaries()).toEqual(["first", "a\u2028b", "third"]);
    expect(store.health().skipped).toEqual([{ line: 3, cause: "it was cut off before its end" }]);
  });

  it.each([
    ["a torn line", '{"ts":"2026-03-01T10:00:00Z","summary":"cut o', ["glued"]],
    ["a line with no newline", line("whole").trimEnd(), ["whole", "glued"]],
  ])("finds an entry that another writer glued onto %s, and can resolve it", async (_, tail, expected) => {
    const { home, summaries, resolve, reopen, path } = await ledgerOf(tail);
    home.append(line("glued"));
    const before = withoutRoom(path);
    expect(await summaries()).toEqual(expected);
    expect(await resolve("glued")).toHaveLength(1);
    await reopen("glued");
    expect(withoutRoom(path)).toEqual(before);
  });

  it("waits for a half-written line, even one cut inside a character", async () => {
    const bytes = Buffer.from(line("naïve → café"));
    const cut = bytes.indexOf("→") + 1;
    const { home, store, summaries } = await ledgerOf(line("first"), bytes.subarray(0, cut));
    expect([await summaries(), store.health().skippedCount]).toEqual([["first"], 0]);
    home.append(bytes.subarray(cut));
    expect([await summaries(), store.health().skippedCount]).toEqual([["first", "naïve → café"], 0]);
  });

  it.each([
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["CR alone", (text) => text.replaceAll("\n", "\r")],
    ["blank and indented lines", (text) => `\n  \n${text.replaceAll("\n", "  \n\n\t")}`],
    ["no last newline", (text) => text.trimEnd()],
    ["a BOM on every line", (text) => text.replaceAll('{"ts"', '\ufeff{"ts"')],
    ["NULs left by a crash", (text) => text.replace("\n", "\n\0\0\0\0\0")],
  ])("reads a file saved with %s", async (_, save) => {
    const { store, summaries } = await ledgerOf(save(line("a") + line("b")));
    expect([await summaries(), store.health().skippedCount]).toEqual([["a", "b"], 0]);
  });

  it.each([
    ["with a BOM", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
    ["without a BOM", (text) => Buffer.from(text, "utf16le")],
    ["big-endian", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
  ])("says that ledgers are UTF-8 when given UTF-16 %s", async (_, save) => {
    const { store, summaries } = await ledgerOf(save(line("a") + line("b")));
    expect(await summaries()).toEqual([]);
    expect(store.health().skipped[0]).toEqual({ line: 1, cause: expect.stringContaining("ledgers are UTF-8") });
  });

  it("counts each line that is not an entry, with its number and cause", async () => {
    const { store, summaries } = await ledgerOf(
      line("a"),
      "hello\n",
      "[1]\n",
      '{"kind":"model"}\n',
      `# ${line("off")}`,
      line("b"),
    );
    expect(await summaries()).toEqual(["a", "b"]);
    expect(store.health().skipped).toEqual([
      { line: 2, cause: "it is not valid JSON" },
      { line: 3, cause: expect.stringContaining("not a JSON object") },
      { line: 4, cause: expect.stringContaining('no "summary"') },
      { line: 5, cause: "it is not valid JSON" },
    ]);
  });

  it("skips a line over 1 MiB, keeps it, and reads one just under", async () => {
    const sized = (summary, bytes) => line(summary, { detail: "x".repeat(bytes) });
    const { store, summaries, resolve, path } = await ledgerOf(
      sized("under", 1_048_000),
      sized("over", 3_500_000),
      line("after"),
    );
    expect(await summaries()).toEqual(["under", "after"]);
    expect(store.health().skipped).toEqual([{ line: 2, cause: expect.stringContaining("1 MiB") }]);
    await resolve("after");
    expect(jsonLines(path).map(({ summary }) => summary)).toEqual(["under", "over", "after"]);
  });

  it("takes a missing ledger for empty, and what it appears with as live", async () => {
    const home = makeHome();
    const { store, changes, summaries } = await follow(home.ledger);
    expect(store.health()).toMatchObject({ exists: false, error: undefined });
    home.append(line("moved here"));
    await summaries();
    home.append(line("appended"));
    expect(await summaries()).toEqual(["moved here", "appended"]);
    expect(changes.map(({ arrival }) => arrival)).toEqual(["live", "live"]);
  });

  it("calls an unreadable ledger an error", async () => {
    const home = makeHome();
    mkdirSync(home.ledger, { recursive: true });
    expect((await follow(home.ledger)).store.health().error).toBe(`Can't read ${home.ledger}: it is not a file`);
  });
});

describe("following rewrites", () => {
  it("reports nothing when the same lines are written again, in place or by rename", async () => {
    const { path, changes, summaries } = await ledgerOf(line("a"), line("b"));
    const content = readFileSync(path);
    writeFileSync(path, content);
    await summaries();
    replace(path, content);
    await summaries();
    expect(changes).toHaveLength(1);
  });

  it("keeps an entry's key when its line is serialised anew", async () => {
    const { path, entries, summaries } = await ledgerOf(line("é"));
    const [{ key }] = entries();
    replace(
      path,
      `${JSON.stringify({ resolved_at: STAMP.at, ...jsonLines(path)[0] }, null, 1).replace(/\n|é/g, (c) => (c === "é" ? "\\u00e9" : ""))}\n`,
    );
    await summaries();
    expect(entries()).toMatchObject([{ key, stamp: { at: STAMP.at } }]);
  });

  it("does not believe a trim that it catches half-way", async () => {
    const home = makeHome();
    const lines = [line("a"), line("b"), line("c")];
    home.append(...lines);
    const { store, changes, entries } = await follow(home.ledger, { stallMs: 30_000 });
    writeFileSync(home.ledger, "");
    // An append looks at the file without waiting for it to hold still.
    await store.append([]);
    writeFileSync(home.ledger, lines[1] + lines[2]);
    await store.refresh();
    expect(entries().map(({ summary }) => summary)).toEqual(["b", "c"]);
    expect(changes.slice(1).map(({ put, gone }) => [put.length, gone.length])).toEqual([[0, 1]]);
  });

  it("never blinks while a trim stalls half-way, wherever it was cut", async () => {
    const lines = ["a", "b", "c", "d"].map((summary) => line(summary));
    const kept = lines.slice(1).join("");
    for (const cut of [0, 30, lines[1].length, lines[1].length + 30]) {
      const home = makeHome();
      home.append(...lines);
      const { store, changes, summaries } = await follow(home.ledger, { stallMs: 30_000 });
      writeFileSync(home.ledger, kept.slice(0, cut));
      await store.append([]);
      await store.append([]);
      expect(changes).toHaveLength(1);
      home.append(kept.slice(cut));
      expect(await summaries()).toEqual(["b", "c", "d"]);
      expect(changes.slice(1).map(({ put, gone }) => [put.length, gone.length])).toEqual([[0, 1]]);
    }
  });

  it("waits for a stalled trim when it has nothing to compare the file to", async () => {
    const home = makeHome();
    const text = line("a") + line("b");
    home.append(text);
    await vi.waitUntil(() => Date.now() - statSync(home.ledger).mtimeMs > 50);
    writeFileSync(home.ledger, text.slice(0, 20));
    const store = storeAt(home.ledger, { stallMs: 60_000 });
    const following = followStore(store);
    await vi.waitUntil(() => store.health().exists);
    home.append(text.slice(20));
    expect((await following).changes).toMatchObject([{ arrival: "history", put: { length: 2 } }]);
  });

  it("follows a folder that is deleted and restored", async () => {
    const old = line("old");
    const { path, summaries } = await ledgerOf(old);
    rmSync(dirname(path), { recursive: true });
    expect(await summaries()).toEqual([]);
    put(path, old + line("new"));
    expect(await summaries()).toEqual(["old", "new"]);
  });

  it("sees another process reopen one entry and resolve the next, though an append follows", async () => {
    const filler = Array.from({ length: 40 }, () => line("filler"));
    const { home, path, resolve, entries, summaries } = await ledgerOf(...filler, line("a"), line("b"), ...filler);
    await resolve("a");
    const other = await follow(path);
    await other.reopen("a");
    await other.resolve("b");
    home.append(line("c"));
    await summaries();
    expect(entries().filter(({ stamp }) => stamp)).toMatchObject([{ summary: "b" }]);
  });
});

describe("resolving", () => {
  it("leaves every other byte as it was, and a reopen leaves only spaces", async () => {
    const stray = Buffer.from(line("dash ? here")).map((byte) => (byte === 0x3f ? 0x97 : byte));
    const target = '{ "summary": "target",\t"n": 12345678901234567890, "f": 1.0, "s": "\\u00e9}" }';
    const { path, summaries, resolve, reopen } = await ledgerOf(
      "\ufeff",
      line("a"),
      [0x97, 0x0a],
      stray,
      `${target}\r\n`,
      "junk",
    );
    const before = readFileSync(path, "latin1");
    expect(await summaries()).toEqual(["a", "dash \ufffd here", "target"]);

    await resolve("target");
    await resolve("dash \ufffd here");
    const stamp = `,"resolved_at":"${STAMP.at}","resolved_by":"terminal:tester"`;
    expect(readFileSync(path, "latin1").split(stamp)).toHaveLength(3);
    expect(readFileSync(path, "latin1").replaceAll(stamp, "")).toBe(before);
    await reopen("target");
    await reopen("dash \ufffd here");
    expect(withoutRoom(path)).toBe(before);
  });

  it("uses again the room that a reopen left", async () => {
    const { path, resolve, reopen } = await ledgerOf(line("a"), line("b"));
    await resolve("a");
    const { size } = statSync(path);
    await reopen("a");
    await resolve("a");
    expect(statSync(path).size).toBe(size + 2);
  });

  it("takes two lines with one entry_id for one entry, and stamps both", async () => {
    const twice = line("a", { entry_id: "7" });
    const { path, store, summaries, resolve } = await ledgerOf(twice, line("b"), twice);
    expect([await summaries(), store.health().entries]).toEqual([["a", "b"], 2]);
    expect(await resolve("a")).toHaveLength(1);
    expect(jsonLines(path).map(({ resolved_at }) => resolved_at)).toEqual([STAMP.at, undefined, STAMP.at]);
  });

  it("keeps the file's mode and a link to it", async () => {
    const home = makeHome();
    const [real, link] = [home.path("elsewhere/real.jsonl"), home.path("link.jsonl")];
    put(real, line("a"));
    chmodSync(real, 0o664);
    symlinkSync(real, link);
    await (await follow(link)).resolve("a");
    expect([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o664]);
    expect(jsonLines(real)[0].resolved_at).toBe(STAMP.at);
  });

  it("creates a ledger that only its owner can read", async () => {
    const { ledger } = makeHome();
    await (await follow(ledger)).store.append([{ text: line("a").trimEnd() }]);
    expect(statSync(ledger).mode & 0o777).toBe(0o600);
  });

  it("stamps entries that lie across the chunks of a large file", async () => {
    const lines = Array.from({ length: 9000 }, (_, n) =>
      line(n % 2 ? "odd" : "even", { detail: "d".repeat(500 + (n % 97)) }),
    );
    const { path, resolve, reopen } = await ledgerOf(lines.join(""));
    expect(await resolve("odd")).toHaveLength(4500);
    expect(await resolve("even")).toHaveLength(4500);
    await reopen("odd");
    await reopen("even");
    expect(withoutRoom(path) === lines.join("")).toBe(true);
  });

  it("keeps the file that a writer holds open, and leaves nothing beside it", async () => {
    const { path, resolve } = await ledgerOf(line("a"));
    const writer = openSync(path, "a");
    await resolve("a");
    writeSync(writer, line("late"));
    closeSync(writer);
    expect(jsonLines(path).map(({ summary }) => summary)).toEqual(["a", "late"]);
    expect(readdirSync(dirname(path))).toEqual(["friction.jsonl"]);
  });

  it("keeps a line whose second half comes after a resolve", async () => {
    const halves = line("slow").split(/(?=summary)/);
    const { home, path, resolve } = await ledgerOf(line("a"), halves[0]);
    await resolve("a");
    home.append(halves[1]);
    expect(jsonLines(path)).toMatchObject([{ resolved_at: STAMP.at }, { summary: "slow" }]);
  });

  it("does not stamp an open entry when a trim drops its resolved twin", async () => {
    const twin = line("twin");
    const { home, path, resolve, summaries, store } = await ledgerOf(twin);
    await resolve("twin");
    home.append(twin);
    await summaries();
    writeFileSync(path, twin);
    await summaries();
    await store.close();
    expect(readFileSync(path, "utf8")).toBe(twin);
  });

  it("puts back a stamp that a trim undid, but not one that was reopened", async () => {
    const lines = [line("old"), line("a"), line("b")];
    const { path, resolve, summaries, store } = await ledgerOf(...lines);
    await resolve("a");
    writeFileSync(path, lines[1] + lines[2]);
    await summaries();
    await expect.poll(() => jsonLines(path).map(({ resolved_at }) => resolved_at)).toEqual([STAMP.at, undefined]);

    // A repair that is still under way would be made again in the new file.
    await store.close();
    replace(path, lines[1] + lines[2]);
    await summaries();
    await resolve("b");
    expect(jsonLines(path).map(({ resolved_at }) => resolved_at)).toEqual([undefined, STAMP.at]);
  });
});

describe("archiving", () => {
  it("moves lines whole, once, and still knows their identity", async () => {
    const [a, b] = [line("a", { resolved_at: STAMP.at }), line("b")];
    const { path, store, entries, summaries } = await ledgerOf(a, "junk\n", b);
    const archive = path.replace(".jsonl", ".archive.jsonl");
    expect(existsSync(archive)).toBe(false);
    // As an attempt that crashed after its first step would leave it.
    put(archive, a);
    await store.archive([entries()[0].key]);
    expect([await summaries(), readFileSync(archive, "utf8")]).toEqual([["b"], a]);
    expect(readFileSync(path, "utf8").trimStart()).toBe(`junk\n${b}`);
    expect(await store.append([{ text: a.trimEnd() }])).toBe(0);
  });

  it("reads past the spaces that megabytes of archived lines leave", async () => {
    const old = Array.from({ length: 900 }, () => line("old", { detail: "d".repeat(6000), resolved_at: STAMP.at }));
    const { path, store, entries } = await ledgerOf(line("first"), ...old, line("last"));
    await store.archive(entries().flatMap(({ key, stamp }) => (stamp ? [key] : [])));
    const next = await follow(path);
    expect([await next.summaries(), next.store.health().skippedCount]).toEqual([["first", "last"], 0]);
    expect(jsonLines(path)).toHaveLength(2);
  });
});

it("reads a known line without waiting for a burst to be taken in", async () => {
  const home = makeHome();
  home.append(line("early"));
  const { store, keys, held } = await followStore(storeAt(home.ledger));
  const [key] = keys();
  home.append(Array.from({ length: 20_000 }, (_, at) => line(`late ${at}`)).join(""));
  const refreshing = store.refresh();
  expect(await store.read([key])).toMatchObject([{ entry: { summary: "early" } }]);
  expect(held.size).toBeLessThan(20_001);
  await refreshing;
});
