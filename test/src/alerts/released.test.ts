import { appendFileSync, readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { fileState } from "../../../src/state/file-state.ts";
import { open } from "../../adapters/postgres/rig.ts";
import { startFakeSlack } from "../../fakes/slack.ts";
import { put } from "../../support/home.ts";
import { describeWithPostgres } from "../../support/postgres.ts";
import { friction, serve } from "../../support/process.ts";
import { RELEASES, releasedHub } from "../../support/released.ts";
import { major } from "./rig.ts";

const MISSED = major("came during the upgrade", { ts: "2020-01-01T00:00:00Z" });

async function upgraded(version, databaseUrl) {
  const slack = await startFakeSlack();
  onTestFinished(() => slack.close());
  const { home, facts } = await releasedHub(version, { databaseUrl, slack });
  const fresh = () => slack.posts.slice(facts.posts.length).map(({ channel, text }) => `${channel} ${text}`);
  return { home, slack, fresh, state: fileState(home.paths.state) };
}

/** The waiting alert and the missed one are posted, nothing else is, and the release's posts are still edited. */
async function expectWhole({ home, slack, fresh, state }) {
  const first = await serve(home);
  await expect.poll(() => fresh().length).toBe(2);
  expect(await first.stop()).toBe(0);
  expect((await state.list("alerts")).filter((name) => !/health|reopens/.test(name))).toEqual([]);
  expect(slack.posts.filter(({ edits }) => edits > 0)).toEqual([]);

  await serve(home);
  for (const text of ["the sandbox has no network", "fixture fails to load", "the golf site"]) {
    expect((await friction(home, ["resolve", text])).code).toBe(0);
  }
  await friction(home, ["reopen", "the disk is full"]);
  const shown = (text) => slack.posts.find((post) => post.text.includes(text)).text;
  await expect.poll(() => shown("the sandbox has no network")).toContain("Resolved");
  await expect.poll(() => shown("fixture fails to load")).toContain("Resolved");
  await expect.poll(() => shown("the disk is full")).toContain("Reopened");
  await expect.poll(() => shown("the golf site")).toMatch(/3 more major signals[\s\S]*1 of them resolved/);
  expect(fresh().sort()).toEqual([
    expect.stringMatching(/^C0ALERTS .*came during the upgrade/s),
    expect.stringMatching(/^C0WAITING .*the deploy key has expired/s),
  ]);
}

describe.each(RELEASES)("the alerts that %s left in a state folder", (version) => {
  test("open whole", async () => {
    const hub = await upgraded(version);
    appendFileSync(hub.home.path(".protoagent/builder/friction/friction.jsonl"), MISSED);
    await expectWhole(hub);
  });

  test("open whole from shards and overflow documents, where the latest record wins", async () => {
    const hub = await upgraded(version);
    const path = (name) => `${hub.home.paths.state}/${name}.json`;
    const write = (name, data) => put(path(name), JSON.stringify({ version: 1, data }));
    const head = JSON.parse(readFileSync(path("alerts"), "utf8")).data;
    const unsent = ([key, { post }]) => [key, { news: post && { ...post, heardAt: 1 }, newest: 0, touchedAt: 1 }];
    write("alerts-records-0", [...head.records.slice(0, 4), ...head.records.slice(4).map(unsent)]);
    write("alerts-overflow-a", head.records.slice(4, 8));
    write("alerts", { ...head, overflow: ["alerts-overflow-a"], records: head.records.slice(8) });
    hub.home.append(MISSED);
    await expectWhole(hub);
  });

  test("bring no flood if they are damaged", async () => {
    const { home, fresh } = await upgraded(version);
    put(`${home.paths.state}/alerts.json`, "{");
    const server = await serve(home);
    home.append(major("after"));
    await expect.poll(fresh).toEqual([expect.stringContaining("after")]);
    expect(server.stderr).toContain("was damaged");
  });
});

describeWithPostgres("the alerts that a release left in a database", (postgres) => {
  test.each(RELEASES)("open whole: %s", async (version) => {
    const url = await postgres.newDatabase();
    const hub = await upgraded(version, url);
    const { store, state } = await open(url);
    await store.follow(() => {});
    await store.append([{ text: MISSED.trim() }]);
    await expectWhole({ ...hub, state });
  });
});
