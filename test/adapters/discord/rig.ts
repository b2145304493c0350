import { onTestFinished } from "vitest";
import { createDiscord } from "../../../adapters/discord/platform.ts";
import { schema } from "../../../src/config/parse.ts";
import { actions, reply, text } from "../../../src/reply.ts";
import { startFakeDiscord } from "../../fakes/discord.ts";

/** The adapter, not yet started, pointed at a fake Discord and given a chat that echoes. */
export async function rig(env = {}) {
  const fake = await startFakeDiscord();
  const settings = schema.parse(fake.config);
  const logged = [];
  const calls = [];
  const chat = {
    async answer(typed, caller) {
      calls.push({ typed, caller });
      return reply("done", [text(`got ${typed}`), actions({ label: "Undo", command: "undo 1:2" })]);
    },
    suggest: async () => [],
  };
  const write = (level) => (message) => logged.push(`${level}: ${message}`);
  const log = { info: write("info"), warn: write("warn"), error: write("error") };
  const create = () => {
    const platform = createDiscord({ chat, settings: () => settings, env: { ...fake.env, ...env }, log });
    onTestFinished(() => platform.stop());
    return platform;
  };
  onTestFinished(() => fake.close());
  return { fake, settings, chat, calls, logged, create, platform: create() };
}
