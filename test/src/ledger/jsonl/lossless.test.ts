import { chmodSync, chownSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { build } from "rolldown";
import { beforeAll, describe, expect, inject, it, vi } from "vitest";
import { openProduct } from "../../../support/core.ts";
import { jsonLines, line, makeHome, put } from "../../../support/home.ts";
import { asOrdinaryUser, isRoot } from "../../../support/ordinary-user.ts";
import { builtCommand, launch } from "../../../support/process.ts";

const program = (name) => join(import.meta.dirname, "programs", name);
const resolverPath = () => join(inject("built"), "resolver.mjs");
const node = (...args) => launch(process.execPath, args.map(String), {});
const appenders = (home) =>
  ["a", "b", "held-c", "held-d"].map((name) => node(program("appender.mjs"), home.ledger, name, 2500));
const isRunning = ({ child }) => child.exitCode === null;

beforeAll(() => build({ input: program("resolver.ts"), platform: "node", output: { file: resolverPath() } }));

/** Every entry, as the next process to run finds them. */
async function entriesAfterwards(home) {
  const { view, core } = await openProduct(home);
  await core.catchUp();
  return (await view.read(view.signals().flatMap((signal) => view.occurrences(signal)))).map(({ entry }) => entry);
}

async function expectEachLineOnce(home) {
  const details = (await entriesAfterwards(home)).map(({ detail }) => detail).filter(Boolean);
  expect(home.entries()).toHaveLength(10_001);
  expect(readdirSync(dirname(home.ledger)).filter((name) => name.includes("redo"))).toEqual([]);
  expect({ lines: details.length, distinct: new Set(details).size }).toEqual({ lines: 10_000, distinct: 10_000 });
}

describe("beside four writers that take no lock", () => {
  it.each([1, 2])("loses and doubles nothing with %i resolving at once", async (count) => {
    const home = makeHome();
    home.append(line("first"));
    const resolvers = Array.from({ length: count }, () => node(resolverPath(), home.ledger, "loop"));
    await vi.waitUntil(() => resolvers.every(({ stdout }) => stdout !== ""), { timeout: 30_000 });
    await Promise.all(appenders(home).map(({ exited }) => exited));
    expect(resolvers.map((resolver) => [isRunning(resolver), resolver.stderr])).toEqual(
      resolvers.map(() => [true, ""]),
    );
    await Promise.all(resolvers.map((resolver) => resolver.stop("SIGKILL")));
    expect(resolvers.flatMap(({ stdout }) => stdout.trim().split("\n")).length).toBeGreaterThan(count);
    await expectEachLineOnce(home);
  });

  it("loses and doubles nothing when resolves are killed at random points", async () => {
    const home = makeHome();
    home.append(line("first"));
    const delays = fc.sample(fc.integer({ min: 0, max: 60 }), { seed: 1, numRuns: 1000 });
    const writers = appenders(home);
    const killAgainAndAgain = async () => {
      while (writers.some(isRunning)) {
        const resolver = node(resolverPath(), home.ledger, "loop");
        resolver.child.stdout.once("data", () => setTimeout(() => resolver.stop("SIGKILL"), delays.pop()));
        expect(await resolver.exited).toBe(null);
      }
    };
    await Promise.all([killAgainAndAgain(), killAgainAndAgain()]);
    await expectEachLineOnce(home);
  });
});

it("loses and doubles nothing when killed before each step of a resolve in turn", async () => {
  let step = 0;
  for (let code = null; code === null; ) {
    const home = makeHome();
    home.append(line("a"), line("b"));
    const resolver = node(resolverPath(), home.ledger, "crash", ++step);
    code = await resolver.exited;
    const late = resolver.stdout.includes("wrote late") ? ["late", "late"] : [];
    if (late.length > 0) home.append('te"}\n');
    const entries = await entriesAfterwards(home);
    expect(home.entries()).toHaveLength(entries.length);
    expect(
      entries.map(({ summary }) => summary),
      `step ${step}`,
    ).toEqual(["a", "b", ...late]);
    expect(Boolean(entries[0].stamp)).toBe(Boolean(entries[1].stamp));
    expect(readdirSync(dirname(home.ledger)).filter((name) => name.includes("redo"))).toEqual([]);
  }
  expect(step).toBeGreaterThan(8);
});

it("keeps each reported resolve beside a writer that trims in place", async () => {
  const home = makeHome();
  home.append(line("first"));
  const { say, core, view } = await openProduct(home, { watch: true });
  const trimmer = node(program("appender.mjs"), home.ledger, "agent", 1500, 300);
  const reported = new Set();
  let checked = 0;
  const undone = () => {
    const lines = readFileSync(home.ledger, "utf8").split("\n");
    const ours = lines.filter((text) => reported.has(/"detail":"(.*?)"/.exec(text)?.[1]));
    checked += ours.length;
    return ours.filter((text) => !text.includes("resolved_at"));
  };
  core.backlog.onChange(({ entries }) => {
    for (const { type, entry } of entries) if (type === "resolved") reported.add(entry.detail);
  });
  while (isRunning(trimmer)) {
    await say("noise");
    await expect.poll(undone).toEqual([]);
  }
  await core.catchUp();
  await expect.poll(undone).toEqual([]);
  expect(checked).toBeGreaterThan(300);
  await expect
    .poll(() => view.signals().flatMap((signal) => view.occurrences(signal)).length)
    .toBe(home.entries().length);
  expect(new Set(home.entries().map(({ detail }) => detail)).size).toBe(home.entries().length);
});

describe("when it can't write", () => {
  function expectUntouched(home, before) {
    expect(readFileSync(home.ledger, "utf8").trimEnd()).toBe(before.trimEnd());
    expect(readdirSync(dirname(home.ledger))).toEqual(["friction.jsonl"]);
  }

  it("gives an error for a read-only ledger, claims nothing and changes nothing", async () => {
    const home = makeHome();
    const before = line("timeout");
    home.append(before);
    chmodSync(home.ledger, 0o444);
    const { code, output } = await asOrdinaryUser(home, "resolve", "timeout");
    expect([code, output]).toEqual([1, `Nothing changed.\n! Can't write ${home.ledger}: permission denied (EACCES)\n`]);
    expectUntouched(home, before);
  });

  it("gives an error, not an empty backlog, for a ledger that it may not read", async () => {
    const home = makeHome();
    home.append(line("timeout"));
    chmodSync(home.ledger, 0o000);
    expect(await asOrdinaryUser(home)).toEqual({
      code: 1,
      output: `! Can't read ${home.ledger}: permission denied (EACCES)\n`,
    });
  });

  it.runIf(isRoot).each(["may", "may not"])(
    "resolves in another user's ledger, whose folder it %s write",
    async (may) => {
      const home = makeHome();
      const ledger = home.path("theirs/agent.jsonl");
      put(ledger, line("timeout"));
      chownSync(ledger, 1234, 65534);
      chmodSync(ledger, 0o660);
      chmodSync(dirname(ledger), may === "may" ? 0o777 : 0o755);
      home.append("");
      home.configure({ ledgers: [ledger] });
      expect((await asOrdinaryUser(home, "resolve", "timeout")).code).toBe(0);
      expect(jsonLines(ledger)[0].resolved_at).toBeTruthy();
      expect(statSync(ledger)).toMatchObject({ uid: 1234, gid: 65534 });
      expect(readdirSync(dirname(ledger))).toEqual(["agent.jsonl"]);
    },
  );

  // A limit on file size fails a write part-way, as a full disk does, and needs no mount.
  it.each([
    ["resolve", "timeout"],
    ["record", "x".repeat(900)],
  ])("gives an error and changes nothing when %s runs out of room", async (...args) => {
    const home = makeHome();
    const before = line("timeout").padStart(8190, "\n");
    home.append(before);
    const running = launch(
      "bash",
      ["-c", 'ulimit -f 8; exec "$@"', "bash", process.execPath, builtCommand(), ...args],
      { env: home.env, cwd: home.dir },
    );
    expect(await running.exited).toBe(1);
    expect(running.stderr).toContain(`Can't write ${home.ledger}: the file would pass its size limit`);
    expectUntouched(home, before);
  });
});
