import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { rig } from "./rig.ts";

/** Longer than the SDK's pause before it reconnects, and than our first: what has not happened by then never will. */
const quiet = () => sleep(1300);

test("a bad token is reported with its fix and not tried again", async () => {
  const { fake, platform } = await rig({ DISCORD_TOKEN: "wrong" });
  expect(await platform.start()).toMatch(/refused DISCORD_TOKEN.*Reset Token/);
  await quiet();
  expect(fake.requests).toEqual(["GET /gateway/bot"]);
});

test("close code 4004 is reported with its fix and not tried again", async () => {
  const { fake, platform, logged } = await rig();
  await platform.start();
  fake.gateway.closeWith(4004);
  await expect.poll(() => logged.join()).toMatch(/error: .*4004.*Reset Token/);
  await quiet();
  expect(fake.gateway.attempts).toHaveLength(1);
});

test("a dropped socket and a request to reconnect both resume, spending no login", async () => {
  const { fake, platform } = await rig();
  await platform.start();
  for (const interrupt of [fake.dropSockets, () => fake.gateway.sendOp(7), () => fake.gateway.closeWith(4000)]) {
    interrupt();
    expect((await fake.command("again")).text).toBe("got again");
  }
  expect(fake.gateway).toMatchObject({ identifies: 1, resumes: 3 });
  await expect.poll(fake.gateway.open).toBe(1);
});

test.each([4004, 4013, 4014])("a login that is closed with %i is reported as final", async (code) => {
  const { fake, platform } = await rig();
  fake.gateway.closesLoginWith = code;
  expect(await platform.start()).toMatch(new RegExp(`refused.*close code ${code}`));
});

test("a socket that stops answering heartbeats is resumed", async () => {
  const { fake, platform } = await rig();
  fake.gateway.heartbeatInterval = 500;
  await platform.start();
  fake.gateway.heartbeatInterval = 41_250;
  fake.gateway.stall();
  expect((await fake.command("again")).text).toBe("got again");
  expect(fake.gateway).toMatchObject({ identifies: 1, resumes: 1 });
});

test("a session that is invalid but can be resumed spends no login", async () => {
  const { fake, platform } = await rig();
  await platform.start();
  fake.gateway.sendOp(9, true);
  expect((await fake.command("again")).text).toBe("got again");
  expect(fake.gateway).toMatchObject({ identifies: 1, resumes: 1 });
});

test.each([
  ["an invalid session", (gateway) => gateway.sendOp(9, false)],
  ["a session that timed out", (gateway) => gateway.closeWith(4009)],
])("%s logs in afresh, no sooner than Discord allows", async (_, interrupt) => {
  const { fake, platform } = await rig();
  fake.gateway.loginGap = 4900;
  await platform.start();
  interrupt(fake.gateway);
  expect((await fake.command("again")).text).toBe("got again");
  expect(fake.gateway).toMatchObject({ identifies: 2, refusedLogins: 0 });
});

test("a stop ends the session, so that the bot shows as offline", async () => {
  const { fake, platform } = await rig();
  await platform.start();
  expect(fake.gateway.liveSessions()).toBe(1);
  await platform.stop();
  await expect.poll(fake.gateway.liveSessions).toBe(0);
});

test.each(["at the start", "later"])("a gateway that is down %s is retried with growing waits", async (when) => {
  const { fake, platform, logged } = await rig();
  if (when === "later") await platform.start();
  fake.gateway.trouble = "refuse";
  if (when === "later") fake.dropSockets();
  else expect(await platform.start()).toMatch(/503.*Trying again/);
  await expect.poll(() => fake.gateway.attempts.length).toBe(when === "later" ? 3 : 2);
  fake.gateway.trouble = undefined;
  expect((await fake.command("back")).text).toBe("got back");
  const [first, second, third] = fake.gateway.attempts.slice(-3);
  expect(second - first).toBeGreaterThan(950);
  expect(third - second).toBeGreaterThan(1950);
  await expect.poll(() => logged.at(-1)).toContain("answers in server");
  expect(fake.gateway.open()).toBe(1);
});

test.each([0, 1])("with %i of the day's logins left it waits, since the last would reset the token", async (left) => {
  const { fake, platform } = await rig();
  fake.world.loginsLeft = left;
  expect(await platform.start()).toContain("used up");
  expect(fake.gateway.attempts).toEqual([]);
});

test.each([undefined, "hang", "silent", "refuse"])(
  "stop leaves nothing behind (gateway trouble: %s)",
  async (trouble) => {
    const { fake, platform } = await rig();
    const timers = () => process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length;
    const before = timers();
    fake.gateway.trouble = trouble;
    const starting = platform.start();
    await expect.poll(() => fake.gateway.attempts.length).toBeGreaterThan(0);
    if (!trouble) await starting;
    await platform.stop();
    await starting;
    const attempts = fake.gateway.attempts.length;
    await quiet();
    expect([fake.gateway.attempts.length, fake.gateway.open()]).toEqual([attempts, 0]);
    await expect.poll(timers).toBeLessThanOrEqual(before + 1);
  },
);
