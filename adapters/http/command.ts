import { z } from "zod";
import type { Dispatcher } from "../../commands/dispatch.ts";
import type { App } from "./app.ts";
import { described } from "./shapes.ts";

const body = z.object({
  text: z.string().describe("What would follow /friction, or a button's command"),
  limit: z.int().min(1).max(500).optional().describe("The size of a page, as --limit"),
});

const reply = z.object({
  outcome: z.enum(["done", "failed", "usage", "unconfirmed"]),
  blocks: z.array(z.looseObject({ type: z.string() })).describe("Plain text, never markup"),
  data: z.unknown().optional().describe("What --json prints"),
});

export function addCommand(app: App, chat: Dispatcher): void {
  const schema = { ...described("Run a /friction command", reply), body };
  app.post("/command", { schema }, ({ body, bearer }) =>
    chat.answer(body.text, bearer.caller, { verbsOnly: true, json: true, limit: body.limit }),
  );
}
