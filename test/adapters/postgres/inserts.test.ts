import { inspect } from "node:util";
import pg from "pg";
import { expect, it, onTestFinished } from "vitest";
import { line } from "../../support/home.ts";
import { describeWithPostgres } from "../../support/postgres.ts";
import { runSql } from "../../support/postgres-server.ts";
import { followed } from "./rig.ts";

const batch = (...summaries) => summaries.map((summary) => ({ text: line(summary) }));
const batches = (count) => Array.from({ length: count }, (_, n) => batch(`${n} é`, `${n} 語😀`));
const summariesOf = (all) => all.flat().map(({ text }) => JSON.parse(text).summary);
const appendAll = (store, all) => Promise.all(all.map((lines) => store.append(lines).catch(({ message }) => message)));
const REFUSED = expect.stringMatching(/^Can't use PostgreSQL at 127.0.0.1/);

const onInsert = (url, body) =>
  runSql(
    url,
    `CREATE FUNCTION hook() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN ${body}; RETURN NEW; END$$;
     CREATE TRIGGER hook BEFORE INSERT ON friction_entries FOR EACH ROW EXECUTE FUNCTION hook()`,
  );

/** Holds up every writer until `end`. */
async function stall(url) {
  const gate = new pg.Client(url).on("error", () => {});
  await gate.connect();
  onTestFinished(() => gate.end());
  await gate.query("BEGIN; SELECT FROM friction_head FOR UPDATE");
  return {
    waiting: async () => (await gate.query("SELECT FROM pg_locks WHERE NOT granted")).rowCount,
    cutOff: () => gate.query("SELECT pg_terminate_backend(pid) FROM pg_locks WHERE NOT granted"),
    end: () => gate.end(),
  };
}

describeWithPostgres("inserts that overlap", (postgres) => {
  async function replica() {
    const url = await postgres.newDatabase();
    const database = await followed(url);
    /** Both as this replica has them and as a new one reads them. */
    async function expectStored(expected) {
      await database.store.refresh();
      expect(database.summaries().sort()).toEqual([...expected].sort());
      expect(database.entries()).toEqual((await followed(url)).entries());
      expect(database.store.health().entries).toBe(expected.length);
    }
    return { url, ...database, expectStored };
  }

  it("are stored and reported in the order of their calls", async () => {
    const { store, summaries, expectStored } = await replica();
    const all = batches(41);
    expect(await appendAll(store, all)).toEqual(Array(41).fill(2));
    expect(summaries()).toEqual(summariesOf(all));
    await expectStored(summariesOf(all));
  });

  it("count each line once when they repeat one another, also across replicas", async () => {
    const { url, store, expectStored } = await replica();
    const other = await followed(url);
    const all = batches(20);
    const overlapping = all.map((lines, n) => [...lines, ...(all[n + 1] ?? [])]);
    const counts = await Promise.all([appendAll(store, overlapping), appendAll(other.store, overlapping)]);
    expect(counts.flat().reduce((sum, count) => sum + count)).toBe(40);
    await expectStored(summariesOf(all));
  });

  it("go on past those that the database refuses, of which nothing is stored", async () => {
    const { url, store, expectStored } = await replica();
    await onInsert(url, "IF position('bad' in NEW.line) > 0 THEN RAISE 'no room'; END IF");
    // More refusals than the pool has connections.
    const good = batches(12);
    const all = good.flatMap((lines) => [batch("beside it", "bad"), lines]);
    expect(await appendAll(store, all)).toEqual(good.flatMap(() => [expect.stringContaining("no room"), 2]));
    await expectStored(summariesOf(good));
  });

  it("fail only as far as they were on a connection that is cut", async () => {
    const { url, store, expectStored } = await replica();
    const [gate, all] = [await stall(url), batches(6)];
    const appending = appendAll(store, all);
    await expect.poll(gate.waiting).toBe(1);
    await gate.cutOff();
    await gate.end();
    expect(await appending).toEqual([REFUSED, 2, 2, 2, 2, 2]);
    expect(await appendAll(store, all)).toEqual([2, 0, 0, 0, 0, 0]);
    await expectStored(summariesOf(all));
  });

  it("all fail when the database crashes under them, and can be sent again", async () => {
    const { url, store, expectStored } = await replica();
    const [gate, all] = [await stall(url), batches(20)];
    const appending = appendAll(store, all);
    await expect.poll(gate.waiting).toBe(1);
    await postgres.stop();
    const outcomes = await appending;
    await postgres.start();
    expect(outcomes).toEqual(Array(20).fill(REFUSED));
    await expect.poll(async () => appendAll(store, all)).toEqual(Array(20).fill(0));
    await expectStored(summariesOf(all));
  });

  it("give up on a database that stalls, and leave no session waiting there", async () => {
    const { url, store, expectStored } = await replica();
    const [gate, all] = [await stall(url), batches(1)];
    expect(await appendAll(store, all)).toEqual([REFUSED]);
    await expect.poll(gate.waiting, { interval: 200, timeout: 30_000 }).toBe(0);
    await gate.end();
    await appendAll(store, all);
    await expectStored(summariesOf(all));
  });

  it("end when the store is closed", async () => {
    const { url, store } = await replica();
    const gate = await stall(url);
    const appending = appendAll(store, batches(5));
    await expect.poll(gate.waiting).toBe(1);
    await store.close();
    expect(await appending).toEqual(Array(5).fill(REFUSED));
  });

  it("fail with an error that holds no password, however it is printed", async () => {
    const { url, store } = await replica();
    const { password } = new URL(url);
    await onInsert(url, `RAISE 'not with ${password}' USING DETAIL = '${password}'`);
    const printed = inspect(await store.append(batch("a")).catch((error) => error), { depth: null, showHidden: true });
    expect(printed).toContain("not with [redacted]");
    expect(printed).not.toContain(password);
  });
});
