import { expect, test } from "vitest";
import { PLATFORM_NAMES } from "../../src/config/platforms.ts";
import { openProduct } from "../support/core.ts";
import { line, makeHome } from "../support/home.ts";

async function productWith(config) {
  const home = makeHome();
  home.append(line("the build is slow"));
  home.configure(config);
  return { home, ...(await openProduct(home)) };
}

test.each(["teams", "Slack", "", "constructor", "friction", undefined, "agent"])(
  "a caller from %j, which no rule names, may neither read nor resolve",
  async (platform) => {
    const { home, say, chat } = await productWith({ slack: { operators: "*" }, discord: { operators: "*" } });
    const caller = { platform, id: "U1", name: "someone" };
    for (const typed of ["", "resolve slow"]) {
      expect(await say(typed, caller)).toMatchObject({
        outcome: "failed",
        text: expect.stringContaining("may not use"),
      });
    }
    expect(await chat.suggest("", caller)).toEqual([]);
    expect(home.entries()[0].resolved_at).toBeUndefined();
  },
);

test.each(PLATFORM_NAMES)("the operators of %s have no right on another platform", async (named) => {
  const { say } = await productWith({ [named]: { operators: "*" } });
  for (const platform of PLATFORM_NAMES) {
    expect((await say("", { platform, id: "1", name: "" })).outcome).toBe(platform === named ? "done" : "failed");
  }
});
