import { z } from "zod";
import type { Dispatcher } from "../../commands/dispatch.ts";
import { filledIn } from "../../src/reply.ts";
import type { App } from "./app.ts";
import type { Bearer } from "./auth.ts";
import { Refusal } from "./errors.ts";
import { described } from "./shapes.ts";

const id = z
  .string()
  .regex(/^t?[0-9a-f]{4,16}$/i)
  .describe("A signal's or a theme's");
const text = z.string().trim().min(1);
const rate = z.object({ reports: z.int(), days: z.number(), per_day: z.number() });
const written = z.object({ text: z.string(), by: z.string(), at: z.string() });
const reply = written.extend({
  agents: z.array(z.string()),
  status: z.string().describe('"waiting", then "delivered"'),
});
const hint = written.extend({
  id: z.string(),
  signal_id: z.string(),
  label: z.string().describe("Its theme's"),
  when: z.string(),
  shown: z.int(),
  rates: z.object({ before: rate, since: rate }).optional(),
});

/** The verbs for answering agents, with JSON in place of their words. They need the operator's token. */
export function addAnswers(app: App, chat: Dispatcher): void {
  async function run(command: string, { caller }: Bearer): Promise<never> {
    const { data, isNotFound } = await chat.answer(command, caller, { verbsOnly: true, json: true });
    const { error } = data as { error?: string };
    if (error) throw new Refusal(isNotFound ? 404 : 400, error);
    return data as never;
  }

  const replying = { ...described("Reply to the agents that reported a signal", reply), body: z.object({ id, text }) };
  app.post("/reply", { schema: replying }, ({ body, bearer }) => run(`reply id:${body.id} ${body.text}`, bearer));

  const hinting = {
    ...described("Give a theme a hint", hint),
    body: z.object({ id, text, when: z.string().optional() }),
  };
  app.post("/hint", { schema: hinting }, ({ body: { id, text, when }, bearer }) =>
    run(filledIn(`hint id:${id}`, text, { when }), bearer),
  );

  const removing = {
    ...described("Remove a theme's hint", z.object({ removed: z.array(hint) })),
    body: z.object({ id }),
  };
  app.post("/unhint", { schema: removing }, ({ body, bearer }) => run(`unhint id:${body.id}`, bearer));

  const listing = described("List the hints", z.object({ items: z.array(hint), total: z.int() }));
  app.get("/hints", { schema: listing }, ({ bearer }) => run("hints", bearer));
}
