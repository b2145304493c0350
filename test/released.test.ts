import { readdirSync, readFileSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { client, urlOf } from "./support/http.ts";
import { describeWithPostgres } from "./support/postgres.ts";
import { runSql } from "./support/postgres-server.ts";
import { friction, serve } from "./support/process.ts";
import { RELEASES, releasedHub } from "./support/released.ts";

const sorted = (items) => items.toSorted((a, b) => a.summary.localeCompare(b.summary));

/** What a later release must keep of a signal. The id of a summary that is not in NFC may change. */
function lasting({ id, summary, kind, severity, count, resolved_at, resolved_by, resolved_reason, issue_url }) {
  const isPlain = /^[ -~]*$/.test(summary);
  const same = { kind, severity, count, resolved_at, resolved_by, resolved_reason, issue_url };
  return { ...same, id: isPlain ? id : "", summary: summary.normalize() };
}

async function expectWhole({ home, facts }) {
  const server = await serve(home);
  const list = (token) => client(urlOf(server), token).get("?grouped=true&resolved=true&limit=200");
  const { items } = (await list(facts.tokens.operator)).body;
  expect(sorted(items.map(lasting))).toEqual(sorted(facts.signals.map(lasting)));

  const muted = items.filter(({ muted }) => muted).map(({ summary }) => summary.normalize());
  expect(muted).toEqual(
    expect.arrayContaining(["rate limit reached on the search tool", "résumé.pdf can't be opened by its name"]),
  );
  const { mutes } = JSON.parse((await friction(home, ["mute", "--json"])).stdout);
  const isInForce = ({ until }) => until === "" || Date.parse(until) > Date.now();
  const rule = ({ type, label, by, since, until }) => ({ type, label: label.normalize(), by, since, until });
  expect(mutes.map(rule)).toEqual(facts.mutes.filter(isInForce).map(rule));

  const agentsOf = async (token) =>
    new Set((await list(token)).body.items.flatMap(({ agents }) => agents.map(({ name }) => name)));
  expect(await agentsOf(facts.tokens.agent)).toEqual(new Set(["reviewer"]));
  expect(await agentsOf(facts.tokens.push)).toEqual(new Set(["nightly"]));
  expect((await list(facts.tokens.revoked)).status).toBe(401);
  expect(await server.stop()).toBe(0);
}

async function expectEveryEntry({ home, facts }) {
  const exported = (await friction(home, ["export"])).stdout
    .trim()
    .split("\n")
    .map((text) => JSON.parse(text));
  expect(exported).toEqual(expect.arrayContaining(facts.entries));
  // The export of 0.1.0 left out the archive.
  const isLive = ({ summary }) => summary !== "the package mirror answers 502";
  expect(exported).toHaveLength(facts.entries.filter(isLive).length + 2);
}

/** What users stored, without caches. Delivery records are left out too, since a server goes on trying the alert that waits. */
function storedFiles(home) {
  const names = readdirSync(home.dir, { recursive: true }).filter(
    (name) => statSync(home.path(name)).isFile() && !/alert|parsed-configs|\/cache\//.test(name),
  );
  return Object.fromEntries(names.map((name) => [name, readFileSync(home.path(name), "utf8")]));
}

async function storedRows(url) {
  const tables = await runSql(url, "SELECT tablename FROM pg_tables WHERE tablename LIKE 'friction%' ORDER BY 1");
  const rows = await Promise.all(
    tables.map(({ tablename }) => runSql(url, `SELECT t::text AS row FROM ${tablename} t ORDER BY 1`)),
  );
  return rows.flat().filter(({ row }) => !row.includes("alert"));
}

describe.each(RELEASES)("the files of %s", (version) => {
  test("open whole, and a second start changes nothing", async () => {
    const hub = await releasedHub(version);
    await expectWhole(hub);
    const stored = storedFiles(hub.home);
    await expectWhole(hub);
    await expectEveryEntry(hub);
    expect(storedFiles(hub.home)).toEqual(stored);
  });
});

describeWithPostgres("the database", (postgres) => {
  test.each(RELEASES)("of %s opens whole, and a second start changes nothing", async (version) => {
    const databaseUrl = await postgres.newDatabase();
    const hub = await releasedHub(version, { databaseUrl });
    await expectWhole(hub);
    const stored = await storedRows(databaseUrl);
    await expectWhole(hub);
    await expectEveryEntry(hub);
    expect(await storedRows(databaseUrl)).toEqual(stored);
  });
});
