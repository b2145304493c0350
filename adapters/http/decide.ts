import { z } from "zod";
import { signatureOf } from "../../commands/callers.ts";
import { personNamed } from "../../commands/filters.ts";
import { duration } from "../../commands/grammar.ts";
import { ASSIGNEE_LIMIT, assign } from "../../src/backlog/assignees.ts";
import { addMutes, liftMutes, ruleFor, rulesCovering } from "../../src/backlog/mutes.ts";
import type { Subject } from "../../src/backlog/signal.ts";
import type { Core } from "../../src/core.ts";
import type { App } from "./app.ts";
import { choosing, subjectsChosen } from "./selections.ts";
import { described } from "./shapes.ts";

// Each request is one decision, however many signals it covers, so that one undo takes it back.

const changed = z.object({ ids: z.array(z.string()).describe("The signals that changed") });

const idsOf = ({ backlog }: Core, subjects: Subject[]) => subjects.map(({ id }) => backlog.signals.shortId(id));

export function addMute(app: App, core: Core): void {
  const body = choosing.extend({
    for: z.string().optional().describe("A duration such as 24h; else until it is lifted"),
    muted: z.boolean().default(true).describe("false lifts every mute that covers them"),
  });
  const answer = changed.extend({ texts: z.array(z.string()).describe("The mutes by text that were lifted") });
  const schema = { ...described("Mute or unmute signals, for every agent", answer), body };
  app.post("/mute", { schema }, async ({ body, bearer }) => {
    const span = duration("for", body.for);
    const chosen = await subjectsChosen(core, bearer, body);
    const subjects = body.muted ? chosen : chosen.filter(({ muted }) => muted);
    const rules = body.muted ? subjects.map(ruleFor) : rulesCovering(core.mutes, subjects);
    const by = signatureOf(bearer.caller);
    await (body.muted ? addMutes(core, rules, by, span) : liftMutes(core, rules, by));
    return { ids: idsOf(core, subjects), texts: rules.flatMap(({ type, label }) => (type === "text" ? label : [])) };
  });
}

export function addAssign(app: App, core: Core): void {
  const to = z.string().trim().max(ASSIGNEE_LIMIT).default("me").describe('A name, "me", or "" for nobody');
  const schema = { ...described("Assign signals", changed), body: choosing.extend({ to }) };
  app.post("/assign", { schema }, async ({ body, bearer }) => {
    const subjects = await subjectsChosen(core, bearer, body);
    const { caller } = bearer;
    return { ids: idsOf(core, await assign(core, subjects, personNamed(body.to, caller), signatureOf(caller))) };
  });
}
