import { once } from "node:events";
import { createServer } from "node:http";
import Fastify from "fastify";
import { describe, expect, onTestFinished, test } from "vitest";
import { actions, reply } from "../../../src/reply.ts";
import { gate, said, startedSlack } from "./harness.ts";

async function overHttp(options = {}) {
  const parts = await startedSlack({ ...options, env: (fake) => fake.httpEnv });
  const server = Fastify({ forceCloseConnections: true });
  server.removeAllContentTypeParsers();
  server.addContentTypeParser("*", (_request, _body, done) => done(null));
  server.post("/slack/events", (request, response) => {
    response.hijack();
    parts.slack.route.listener(request.raw, response.raw);
  });
  parts.fake.requestUrl = `${await server.listen({ host: "127.0.0.1", port: 0 })}/slack/events`;
  onTestFinished(() => server.close());
  return parts;
}

describe.each([
  ["Socket Mode", startedSlack],
  ["HTTP", overHttp],
])("over %s", (_, start) => {
  test("a command reaches the chat as typed and is answered in the acknowledgement", async () => {
    const { fake, asked, banner } = await start();
    const typed = "a <b> & https://x.example/?a=1&b=2 www.x.example @here &amp;";
    expect((await fake.command(typed)).text).toBe(`ran ${typed}`);
    expect(asked[0].caller).toMatchObject({ platform: "slack", id: "U0OPERATOR", name: "operator" });
    expect(fake.last.answers).toEqual(["ack"]);
    expect(banner).toMatch(/^Slack: answering .*@friction in Fake$/);
    expect(fake.violations).toEqual([]);
  });

  test("slow work is acknowledged first and answered later", async () => {
    const work = gate();
    const { fake } = await start({ answer: () => work.opened });
    const answer = fake.command("slow");
    await expect.poll(() => fake.last?.acks).toBe(1);
    work.open(said("at last"));
    expect((await answer).text).toBe("at last");
    expect(fake.last.answers).toEqual(["response_url"]);
    expect(fake.violations).toEqual([]);
  });

  test("a button runs its command for whoever pressed it, and a link runs nothing", async () => {
    const buttons = actions(
      { label: "Resolve", command: "resolve <a> &amp;" },
      { label: "Top", command: "" },
      { label: "Open", url: "http://friction:8000/" },
    );
    const { fake, asked } = await start({ answer: () => reply("done", [buttons]) });
    for (const button of (await fake.command("first")).buttons) await fake.press(button, fake.users.viewer);
    await fake.command("last");
    expect(asked.map(({ words }) => words)).toEqual(["first", "resolve <a> &amp;", "", "last"]);
    expect(asked[1].caller).toMatchObject({ id: "U0VIEWER", name: "viewer" });
    expect(fake.violations).toEqual([]);
  });

  test("a redelivery is acknowledged and runs once", async () => {
    const { fake, asked } = await start();
    for (const act of [() => fake.command("one"), () => fake.press({ label: "b", value: "two" })]) {
      await act();
      await fake.redeliver();
      await expect.poll(() => fake.last.acks).toBe(2);
    }
    await fake.command("one");
    expect(asked.map(({ words }) => words)).toEqual(["one", "two", "one"]);
  });

  test("an error in a handler is answered, logged without tokens, and survived", async () => {
    const { fake, logs } = await start({
      answer: (words) => (words ? said("fine") : Promise.reject(new Error("boom xoxb-fake-bot-token"))),
    });
    expect((await fake.command("")).text).toContain("That failed");
    expect(logs).toEqual([expect.stringContaining("boom [redacted]")]);
    expect((await fake.command("again")).text).toBe("fine");
  });
});

test("an answer that Slack never takes is given up on", async () => {
  const { fake, logs } = await startedSlack({ timeLimit: 1000 });
  fake.responseUrlHangs = true;
  fake.press({ label: "b", value: "undo" }).catch(() => {});
  await expect.poll(() => logs.join()).toContain("its answer could not be sent: no answer in time");
});

test("HTTP refuses bad, stale and missing signatures and oversized bodies", async () => {
  const { fake, asked, logs } = await overHttp();
  const body = "command=%2Ffriction&text=x&user_id=U1&trigger_id=t&team_id=T";
  const status = async (form, as) => (await fake.sendSigned(fake.requestUrl, form, as)).status;
  expect(await status(body, { secret: "wrong" })).toBe(401);
  expect(await status(body, { time: Math.floor(Date.now() / 1000) - 600 })).toBe(401);
  expect((await fetch(fake.requestUrl, { method: "POST", body })).status).toBe(401);
  expect(await status(`${body}&more=`.padEnd(1024 * 1024 + 1, "x"))).toBe(413);
  expect(asked).toEqual([]);
  expect(logs[0]).toContain("SLACK_SIGNING_SECRET");
  expect(await status(body)).toBe(200);
});

test("the HTTP listener answers 404 off its path, and Socket Mode has none", async () => {
  const { slack } = await startedSlack({ env: (fake) => fake.httpEnv });
  const server = createServer(slack.route.listener).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  expect((await fetch(`http://127.0.0.1:${server.address().port}/other`)).status).toBe(404);
  const both = await startedSlack({ env: (fake) => ({ ...fake.httpEnv, ...fake.env }) });
  expect(both.slack.route).toBeUndefined();
});
