import pg from "pg";
import { expect, it, onTestFinished } from "vitest";
import { isFirstToHear } from "../../../src/hub/first-to-hear.ts";
import { storeContract } from "../../src/ledger/store-contract.ts";
import { line } from "../../support/home.ts";
import { describeWithPostgres } from "../../support/postgres.ts";
import { PASSWORD, runSql } from "../../support/postgres-server.ts";
import { followed, open } from "./rig.ts";

const lines = (...summaries) => summaries.map((summary) => ({ text: line(summary).trimEnd() }));
const STAMP = { at: "2026-03-02T00:00:00Z", by: "tester", reason: "" };
const resolve = (keys) => [{ keys, amendment: { type: "resolve", stamp: STAMP } }];
const COUNTER = { name: "counter", version: 1, empty: 0, hasShape: Number.isInteger };

describeWithPostgres("PostgreSQL", (postgres) => {
  storeContract("PostgreSQL", async () => {
    const url = await postgres.newDatabase();
    return async () => (await open(url)).store;
  });

  it("passes over no write that began first and is slow to commit", async () => {
    const url = await postgres.newDatabase();
    const [reader, slow, quick] = [await followed(url), await open(url), await open(url)];
    // Holds the first insert between taking its number and committing.
    await runSql(
      url,
      `CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NEW; END';
       CREATE TRIGGER stall AFTER INSERT ON friction_entries FOR EACH ROW WHEN (position('slow' in NEW.line) > 0) EXECUTE FUNCTION stall()`,
    );
    const gate = new pg.Client(url);
    await gate.connect();
    await gate.query("SELECT pg_advisory_lock(7)");
    const waiting = async () => (await gate.query("SELECT FROM pg_locks WHERE NOT granted")).rowCount;
    const first = slow.store.append(lines("slow"));
    await expect.poll(waiting).toBe(1);
    const second = quick.store.append(lines("quick"));
    await expect.poll(waiting).toBe(2);
    await reader.store.refresh();
    await gate.end();
    await Promise.all([first, second]);
    await expect.poll(reader.summaries).toEqual(["slow", "quick"]);
  });

  it("gives every replica the same entries while all append and resolve", async () => {
    const url = await postgres.newDatabase();
    const replicas = await Promise.all([1, 2, 3, 4].map(() => followed(url)));
    const shared = lines("from all");
    await Promise.all(
      replicas.map(async ({ store, held }, replica) => {
        for (let round = 0; round < 15; round++) {
          await store.append([...lines(`${replica} ${round} a`, `${replica} ${round} b`), ...shared]);
          await store.append(lines(`${replica} ${round} c`));
          await store.amend(resolve([...held.keys()].slice(-2)));
        }
      }),
    );
    const late = await followed(url);
    expect(late.held.size).toBe(181);
    for (const { store, entries } of replicas) {
      await store.refresh();
      expect(entries()).toEqual(late.entries());
      expect(store.health().entries).toBe(181);
    }
  });

  it("pages through more and larger lines than one answer holds", async () => {
    const url = await postgres.newDatabase();
    const [writer, reader] = [await followed(url), await followed(url)];
    const large = Array.from({ length: 6 }, (_, n) => ({ text: line(`${n}`, { pad: "x".repeat(1e6) }).trim() }));
    await writer.store.append([...large, ...lines(...Array.from({ length: 2500 }, (_, n) => `small ${n}`))]);
    await reader.store.refresh();
    expect(await writer.store.amend(resolve([...writer.held.keys()]))).toHaveLength(2506);
    await reader.store.refresh();
    expect(reader.entries().filter(({ stamp }) => stamp)).toHaveLength(2506);
  });

  it("fails clearly while the database is away, and then takes in what it missed", async () => {
    const url = await postgres.newDatabase();
    const replica = await followed(url);
    await replica.state.update(COUNTER, () => 1);
    await replica.state.read(COUNTER);
    await postgres.stop();
    await expect.poll(() => replica.store.health().error).toMatch(/PostgreSQL at 127.0.0.1:\d+\/hub\d+: .* stale/);
    await expect(replica.store.append(lines("lost"))).rejects.toThrow(/Can't use PostgreSQL/);
    await expect(replica.state.update(COUNTER, () => 2)).rejects.toThrow(/Can't use PostgreSQL/);
    expect(await replica.state.read(COUNTER)).toBe(1);

    await postgres.start();
    await (await open(url)).store.append(lines("meanwhile"));
    await expect.poll(replica.summaries).toEqual(["meanwhile"]);
    await expect.poll(() => replica.store.health().error).toBeUndefined();
    expect(replica.log.lines).toEqual([expect.stringContaining("every second"), expect.stringContaining("is back")]);
    expect(replica.log.lines.join()).not.toContain(PASSWORD);
  });

  it("follows a database that went back in time", async () => {
    const url = await postgres.newDatabase();
    const replica = await followed(url);
    await replica.store.append(lines("kept", "lost"));
    await runSql(
      url,
      `DELETE FROM friction_entries WHERE position = 2; UPDATE friction_head SET revision = 3;
       INSERT INTO friction_entries VALUES (1, 2, NULL, '{"summary":"since"}'), (2, 3, NULL, 'no entry')`,
    );
    await expect.poll(replica.summaries).toEqual(["kept", "since"]);
    expect(replica.store.health()).toMatchObject({ entries: 2, skippedCount: 1 });
  });

  it("migrates once when replicas start together, and refuses a newer schema", async () => {
    const url = await postgres.newDatabase();
    const [running] = await Promise.all(Array.from({ length: 8 }, () => followed(url)));
    expect(await runSql(url, "SELECT schema_version FROM friction_head")).toEqual([
      { schema_version: expect.any(Number) },
    ]);
    await runSql(url, "UPDATE friction_head SET schema_version = 99");
    await expect(open(url)).rejects.toThrow(/schema 99.*Upgrade/);
    await expect.poll(() => running.store.health().error).toMatch(/schema 99/);
    await expect(running.store.append(lines("a"))).rejects.toThrow(/schema 99/);
  });

  it("loses no update to a document, and keeps each replica's copy current", async () => {
    const url = await postgres.newDatabase();
    const [one, other] = [await followed(url), await followed(url)];
    expect(await one.state.read(COUNTER)).toBe(0);
    const counting = Array.from({ length: 30 }, (_, n) =>
      (n % 2 ? one : other).state.update(COUNTER, (sum) => sum + 1),
    );
    expect(new Set(await Promise.all(counting)).size).toBe(30);
    await expect.poll(() => one.state.read(COUNTER)).toBe(30);

    const odd = { name: "odd-text", version: 1, empty: [], hasShape: Array.isArray };
    await other.state.update(odd, () => ["\0 \ud800"]);
    const read = await one.state.read(odd);
    await one.store.refresh();
    expect(await one.state.read(odd)).toBe(read);
    expect([read, await one.state.list("odd-")]).toEqual([["\0 \ud800"], ["odd-text"]]);
    await other.state.remove("odd-text");
    await one.store.refresh();
    expect(await one.state.read(odd)).toEqual([]);
  });

  it("lets one replica answer an event that all hear", async () => {
    const url = await postgres.newDatabase();
    const [one, other] = [await open(url), await open(url)];
    const firsts = [await isFirstToHear(one.state, "a"), await isFirstToHear(other.state, "a")];
    expect([...firsts, await isFirstToHear(other.state, "b")]).toEqual([true, false, true]);
  });

  it("keeps a deposed sender from writing", async () => {
    const url = await postgres.newDatabase();
    const database = await open(url);
    const [old, next] = [await database.openSenderLock(), await database.openSenderLock()];
    onTestFinished(next.end);
    expect([await old.tryTake(), await next.tryTake()]).toEqual([true, false]);
    await runSql(url, "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory'");
    await expect.poll(next.tryTake).toBe(true);
    await expect(old.state.update(COUNTER, () => 1)).rejects.toThrow(/PostgreSQL/);
    expect([await old.isAlive(), old.ended.aborted, await next.isAlive()]).toEqual([false, true, true]);
  });

  it("never shows the password, however the URL is wrong", async () => {
    const at = `127.0.0.1:${postgres.port}`;
    for (const [url, cause] of [
      [`postgres://friction:hunter2-wrong@${at}/postgres`, /password authentication failed/],
      [`postgres://friction@${at}/postgres?password=hunter2-wrong`, /password authentication failed/],
      [`postgres://friction:12/hunter2@${at}/postgres`, /percent-encoded/],
      [`postgres://friction:hunter2#x@${at}/postgres`, /percent-encoded/],
      [`mysql://friction:hunter2@${at}/postgres`, /Its form is postgres:/],
      [`host=127.0.0.1 password=hunter2`, /Its form is postgres:/],
    ]) {
      const { message } = await open(url).catch((error) => error);
      expect(message).toMatch(cause);
      expect(message).not.toContain("hunter2");
    }
  });
});
