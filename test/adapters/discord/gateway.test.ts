import { expect, onTestFinished, test, vi } from "vitest";
import { createApi } from "../../../adapters/discord/api.ts";
import { keepConnected } from "../../../adapters/discord/gateway.ts";
import { DAY } from "../../../src/text/time.ts";
import { rig } from "./rig.ts";

/** The gateway alone, on a clock that only the test moves. */
async function onOurClock(arrange = (_fake) => {}) {
  const { fake, settings } = await rig();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  onTestFinished(() => vi.useRealTimers());
  arrange(fake);
  const api = createApi(() => settings, fake.env);
  // Each login starts with this call, so it tells of one at once, before anything reaches the fake.
  const logins = vi.spyOn(api, "get").mock.calls;
  const heard = [];
  const stop = keepConnected(api, fake.env, {
    connected: () => heard.push("connected"),
    failed: ({ error, fix }) => heard.push(`${error}. ${fix}`),
  });
  onTestFinished(() => stop().then(api.close));
  return {
    fake,
    logins,
    stop,
    async next() {
      await until(() => heard.length > 0);
      return heard.shift();
    },
    /** Checks that the next login comes after exactly this long. */
    async logsInAfter(wait) {
      const before = logins.length;
      await vi.advanceTimersByTimeAsync(wait - 1);
      expect(logins).toHaveLength(before);
      await vi.advanceTimersByTimeAsync(1);
      expect(logins).toHaveLength(before + 1);
    },
  };
}

/** `expect.poll` would move the clock. */
const until = (isMet) =>
  new Promise((resolve) => {
    const timer = setInterval(() => isMet() && resolve(clearInterval(timer)), 2);
  });

test("a bad token is reported with its fix and not tried again", async () => {
  const { logins, next } = await onOurClock((fake) => (fake.world.token = "another"));
  expect(await next()).toMatch(/refused DISCORD_TOKEN.*Reset Token/);
  await vi.advanceTimersByTimeAsync(DAY);
  expect(logins).toHaveLength(1);
});

test("close code 4004 is reported with its fix and not tried again", async () => {
  const { fake, logins, next } = await onOurClock();
  await next();
  fake.gateway.closeWith(4004);
  expect(await next()).toMatch(/4004.*Reset Token/);
  await vi.advanceTimersByTimeAsync(DAY);
  expect([logins.length, fake.gateway.attempts.length]).toEqual([1, 1]);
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
  const { fake, next, logsInAfter } = await onOurClock((fake) => (fake.gateway.loginGap = 5000));
  await next();
  interrupt(fake.gateway);
  await next();
  await logsInAfter(5000);
  expect(await next()).toBe("connected");
  expect(fake.gateway).toMatchObject({ identifies: 2, refusedLogins: 0 });
});

test("a stop ends the session, so that the bot shows as offline", async () => {
  const { fake, platform } = await rig();
  await platform.start();
  expect(fake.gateway.liveSessions()).toBe(1);
  await platform.stop();
  await expect.poll(fake.gateway.liveSessions).toBe(0);
});

test("a gateway that is down is retried with growing waits", async () => {
  const { fake, next, logsInAfter } = await onOurClock((fake) => (fake.gateway.trouble = "refuse"));
  for (const wait of [1000, 2000, 4000]) {
    expect(await next()).toContain("HTTP 503");
    if (wait === 4000) fake.gateway.trouble = undefined;
    await logsInAfter(wait);
  }
  expect(await next()).toBe("connected");
  expect(fake.gateway.open()).toBe(1);
});

test("a resume that fails is followed by a login, and the log says when commands work again", async () => {
  const { fake, platform, logged } = await rig();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  await platform.start();
  fake.gateway.trouble = "refuse";
  fake.dropSockets();
  await expect.poll(() => logged.at(-1)).toMatch(/503.*Trying again/);
  fake.gateway.trouble = undefined;
  await vi.advanceTimersByTimeAsync(5000);
  expect((await fake.command("back")).text).toBe("got back");
  expect(logged.at(-1)).toContain("answers in server");
  expect(fake.gateway).toMatchObject({ identifies: 2, resumes: 0 });
});

test.each(["hang", "silent"])("a gateway that never greets us (%s) is given up", async (trouble) => {
  const { fake, next } = await onOurClock((fake) => (fake.gateway.trouble = trouble));
  await until(() => fake.gateway.attempts.length > 0);
  await vi.advanceTimersByTimeAsync(30_000);
  expect(await next()).toContain("no answer in time");
  await until(() => fake.gateway.open() === 0);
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
    const { fake, logins, next, stop } = await onOurClock((fake) => (fake.gateway.trouble = trouble));
    await until(() => fake.gateway.attempts.length > 0);
    if (!trouble || trouble === "refuse") await next();
    await stop();
    await vi.advanceTimersByTimeAsync(DAY);
    await until(() => fake.gateway.open() === 0);
    expect([logins.length, fake.gateway.attempts.length]).toEqual([1, 1]);
  },
);
