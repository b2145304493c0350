import { expect, test } from "vitest";
import { said, startedSlack } from "./harness.ts";

test("a caller's zone is looked up only when it is asked for, and is unknown without the scope", async () => {
  const answer = async (text, caller) => said(text === "zone" ? String(await caller.zone()) : text);
  const { fake } = await startedSlack({ answer });
  await fake.command("list");
  expect(fake.calls).not.toContain("users.info");
  expect((await fake.command("zone")).text).toBe("Asia/Tokyo");
  fake.scopes.splice(fake.scopes.indexOf("users:read"), 1);
  expect((await fake.command("zone")).text).toBe("undefined");
});
