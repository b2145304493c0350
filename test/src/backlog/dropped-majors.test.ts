import { appendFileSync, promises, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { Core } from "../../../src/core.ts";
import { keepCurrent } from "../../../src/keep-current.ts";
import { DAY } from "../../../src/text/time.ts";
import { memoryLog, openProduct } from "../../support/core.ts";
import { jsonLines, line, makeHome, put } from "../../support/home.ts";

const GONE = "no longer in its ledger";
const major = (summary, fields = {}) => line(summary, { severity: "major", ...fields });
const listed = async ({ say }, words = "") =>
  (await say(words)).rows.map(({ title, count, notes }) => [title, count, notes.includes(GONE)]);

/** A protoAgent's ledger, which a server has read and then left. */
async function readByServer(...lines) {
  const home = makeHome();
  const ledger = home.path(".protoagent/builder/friction/friction.jsonl");
  put(ledger, lines.join(""));
  const core = await Core.open({ paths: home.paths, log: memoryLog() });
  await keepCurrent(core)();
  await core.close();
  return { home, ledger };
}

test("a major that a trim drops stays, can be resolved and reopened elsewhere, and its secret is not copied", async () => {
  const home = makeHome();
  const minors = [line("old minor"), line("new minor")];
  const server = await openProduct(home, { watch: true });
  home.append(major("disk full", { detail: "password=hunter2hunter2" }), ...minors);
  await expect.poll(() => server.core.majorCopies.table.keysOf(home.ledger).size).toBe(1);
  writeFileSync(home.ledger, minors[1]);
  const left = [
    ["disk full", 1, true],
    ["new minor", 1, false],
  ];
  expect(await listed(server)).toEqual(left);
  await server.core.majorCopies.settled();
  expect(readFileSync(join(home.paths.state, "major-copies.jsonl"), "utf8")).not.toContain("hunter2");

  const other = await openProduct(home);
  expect((await other.say(`show ${(await other.say("")).rows[0].id}`)).text).toContain("password=[redacted]");
  expect((await other.say("disk full")).outcome).toBe("done");
  await expect.poll(() => server.view.overview().major).toBe(0);
  expect((await server.say("undo")).outcome).toBe("done");
  expect(await listed(other)).toEqual(left);
  expect(readFileSync(home.ledger, "utf8")).toBe(minors[1]);
});

test.each([
  ["renamed", (ledger) => renameSync(ledger, `${ledger}.1`)],
  ["emptied", (ledger) => writeFileSync(ledger, "")],
  ["deleted with its folder", (ledger) => rmSync(dirname(ledger), { recursive: true })],
])("a major outlives a ledger that is %s, with a server running and without", async (_, rotate) => {
  const { home, ledger } = await readByServer(major("disk full"), line("noise"));
  const server = await openProduct(home, { watch: true });
  rotate(ledger);
  expect(await listed(server)).toEqual([["disk full", 1, true]]);
  await server.core.findLedgers();
  expect(await listed(server)).toEqual([["disk full", 1, true]]);
  expect((await (await openProduct(home)).say("")).rows[0].notes).toEqual(["builder", expect.any(String), GONE]);
});

test("a line that comes back counts once, and takes the stamp that its copy got meanwhile", async () => {
  const lines = [major("disk full"), major("token expired"), line("noise")];
  const { home, ledger } = await readByServer(...lines);
  put(ledger, lines[2]);
  const product = await openProduct(home);
  await product.say("token expired");
  put(ledger, lines.join(""));
  expect(await listed(product)).toEqual([
    ["disk full", 1, false],
    ["noise", 1, false],
  ]);
  await expect.poll(() => jsonLines(ledger).map((entry) => "resolved_at" in entry)).toEqual([false, true, false]);
});

test("a line that turns up in another ledger counts once", async () => {
  const lines = [major("disk full"), line("noise")];
  const { home, ledger } = await readByServer(...lines);
  put(ledger, lines[1]);
  const product = await openProduct(home);
  expect((await listed(product))[0]).toEqual(["disk full", 1, true]);
  put(home.path(".protoagent/moved/friction/friction.jsonl"), lines[0]);
  await product.core.findLedgers();
  expect((await listed(product))[0]).toEqual(["disk full", 1, false]);
  expect((await listed(await openProduct(home)))[0]).toEqual(["disk full", 1, false]);
});

test("a major that was resolved in its ledger leaves with it, and a resolved copy goes after 30 days", async () => {
  const lines = [major("disk full"), major("token expired"), line("noise")];
  const { home, ledger } = await readByServer(...lines);
  const product = await openProduct(home);
  await product.say("disk full");
  await product.core.close();
  put(ledger, lines[2]);
  appendFileSync(ledger, line("noise"));
  const next = await openProduct(home);
  await next.say("token expired");
  expect(await listed(next, "list is:resolved")).toEqual([["token expired", 1, false]]);
  const later = await openProduct(home, { clock: () => Date.now() + 31 * DAY });
  expect(await listed(later, "list is:resolved")).toEqual([]);
});

test("the first major of a ledger that a running server finds is kept", async () => {
  const home = makeHome();
  const server = await openProduct(home, { watch: true });
  const ledger = home.path(".protoagent/builder/friction/friction.jsonl");
  const noise = line("noise");
  put(ledger, major("disk full") + noise);
  await expect.poll(() => server.core.majorCopies.table.keysOf(ledger).size).toBe(1);
  put(ledger, noise);
  expect((await listed(server))[0]).toEqual(["disk full", 1, true]);
});

test("an entry that new settings make major is kept", async () => {
  const home = makeHome();
  const noise = line("noise");
  home.append(line("flaky mirror", { resolution_owner: "upstream" }), noise);
  const server = await openProduct(home, { watch: true });
  put(home.paths.config, "friction: { major_owners: [upstream] }");
  await expect.poll(() => server.core.majorCopies.table.keysOf(home.ledger).size).toBe(1);
  put(home.ledger, noise);
  expect((await listed(server))[0]).toEqual(["flaky mirror", 1, true]);
});

test("a major is listed and can be resolved while its rotated ledger holds nothing but a stray line", async () => {
  const { home, ledger } = await readByServer(major("disk full"));
  put(ledger, "starting up\n");
  const product = await openProduct(home);
  expect(await listed(product)).toEqual([["disk full", 1, true]]);
  await product.say("disk full");
  expect(product.view.overview().major).toBe(0);
});

test("an undated line is not taken for the resolved copy that it equals", async () => {
  const [undated, noise] = [major("backup failed", { ts: undefined }), line("noise")];
  const { home, ledger } = await readByServer(undated, noise);
  put(ledger, noise);
  const product = await openProduct(home);
  await product.say("backup failed");
  appendFileSync(ledger, undated);
  expect((await listed(product))[0]).toEqual(["backup failed", 1, false]);
  await product.core.close();
  expect(readFileSync(ledger, "utf8")).toBe(noise + undated);
});

test("a major is kept even if its ledger is emptied as soon as it has been read", async () => {
  const home = makeHome();
  const noise = line("noise");
  home.append(noise);
  const server = await openProduct(home, { watch: true });
  const stop = server.core.backlog.onChange(() => stop() && put(home.ledger, noise));
  home.append(major("disk full"));
  await expect.poll(() => readFileSync(home.ledger, "utf8")).toBe(noise);
  expect((await listed(server))[0]).toEqual(["disk full", 1, true]);
});

test("a ledger that is renamed under its glob never counts twice", async () => {
  const { home, ledger } = await readByServer(major("disk full"), line("noise"));
  const product = await openProduct(home);
  const counts = [];
  product.core.backlog.onChange(() => counts.push(product.view.overview().occurrences));
  renameSync(dirname(dirname(ledger)), home.path(".protoagent/moved"));
  await product.core.findLedgers();
  expect(product.view.overview()).toMatchObject({ occurrences: 2, major: 1 });
  expect(counts).not.toContain(4);
});

test.each(["builder", "bücher"])(
  "a major of %s is kept when another process has compacted the copies",
  async (name) => {
    const home = makeHome();
    const ledger = home.path(`.protoagent/${name}/friction/friction.jsonl`);
    const [noise, table] = [line("noise"), join(home.paths.state, "major-copies.jsonl")];
    put(ledger, ["one", "two", "disk full"].map((summary) => major(summary)).join("") + noise);
    const server = await openProduct(home, { watch: true });
    await expect.poll(() => server.core.majorCopies.table.keysOf(ledger).size).toBe(3);
    await server.core.majorCopies.settled();
    const stored = readFileSync(table, "utf8").split(/(?<=\n)/);
    const kept = stored.filter((text) => text.includes("disk full"));
    writeFileSync(`${table}.new`, `${stored[0].slice(0, 200)}\n${kept.join("")}`);
    renameSync(`${table}.new`, table);
    put(ledger, noise);
    expect(await listed(server)).toEqual([
      ["disk full", 1, true],
      ["noise", 1, false],
    ]);
  },
);

/** Runs `work` while no copy can be stored. */
async function withFullDisk(work) {
  const { open } = promises;
  const full = Object.assign(new Error("no space left on device"), { code: "ENOSPC" });
  const spy = vi.spyOn(promises, "open");
  spy.mockImplementation((path, ...rest) =>
    path.includes("major-copies") ? Promise.reject(full) : open(path, ...rest),
  );
  await work().finally(() => spy.mockRestore());
}

test("a copy that could not be stored is stored with the next", async () => {
  const home = makeHome();
  const { core } = await openProduct(home, { watch: true });
  async function report(summary) {
    home.append(major(summary));
    await core.catchUp();
    await core.majorCopies.settled();
  }
  await withFullDisk(() => report("first"));
  await report("second");
  writeFileSync(home.ledger, line("minor"));
  expect((await listed(await openProduct(home))).map(([title]) => title)).toEqual(["second", "first", "minor"]);
});

test("a dropped major whose resolve could not be stored can be resolved again", async () => {
  const { home, ledger } = await readByServer(major("disk full"));
  rmSync(ledger);
  const product = await openProduct(home);
  await withFullDisk(() => product.say("resolve disk full"));
  expect(await listed(product)).toEqual([["disk full", 1, true]]);
  await product.say("resolve disk full");
  expect(await listed(await openProduct(home))).toEqual([]);
});
