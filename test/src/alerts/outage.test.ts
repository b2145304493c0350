import { expect, onTestFinished, test, vi } from "vitest";
import { ALERTS, AlertStore } from "../../../src/alerts/store.ts";
import { MINUTE, SECOND } from "../../../src/text/time.ts";
import { put } from "../../support/home.ts";
import { friction } from "../../support/process.ts";
import { major, makeRig, many } from "./rig.ts";

const REFUSED = { status: "refused", error: "not_in_channel", fix: "Invite the app." };
const DOWN = { status: "retry", error: "HTTP 500" };

test("a refusal is logged once, shown with its fix, and the alert waits until it is mended", async () => {
  const rig = await makeRig().start();
  rig.fault = () => REFUSED;
  rig.home.append(major("a"));
  await rig.look();
  await expect.poll(() => rig.pass(MINUTE) ?? rig.attempts.length).toBeGreaterThan(2);
  const said = "Alerts to Slack C0MAIN are failing: not_in_channel. Invite the app.";
  expect(rig.log.lines).toEqual([said]);
  expect(await rig.say("")).toContain(said);
  expect(await rig.say("status")).toMatch(/Slack C0MAIN {2}\(1 waiting · nothing sent yet · last error/);

  await rig.stop();
  const { destinations } = JSON.parse((await friction(rig.home, ["status", "--json"])).stdout);
  expect(destinations).toMatchObject([{ waiting: 1, failing: true, last_error: "not_in_channel", fix: REFUSED.fix }]);
  rig.fault = () => undefined;
  await (await rig.start()).settle();
  expect(rig.summaries()).toEqual(["a"]);
  expect(await rig.say("")).not.toContain("failing");
});

test("a waiting alert keeps its content and key through a trim and a restart, unless resolved or muted", async () => {
  const rig = await makeRig().start();
  rig.fault = () => DOWN;
  rig.home.append(major("kept", { tool: "bash" }), major("fixed"), major("noise"));
  await rig.look();
  await rig.say("resolve fixed");
  put(rig.home.ledger, "");
  await rig.look();
  await rig.say("mute noise");
  await rig.stop();
  rig.fault = () => undefined;
  await (await rig.start()).settle();
  expect(rig.posts).toMatchObject([{ data: { summary: "kept", tool: "bash", count: 1 } }]);
  expect(rig.attempts.length).toBeGreaterThan(1);
  expect(new Set(rig.attempts.map(({ key }) => key)).size).toBe(1);
});

test("a platform's wait is kept, whatever else arrives", async () => {
  const rig = await makeRig({ discord: { channel: "12" } }).start();
  rig.fault = (channel) => (channel === "C0MAIN" ? { ...DOWN, afterMs: 10 * MINUTE } : undefined);
  for (const summary of ["a", "b"]) {
    rig.home.append(major(summary));
    await rig.look();
    await expect.poll(() => rig.summaries("12")).toContain(summary);
    rig.pass(4 * MINUTE);
  }
  expect(rig.attempts.filter(({ channel }) => channel === "C0MAIN")).toHaveLength(1);
  rig.fault = () => undefined;
  rig.pass(2 * MINUTE);
  await rig.settle();
  expect(rig.summaries("C0MAIN")).toEqual(["a", "b"]);
});

test("a hanging destination delays no other, and a repeat during the hang is counted", async () => {
  const rig = await makeRig({ discord: { channel: "12" } }).start();
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  rig.fault = (channel) => (channel === "C0MAIN" ? held : undefined);
  for (const summary of ["a", "a", "b"]) {
    rig.home.append(major(summary));
    await rig.look();
  }
  await expect.poll(() => rig.summaries()).toEqual(["a", "b"]);
  release();
  await rig.settle();
  expect(rig.posts.slice(2).map(({ data }) => data.count)).toEqual([2, 1]);
});

test("one message that is always refused holds up no other", async () => {
  const rig = await makeRig().start();
  rig.fault = (_, { preview }) => (preview.includes("blocked") ? REFUSED : undefined);
  rig.home.append(major("blocked word"), major("fine"));
  await rig.look();
  await expect.poll(() => rig.summaries()).toEqual(["fine"]);
  expect(rig.health()[0].waiting).toBe(1);
});

test("what waited for a wrong channel id goes to the corrected one", async () => {
  const rig = await makeRig({ discord: { channel: "12" } }).start();
  rig.fault = (channel) => (channel === "C0MAIN" ? REFUSED : undefined);
  rig.home.append(major("a"));
  await rig.look();
  rig.configure({ slack: { channel: "C0RIGHT" }, discord: { channel: "12" } });
  await rig.settle();
  expect(rig.posts.map(({ channel, edits }) => [channel, edits])).toEqual([
    ["12", 0],
    ["C0RIGHT", 0],
  ]);
  expect(await rig.say("status")).not.toContain("C0MAIN");
});

test("alerts go out while the state can't be written, and that is said once", async () => {
  const rig = await makeRig().start();
  const { state } = rig.core;
  const { writeRecords } = state;
  state.writeRecords = () => Promise.reject(new Error("the disk is full"));
  await rig.add(major("a"), major("b"));
  expect(rig.summaries()).toEqual(["a", "b"]);
  expect(await rig.say("")).toContain("the disk is full");
  expect(rig.log.lines.filter((line) => line.includes("Alerts still go out"))).toHaveLength(1);
  state.writeRecords = writeRecords;
  await expect.poll(() => rig.say("")).not.toContain("the disk is full");
  await rig.whileDown();
  expect(rig.posts).toHaveLength(2);
});

/** Holds up every write of the state until the function that it returns is called. */
function holdWrites({ core: { state } }) {
  const { writeRecords } = state;
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  vi.spyOn(state, "writeRecords").mockImplementation((...args) => held.then(() => writeRecords(...args)));
  onTestFinished(release);
  return release;
}

test("an alert waits for a slow save, and is not sent by a server that was stopped meanwhile", async () => {
  const rig = await makeRig().start();
  const release = holdWrites(rig);
  rig.home.append(major("a"));
  await rig.look();
  // Stopping waits three seconds for the request under way, and then for the save.
  const close = vi.spyOn(AlertStore.prototype, "close");
  onTestFinished(() => close.mockRestore());
  const stopping = rig.stop();
  await expect.poll(() => close.mock.calls.length).toBe(1);
  release();
  await stopping;
  expect(rig.attempts).toEqual([]);
  await rig.whileDown();
  expect(rig.summaries()).toEqual(["a"]);
});

test("a state that has stalled holds up no alert", async () => {
  const rig = await makeRig().start();
  holdWrites(rig);
  rig.home.append(major("done", { resolved_at: rig.now() }));
  await rig.look();
  await expect.poll(() => rig.core.state.writeRecords.mock.calls.some(([table]) => table === ALERTS)).toBe(true);
  const now = performance.now.bind(performance);
  const later = vi.spyOn(performance, "now").mockImplementation(() => now() + MINUTE);
  onTestFinished(() => later.mockRestore());
  await rig.add(major("a"), major("b"));
  expect(rig.summaries()).toEqual(["a", "b"]);
});

test("a post that was never stored has the same key after a restart, whatever came since", async () => {
  const rig = await makeRig().start();
  rig.core.state.writeRecords = () => Promise.reject(new Error("the disk is full"));
  await rig.add(major("a"), major("a"));
  await rig.whileDown(() => rig.home.append(major("a")));
  expect(rig.attempts).toEqual([rig.attempts[0], rig.attempts[0]]);
});

test("a burst is folded even where posts are too slow to fill their ten seconds", async () => {
  const rig = await makeRig().start();
  rig.fault = () => rig.pass(3 * SECOND);
  await rig.add(...many(50, (index) => major(`burst ${index}`)));
  expect(rig.posts.map(({ data }) => data.count)).toEqual([1, 1, 1, 1, 1, 45]);
});
