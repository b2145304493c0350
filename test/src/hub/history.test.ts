import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { remoteFrom } from "../../../adapters/push/client.ts";
import { Pusher } from "../../../src/hub/push/pusher.ts";
import { fileState } from "../../../src/state/file-state.ts";
import { memoryLog, openProduct } from "../../support/core.ts";
import { line } from "../../support/home.ts";
import { serveHttp } from "../../support/http.ts";
import { describeWithPostgres } from "../../support/postgres.ts";
import { runSql } from "../../support/postgres-server.ts";
import { RELEASES, releasedHub } from "../../support/released.ts";
import { machine, startHub } from "./rig.ts";

const remoteOf = ({ env }) => remoteFrom(env, new AbortController().signal);

/** One round by a pusher whose calls to the hub are replaced as given. */
async function pushWith(home, replaced) {
  const remote = { ...remoteOf(home), ...replaced };
  const options = { remote, paths: home.paths, state: fileState(home.paths.state), hostname: "host" };
  const pusher = await Pusher.open({ ...options, clock: Date.now, log: memoryLog() });
  return pusher.round().finally(() => pusher.close());
}

function historyOnHub(newDatabase) {
  it("keeps the resolve when two pushers race to send an entry, one open and one resolved", async () => {
    const hub = await startHub(await newDatabase());
    const token = await hub.pushToken("ci");
    const [open, resolved] = [machine(hub.url, token), machine(hub.url, token)];
    const write = (text) => {
      open.append(text);
      resolved.append(text.replace("}", ',"resolved_at":"2026-04-01T00:00:00Z"}'));
    };
    const direct = remoteOf(resolved);

    // Released pushers send no resolve for a line that bears its stamp, so the hub must take it from the line.
    write(line("the line comes second"));
    await pushWith(resolved, { add: (lines) => open.push().then(() => direct.add(lines)), triage: async () => 0 });
    expect(resolved.resolved()).toEqual(["the line comes second"]);

    write(line("the line never comes"));
    await expect(pushWith(resolved, { add: () => Promise.reject(new Error("cut off")) })).rejects.toThrow("cut off");
    for (const one of [open, resolved, open]) await one.push();
    expect([await hub.counts(), open.resolved().length, resolved.resolved().length]).toEqual([{}, 2, 2]);
  });

  it("names an entry once in the log however often it changed, and both sides keep a timeline", async () => {
    const hub = await startHub(await newDatabase());
    const agent = machine(hub.url, await hub.pushToken("ci"));
    agent.append(line("slow build"));
    await agent.push();
    for (const resolved of [true, false, true, false, true]) {
      await hub.post("/resolve", { summary: "slow build", resolved });
      await agent.push();
    }
    expect(await remoteOf(agent).log("")).toMatchObject({ actions: [{ type: "resolve" }], more: false });
    const { say, view } = await openProduct(agent);
    await say("reopen slow build");
    await agent.push();
    const show = `show ${view.signals()[0].subject.id}`;
    const said = ({ timeline }) => timeline.slice(-3).map(({ type, by }) => `${type} ${by}`);
    expect(said((await say(show)).data)).toEqual(["reopen hub", "resolve http:operator", "reopen terminal:tester"]);
    const there = JSON.parse((await hub.cli(...show.split(" "), "--json")).stdout);
    expect(said(there)).toEqual(["reopen http:operator", "resolve http:operator", "reopen push:ci"]);
  });

  it.each(RELEASES)("carries on from the push log and the cursor of %s", async (version) => {
    const databaseUrl = await newDatabase();
    const { home, pusher, facts } = await releasedHub(version, { databaseUrl });
    const ci = pusher((await serveHttp(home)).url);
    const { log } = remoteOf(ci);
    const pages = [];
    const pushed = await pushWith(ci, { log: (cursor) => log(cursor).then((page) => pages.push(page) && page) });
    expect([pushed, pages.some(({ restarted }) => restarted)]).toMatchObject([{ added: 0, sent: 1, taken: 1 }, false]);
    expect(ci.entries().filter(({ resolved_at }) => !resolved_at)).toMatchObject([
      { summary: expect.stringContaining("upload times out") },
    ]);

    // Each log moves when its machine first reads it, and one database also holds the operator's.
    await remoteOf({ env: { ...ci.env, FRICTION_PUSH_TOKEN: facts.tokens.operator } }).log("");
    const names = databaseUrl
      ? (await runSql(databaseUrl, "SELECT name FROM friction_state")).map(({ name }) => name)
      : readdirSync(home.paths.state);
    expect(names.filter((name) => /^(push-log|mutes)/.test(name))).toEqual([]);
    expect(await pushWith(ci, {})).toMatchObject({ added: 0, sent: 0, taken: 0 });
  });
}

historyOnHub(async () => undefined);
describeWithPostgres("on PostgreSQL", (postgres) => historyOnHub(() => postgres.newDatabase()));
