import { onTestFinished } from "vitest";
import { createSlack } from "../../../adapters/slack/platform.ts";
import { schema } from "../../../src/config/parse.ts";
import { reply, text } from "../../../src/reply.ts";
import { startFakeSlack } from "../../fakes/slack.ts";

export const said = (words) => reply("done", [text(words)]);

export async function fakeSlack() {
  const fake = await startFakeSlack();
  onTestFinished(() => fake.close());
  return fake;
}

/** The real adapter, not yet started, pointed at a fake, with a Chat that echoes unless given `answer`. */
export async function slackOnFake({ answer = undefined, env = (fake) => fake.env, timeLimit = undefined } = {}) {
  const fake = await fakeSlack();
  const settings = schema.parse(fake.config);
  const asked = [];
  const logs = [];
  const chat = {
    async answer(words, caller) {
      asked.push({ words, caller });
      return answer ? answer(words, caller) : said(`ran ${words}`);
    },
    suggest: async () => [],
  };
  const record = (line) => logs.push(line);
  const log = { info: record, warn: record, error: record };
  const slack = createSlack({ chat, settings: () => settings, env: env(fake), log }, timeLimit);
  onTestFinished(() => slack.stop());
  return { fake, slack, settings, asked, logs };
}

export async function startedSlack(options = {}) {
  const parts = await slackOnFake(options);
  return { ...parts, banner: await parts.slack.start() };
}

export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}
