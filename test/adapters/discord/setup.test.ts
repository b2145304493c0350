import { expect, test } from "vitest";
import { discordSetup } from "../../../adapters/discord/setup.ts";
import { DEFAULTS } from "../../../src/config/defaults.ts";
import { APPLICATION, TOKEN } from "../../fakes/discord/guild.ts";

test("the invite link has the token's application and four permissions, and the token is not shown", () => {
  const steps = discordSetup(DEFAULTS, { DISCORD_TOKEN: ` Bot ${TOKEN}\n` }, "");
  expect(steps).toContain(`client_id=${APPLICATION}&scope=bot+applications.commands&permissions=84992`);
  expect(steps).toContain("guild: SERVER_ID");
  expect(steps).not.toContain(TOKEN);
});

test("without a bot token it starts from creating the application", () => {
  expect(discordSetup(DEFAULTS, {}, "")).toMatch(/^1\. Create an application/);
  expect(discordSetup(DEFAULTS, { DISCORD_TOKEN: "client-secret" }, "")).toContain("not to a bot token");
});

test("what is configured is not asked for again", () => {
  const discord = { guild: "12", channel: "34", operators: ["56"], viewers: [] };
  const steps = discordSetup({ ...DEFAULTS, discord }, { DISCORD_TOKEN: TOKEN }, "");
  expect(steps).toContain("guild_id=12");
  expect(steps).not.toContain("Developer Mode");
});
