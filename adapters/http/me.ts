import { z } from "zod";
import { signatureOf } from "../../commands/callers.ts";
import { newSince } from "../../commands/looks.ts";
import { countNew } from "../../src/backlog/new-signals.ts";
import type { Core } from "../../src/core.ts";
import { formatTime } from "../../src/text/time.ts";
import type { App } from "./app.ts";
import { described, failure } from "./shapes.ts";

const me = z.object({
  name: z.string(),
  kind: z.enum(["operator", "agent", "push"]),
  signature: z.string().describe("What stamps and the history record"),
});

const look = z.object({
  new: z.int().describe("Open signals first seen since the look before; 0 on the first"),
  since: z.string().describe('When that was, or ""'),
});

export function addMe(app: App, core: Core): void {
  const schema = described("Whose token this is", me);
  app.get("/me", { schema, config: { access: "operator or agent" } }, async ({ bearer: { caller, grant } }) => ({
    name: caller.name,
    kind: grant?.kind ?? ("operator" as const),
    signature: signatureOf(caller),
  }));

  const summary = "Note a look at the backlog, which is=new goes by. Those within an hour are one look";
  app.post("/look", { schema: { summary, response: { 200: look, default: failure } } }, async ({ bearer }) => {
    await core.catchUpBriefly();
    const since = await newSince(core, bearer.caller);
    return { new: countNew(core.backlog, since), since: formatTime(since) };
  });
}
