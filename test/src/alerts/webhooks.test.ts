import { expect, test } from "vitest";
import { HOUR, MINUTE, SECOND } from "../../../src/text/time.ts";
import { startFakeWebhook } from "../../fakes/webhook.ts";
import { major, makeRig, many } from "./rig.ts";

async function setUp(config = {}) {
  const hook = await startFakeWebhook();
  const routes = [{ to: [{ webhook: hook.url }, { discord: "12" }] }];
  const rig = await makeRig({ alerts: { routes }, ...config }).start();
  const heard = (event) =>
    hook.requests.filter(({ type }) => type === `friction.alert.${event}`).map(({ data }) => data);
  return { hook, rig, heard };
}

const idsOf = (signals) => signals.map(({ id }) => id).sort();

test("a webhook hears the resolve of each signal that a storm named to it, and of no other", async () => {
  const { hook, rig, heard } = await setUp();
  await rig.add(...many(100, (index) => major(`storm ${index}`)));
  const [{ worst }] = heard("storm");
  await rig.stop();
  await (await rig.start()).say("resolve storm");
  await rig.settle();
  expect(idsOf(heard("resolved"))).toEqual(idsOf([...heard("raised"), ...worst]));
  await rig.say("undo");
  await rig.settle();
  expect(idsOf(heard("updated"))).toEqual(idsOf(heard("resolved")));
  const ids = hook.requests.map(({ headers }) => headers["webhook-id"]);
  expect([ids.length, new Set(ids).size]).toEqual([26, 26]);
});

test("a signal that was raised at a webhook is still followed after a storm took its repeat", async () => {
  const { rig, heard } = await setUp();
  await rig.add(major("old trouble"));
  rig.pass(4 * HOUR);
  await rig.add(...many(60, (index) => major(`storm ${index % 20}`)), major("old trouble"));
  expect(JSON.stringify(heard("storm"))).not.toContain("old trouble");
  await rig.say("resolve old trouble");
  await rig.settle();
  expect(heard("resolved")).toMatchObject([{ summary: "old trouble", count: 2 }]);
});

test("a webhook that answers 410 is left alone until a restart, and its alerts wait", async () => {
  const { hook, rig, heard } = await setUp();
  hook.answer = () => [410];
  for (const summary of ["a", "b", "c"]) {
    rig.home.append(major(summary));
    await rig.look();
    await expect.poll(() => rig.summaries("12")).toContain(summary);
    await expect.poll(() => rig.log.lines).toEqual([expect.stringContaining("wants no more requests")]);
    rig.pass(MINUTE);
  }
  expect(await rig.say("status")).toMatch(/Webhook .*3 waiting[\s\S]*HTTP 410/);
  await rig.stop();
  expect(hook.requests.splice(0)).toHaveLength(1);
  hook.answer = () => [204];
  await (await rig.start()).settle();
  expect(heard("raised").map(({ summary }) => summary)).toEqual(["a", "b", "c"]);
});

test("what waited for a removed webhook goes to the channel, a call for a human on a live alert too", async () => {
  const { hook, rig } = await setUp();
  await rig.add(major("no key"), major("counted"));
  hook.answer = () => [410];
  rig.pass(10 * SECOND);
  rig.home.append(major("no key", { resolution_owner: "operator" }), major("counted"), major("new"));
  await rig.look();
  await expect.poll(() => rig.log.lines).toHaveLength(1);
  await expect.poll(() => rig.summaries("12")).toContain("new");
  rig.configure({});
  await rig.settle();
  expect(rig.summaries("C0MAIN")).toEqual(["no key", "new"]);
});

test("alerts that have nowhere to go once their webhook is removed are counted in the log", async () => {
  const { hook, rig } = await setUp({ slack: {} });
  hook.answer = () => [410];
  rig.home.append(major("a"), major("b"));
  await rig.look();
  await expect.poll(() => rig.summaries("12")).toEqual(["a", "b"]);
  rig.configure({ slack: {} });
  await rig.settle();
  expect(rig.log.lines).toContainEqual(expect.stringContaining("2 alerts that waited for a removed destination"));
});
