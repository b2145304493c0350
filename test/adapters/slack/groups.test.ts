import { expect, onTestFinished, test } from "vitest";
import { createMembership } from "../../../adapters/slack/groups.ts";
import { boltLogger } from "../../../adapters/slack/logger.ts";
import { createWeb } from "../../../adapters/slack/web.ts";
import { fakeSlack, said, startedSlack } from "./harness.ts";

const answer = async (group, caller) => said(String(await caller.isIn(group)));

test("a caller is checked against user groups, and only against those", async () => {
  const { fake } = await startedSlack({ answer });
  fake.groups.S0OPS = [fake.users.viewer];
  expect((await fake.command("S0OPS", fake.users.viewer)).text).toBe("true");
  for (const id of ["S0OPS", "U0VIEWER", "*"]) expect((await fake.command(id)).text).toBe("false");
  expect(fake.calls.filter((method) => method === "usergroups.users.list")).toHaveLength(1);
});

test("a missing scope lets nobody in and is logged once; changes are seen within a minute", async () => {
  const fake = await fakeSlack();
  const logs = [];
  const log = { warn: (line) => logs.push(line) };
  const web = createWeb({}, () => fake.config.slack.api_url, boltLogger(log));
  onTestFinished(() => web.close());
  let now = 0;
  const isMember = createMembership(web.client(fake.env.SLACK_BOT_TOKEN), log, () => now);
  const after = (milliseconds) => {
    now += milliseconds;
    return isMember("U1", "S1");
  };

  fake.groups.S1 = ["U1"];
  fake.scopes = ["commands"];
  expect([await after(0), await after(5000)]).toEqual([false, false]);
  expect(logs).toEqual([expect.stringContaining("Add the bot scope usergroups:read")]);
  fake.scopes.push("usergroups:read");
  expect(await after(5000)).toBe(true);
  fake.groups.S1 = [];
  expect([await after(1000), await after(60_000)]).toEqual([true, false]);
});
