import { z } from "zod";
import { signatureOf } from "../../commands/callers.ts";
import { ingest } from "../../src/backlog/ingest.ts";
import type { Scope } from "../../src/backlog/view.ts";
import { settingsFor } from "../../src/config/defaults.ts";
import type { Core } from "../../src/core.ts";
import type { App } from "./app.ts";
import { elementsOf } from "./body.ts";
import { Refusal } from "./errors.ts";
import { described } from "./shapes.ts";

// The ledger's own parser judges each element, so that the API takes exactly what a ledger may hold.
const body = z.unknown().meta({
  description: "A friction line (with summary) or a vent line (with message), or an array of them",
  oneOf: [{ type: "object" }, { type: "array", items: { type: "object" } }],
});

export function addEntries(app: App, core: Core): void {
  const schema = { ...described("Add entries", z.object({ added: z.int() })), body };
  app.post("/entries", { schema, config: { access: "operator or agent" } }, async ({ json, bearer }) => {
    const { grant, caller } = bearer;
    if (json === "") throw new Refusal(400, "The body is empty. Send an entry as JSON, or an array of them.");
    if (grant?.kind === "agent" && !settingsFor(core.settings, grant.name).enabled) {
      throw new Refusal(403, "Recording is switched off for this agent by the setting enabled: false.");
    }
    const sender = grant && {
      kind: grant.kind,
      name: grant.name,
      scope: caller.scope as Scope,
      signature: signatureOf(caller),
    };
    return { added: await ingest(core, elementsOf(json), sender) };
  });
}
