import { expect, test } from "vitest";
import { reply, text } from "../../../src/reply.ts";
import { rig } from "./rig.ts";

async function started() {
  const parts = await rig();
  expect(await parts.platform.start()).toContain(`answers in server ${parts.fake.guild}`);
  return parts;
}

test("commands and buttons reach the chat with their caller, and are answered at once", async () => {
  const { fake, calls, logged } = await started();
  fake.world.memberRoles[fake.users.viewer] = [fake.role];
  const answer = await fake.command("");
  expect((await fake.press(answer.buttons[0], fake.users.viewer)).text).toBe("got undo 1:2");
  expect((await fake.command("no ‘lint’")).text).toBe("got no ‘lint’");
  expect(calls[0]).toMatchObject({
    typed: "",
    caller: { platform: "discord", id: fake.users.operator, name: "operator" },
  });
  expect(calls.map(({ caller }) => caller.isIn(fake.role))).toEqual([false, true, false]);
  expect(fake.acknowledgements).toEqual([4, 4, 4]);
  expect([...fake.violations, ...logged]).toEqual([]);
});

test("a mention of an assignee reaches the chat as a name, if Discord tells it", async () => {
  const { fake, calls } = await started();
  const mention = `<@${fake.users.viewer}>`;
  for (const words of ["assign 1a2b3c4d to ", "list assignee:", "no such user "]) await fake.command(words + mention);
  fake.intercept = (request) => (request.includes("/members/") ? { status: 502 } : undefined);
  await fake.command(`assign 1a2b3c4d ${mention}`);
  expect(calls.map(({ typed }) => typed)).toEqual([
    "assign 1a2b3c4d to @viewer",
    "list assignee:@viewer",
    `no such user ${mention}`,
    `assign 1a2b3c4d ${mention}`,
  ]);
});

test("slow work is deferred, and its answer survives a server error", async () => {
  const { fake, chat } = await started();
  chat.answer = async () => {
    await expect.poll(() => fake.acknowledgements).toEqual([5]);
    return reply("done", [text("at last")]);
  };
  let failures = 1;
  fake.intercept = (request) => (request.startsWith("PATCH") && failures-- > 0 ? { status: 502 } : undefined);
  expect((await fake.command("slow")).text).toBe("at last");
  expect(fake.violations).toEqual([]);
});

test("a redelivered interaction runs once", async () => {
  const { fake, calls } = await started();
  await fake.command("twice", undefined, { times: 2 });
  await fake.command("after");
  expect(calls.map(({ typed }) => typed)).toEqual(["twice", "after"]);
  expect(fake.violations).toEqual([]);
});

test("autocomplete fits Discord's limits, and offers nothing when it is slow", async () => {
  const { fake, chat } = await started();
  chat.suggest = async (typed) =>
    Array.from({ length: 30 }, (_, index) => ({ note: index ? "" : "😀".repeat(99), value: `${typed}${index}` }));
  const choices = await fake.autocomplete("show ");
  expect([choices.length, choices[0].value]).toEqual([25, "show 0"]);
  chat.suggest = () => new Promise(() => {});
  expect(await fake.autocomplete("x")).toEqual([]);
});

test("another guild gets nothing from the chat", async () => {
  const { fake, chat, calls } = await started();
  const elsewhere = { guild: "1999999999999999999" };
  chat.suggest = async () => [{ value: "secret" }];
  expect((await fake.command("list", undefined, elsewhere)).text).toContain("discord.guild");
  expect(await fake.autocomplete("", undefined, elsewhere)).toEqual([]);
  expect(calls).toEqual([]);
});

test("an expired interaction or a throwing handler is logged, and the next command works", async () => {
  const { fake, chat, logged } = await started();
  void fake.command("late", undefined, { expired: true });
  await expect.poll(() => logged.join()).toContain("10062");
  chat.answer = () => Promise.reject(new Error("boom"));
  expect((await fake.command("x")).text).toContain("Something went wrong");
  expect(logged.join()).toContain("boom");
});

test("registering leaves other commands alone, and is skipped when already right", async () => {
  const { fake, platform, create } = await rig();
  fake.world.commands = ["deploy", "friction"].map((name) => ({
    type: 1,
    name,
    description: "x",
    guild_id: fake.guild,
  }));
  await platform.start();
  await platform.stop();
  await create().start();
  expect(fake.world.commandCreates).toBe(1);
  expect(fake.world.commands).toMatchObject([{ name: "deploy" }, { options: [{ name: "text", autocomplete: true }] }]);
});

test("with no guild it names the bot's guilds, and answers once one is configured", async () => {
  const { fake, platform, settings } = await rig();
  settings.discord.guild = undefined;
  const status = await platform.start();
  expect(status).toContain(`guild: ${fake.guild}`);
  expect(status).toContain("Agent Ops");
  settings.discord.guild = fake.guild;
  expect((await fake.command("hi")).text).toBe("got hi");
});

test("outside its guild it says how to invite the bot, and answers once invited", async () => {
  const { fake, platform } = await rig();
  const guilds = fake.world.guilds.splice(0);
  expect(await platform.start()).toContain("friction setup discord");
  fake.world.guilds = guilds;
  expect((await fake.command("hi")).text).toBe("got hi");
});
