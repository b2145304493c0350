import { expect, test } from "vitest";
import { askMember } from "../../../adapters/fleet/ask.ts";
import { OPERATOR, openProduct } from "../../support/core.ts";
import { line, makeHome, put, START } from "../../support/home.ts";
import { member, protoAgent } from "./members.ts";

async function hubOf(members, { home = makeHome(), clock = undefined, ...settings } = {}) {
  home.configure({ fleet: { members: members.map(({ config }) => config) }, ...settings });
  const product = await openProduct(home, { clock });
  return { ...product, ...product.chat.services, home };
}

test("members' answers last 30 s, unless they are forced or the members change", async () => {
  let now = START;
  const old = await protoAgent("old", [{ summary: "x" }]);
  const { fleet, home, core } = await hubOf([old], { clock: () => now });
  const asks = async (force = false) => [(await fleet.rollup(force)).cached, old.asked.length];
  expect(await Promise.all([asks(), asks(true)])).toEqual([
    [false, 1],
    [false, 1],
  ]);
  now += 29_999;
  expect(await asks()).toEqual([true, 1]);
  now += 1;
  expect(await asks()).toEqual([false, 2]);
  expect(await asks(true)).toEqual([false, 3]);
  home.configure({ fleet: { members: [{ ...old.config, name: "renamed" }] } });
  await core.catchUp();
  expect(await asks()).toEqual([false, 4]);
});

test("a member with the name of a followed ledger is counted once, by whichever can be read", async () => {
  const home = makeHome();
  put(home.path("a.jsonl"), line("x") + line("x"));
  const members = await Promise.all(["a", "b"].map((name) => protoAgent(name, [{ summary: "x", count: 2 }])));
  const ledgers = ["a", "b"].map((name) => ({ name, path: home.path(`${name}.jsonl`) }));
  const { signals } = await (await hubOf(members, { home, ledgers })).fleet.rollup();
  expect(signals.map(({ count, agents }) => [count, Object.fromEntries(agents)])).toEqual([[4, { a: 2, b: 2 }]]);
});

test("the verb pages, has no Resolve, and says when a member had more than it gave", async () => {
  const old = await protoAgent(
    "old",
    Array.from({ length: 620 }, (_, index) => ({ summary: `signal ${index}` })),
  );
  const { say } = await hubOf([old]);
  const first = await say("fleet");
  expect(first.text).toContain("old gave only 500 of its 620 signals.");
  expect(first.rows.map(({ action, notes }) => [action, notes[0]])).toEqual(Array(10).fill([undefined, "old"]));
  expect((await say(first.buttons.Next)).rows[0].title).not.toBe(first.rows[0].title);
  expect(old.asked).toHaveLength(1);
  expect((await say("fleet", { ...OPERATOR, agent: "a" })).text).toContain("operators only");
});

test("with no members it is no hub, and the verb says how to add them", async () => {
  const { text, data } = await (await hubOf([])).say("fleet", OPERATOR, { json: true });
  expect(text).toContain("token_env");
  expect(data).toMatchObject({ items: [], members: [], unreachable: [], is_hub: false });
});

test("each way of failing has its reason", async () => {
  const target = await protoAgent("target", []);
  const answering = (status, body, headers = {}) =>
    member("m", (_request, response) => response.writeHead(status, headers).end(body));
  const cases = [
    [await answering(302, "", { location: `${target.config.url}/api/friction?` }), "redirects"],
    [await answering(401, ""), "token_env"],
    [await answering(200, '{"error":"no"}'), "not a friction list"],
    [await answering(200, '{"items":[1,null,{}]}'), "not open signals"],
    [await answering(200, Buffer.alloc(65 * 2 ** 20)), "64 MiB"],
    [await member("m", (request) => request.destroy()), "connection failed"],
    [{ config: { ...target.config, token_env: "UNSET" } }, "UNSET is not set"],
    [{ config: { ...target.config, token_env: "BROKEN" } }, /^BROKEN holds/],
  ];
  for (const [{ config }, reason] of cases)
    await expect(askMember(config, { BROKEN: "a\nb" }, 30_000)).rejects.toThrow(reason);
  expect(target.asked).toEqual([]);
  const dripping = await member("m", (_request, response) => response.write("{"));
  await expect(askMember(dripping.config, {}, 50)).rejects.toThrow("did not answer");
});

test("odd fields cost a member nothing else, and a failed second page leaves the first", async () => {
  const items = [{ summary: "x", count: "many", severity: "CRITICAL", agents: 3, last_seen: {} }];
  const flaky = await member("m", ({ url }, response) =>
    url.includes("offset")
      ? response.writeHead(500).end()
      : response.end(JSON.stringify({ items, total: 2, offset: 0 })),
  );
  const answer = await askMember({ name: "m", url: `${flaky.config.url}/behind/` }, {});
  expect(answer).toMatchObject({ total: 2, signals: [{ count: 1, severity: "major", agents: new Map([["m", 1]]) }] });
  expect(flaky.asked[1]).toBe("/behind/api/friction?grouped=true&limit=500&offset=1");
});
