import { existsSync, mkdirSync } from "node:fs";
import { Command, interrupt, MemorySaver, ParentCommand } from "@langchain/langgraph";
import { AIMessage, createAgent, fakeModel, tool, toolRetryMiddleware } from "langchain";
import { expect, test } from "vitest";
import * as z from "zod";
import { frictionMiddleware, frictionTools } from "../../../adapters/langchain/index.ts";
import { memoryLog, openProduct } from "../../support/core.ts";
import { line, makeHome } from "../../support/home.ts";

const define = (name, run) => tool(run, { name, description: name, schema: z.object({ command: z.string() }) });
const THROWN = {
  type: () => new TypeError("no"),
  range: () => new RangeError("no"),
  text: () => "plain text",
  abort: () => new DOMException("stopped", "AbortError"),
  handover: () => new ParentCommand(new Command({ goto: "other" })),
};
const TOOLS = [
  define("task", ({ command }) => Promise.reject(THROWN[command]())),
  define("ask", () => `approved: ${interrupt("May I?")}`),
  define("run_command", () => "ok"),
  define("read_file", () => "ok"),
];

/** Makes one call a turn, resumes if it is paused, and returns all that a caller or the model could see. */
async function run(calls, middleware, tools = TOOLS) {
  const model = fakeModel();
  for (const [n, [name, args]] of calls.entries())
    model.respond(new AIMessage({ content: "", tool_calls: [{ name, args, id: `call-${n}` }] }));
  model.respond(new AIMessage("done"));
  const agent = createAgent({ model, tools, middleware, systemPrompt: "Be brief.", checkpointer: new MemorySaver() });
  const config = { configurable: { thread_id: "thread-1" } };
  const first = await agent.invoke({ messages: "Go" }, config);
  const paused = first.__interrupt__?.map(({ value }) => value);
  const { messages } = paused ? await agent.invoke(new Command({ resume: "yes" }), config) : first;
  const seen = messages.map(({ type, text, status, name }) => [type, text.replace(/\n +at .*/g, ""), status, name]);
  return { outcome: { paused, seen }, prompts: model.calls.map((call) => call.messages[0].text) };
}

function setUp() {
  const [home, log] = [makeHome(), memoryLog()];
  const recorded = () => (existsSync(home.ledger) ? home.entries().map((one) => `${one.severity} ${one.summary}`) : []);
  return { home, log, recorded, options: { agent: "shop", cwd: home.dir, env: home.env, log } };
}

test.each([
  [
    "two types of error",
    [
      ["task", { command: "type" }],
      ["task", { command: "range" }],
    ],
    ["major tool 'task' raised TypeError", "major tool 'task' raised RangeError"],
  ],
  ["thrown text", [["task", { command: "text" }]], ["major tool 'task' raised Error"]],
  ["bad arguments", [["task", { command: 3 }]], ["minor tool 'task' raised InvalidArguments"]],
  ["an interrupt", [["ask", { command: "deploy" }]], []],
  ["a cancellation", [["task", { command: "abort" }]], []],
  ["a hand-over", [["task", { command: "handover" }]], []],
  ["an unknown tool", [["nope", {}]], []],
  [
    "the shell",
    ["cat a", "ls", "git diff"].map((command) => ["run_command", { command }]),
    ["minor used `cat` via run_command — read_file does this"],
  ],
])("the outcome is the same with the middleware: %s", async (_, calls, expected) => {
  const { options, recorded, log } = setUp();
  const { outcome } = await run(calls, [frictionMiddleware(options)]);
  expect(outcome).toEqual((await run(calls, [])).outcome);
  expect(outcome.seen.at(-1)[1]).toBe("done");
  expect([recorded(), log.lines]).toEqual([expected, []]);
});

test("the working state joins the system prompt once there is one", async () => {
  const { options, home } = setUp();
  const { prompts } = await run([["task", { command: "type" }]], [frictionMiddleware(options)]);
  expect(prompts).toEqual([
    "Be brief.",
    "Be brief.\n\nOPEN FRICTION\n- [major] tool 'task' raised TypeError — tool: task",
  ]);
  expect(home.entries()).toMatchObject([{ harness: "langchain", session_id: "thread-1", agent: "shop" }]);
});

test("a ledger that can't be written is logged once and changes nothing", async () => {
  const { options, home, log } = setUp();
  mkdirSync(home.ledger, { recursive: true });
  const calls = [["task", { command: "type" }]];
  expect(await run(calls, [frictionMiddleware(options)])).toEqual(await run(calls, []));
  expect(log.lines).toHaveLength(1);
});

test("a broken config is logged once, and costs neither the outcome nor the entry", async () => {
  const { options, home, log, recorded } = setUp();
  home.configure("friction: [");
  const calls = [["task", { command: "type" }]];
  expect(await run(calls, [frictionMiddleware(options)])).toEqual({
    outcome: (await run(calls, [])).outcome,
    prompts: ["Be brief.", "Be brief.\n\nOPEN FRICTION\n- [major] tool 'task' raised TypeError — tool: task"],
  });
  expect(log.lines).toHaveLength(1);
  expect(recorded()).toEqual(["major tool 'task' raised TypeError"]);
});

test("with rethrow, a middleware further out still sees the error", async () => {
  const { options, recorded } = setUp();
  const retry = toolRetryMiddleware({ maxRetries: 1, initialDelayMs: 0 });
  await run([["task", { command: "type" }]], [retry, frictionMiddleware({ ...options, rethrow: true })]);
  expect(recorded()).toHaveLength(2);
});

test("the tools record, review, resolve and vent", async () => {
  const { options, home } = setUp();
  home.append(line("old trouble"));
  const calls = [
    ["record_friction", { kind: "model", summary: "guessed the path" }],
    ["resolve_friction", { summary: "old trouble" }],
    ["vent", { message: "stuck" }],
    ["friction_review", {}],
  ];
  const { outcome } = await run(calls, [], frictionTools(options));
  expect(outcome.seen.at(-2)[1]).toMatch(/^2 signals\. Entries: harness=1 model=1/);
  expect(frictionTools({ ...options, readOnly: true }).map(({ name }) => name)).toEqual(["friction_review"]);
});

test("it passes on a reply at the start of a run or in its middle, and a hint after a failure, once each", async () => {
  const { home, options } = setUp();
  home.append(line("Which region?", { agent: "shop", session_id: "thread-1" }));
  const { say, view } = await openProduct(home);
  const id = view.shortId(view.signals()[0]);
  await say(`reply ${id} Ireland`);
  await say(`hint ${id} Pass a type. when:"TypeError: no"`);
  const tools = [...TOOLS, define("slow", () => say(`reply ${id} No, Ohio`).then(() => "ok"))];
  const calls = ["slow", "task", "task"].map((name) => [name, { command: "type" }]);
  const { outcome } = await run(calls, [frictionMiddleware(options)], tools);
  expect(outcome.seen.flatMap(([type, text]) => text.match(/⟧.*/g)?.map((said) => type + said) ?? [])).toEqual([
    "human⟧ Reply: Ireland",
    "tool⟧ Reply: No, Ohio",
    "tool⟧ Hint: Pass a type.",
  ]);
});
