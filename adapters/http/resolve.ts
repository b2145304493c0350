import { z } from "zod";
import { signatureOf } from "../../commands/callers.ts";
import { narrowed } from "../../src/backlog/filter.ts";
import type { Occurrence, Signal, Subject } from "../../src/backlog/signal.ts";
import { isOpen, isResolved, newStamp, reopenAs, select, triage } from "../../src/backlog/triage.ts";
import { View } from "../../src/backlog/view.ts";
import type { Core } from "../../src/core.ts";
import { KINDS } from "../../src/ledger/entry.ts";
import { mask } from "../../src/text/secrets.ts";
import type { App } from "./app.ts";
import { Refusal, SEE_LOG } from "./errors.ts";
import { warningsFor } from "./problems.ts";
import { narrowings } from "./query.ts";
import { failure, signalId, warnings } from "./shapes.ts";

const body = z.object({
  summary: z.string().trim().nullish().describe("The whole summary, exactly"),
  kind: z.enum([...KINDS, ""]).nullish(),
  id: signalId.optional(),
  ids: z.array(signalId).optional().describe("Several signals, changed as one action"),
  ...narrowings,
  reason: z.string().nullish(),
  resolved: z.boolean().default(true).describe("false reopens"),
  resolved_at: z.string().min(1).optional().describe("Reopens only what the resolve with this stamp closed"),
});
type Body = z.output<typeof body>;

export const outcome = z.object({
  changed: z.int().describe("Entries"),
  resolved: z.boolean(),
  summary: z.string(),
  kind: z.string(),
  ids: z.array(z.string()).describe("The signals that changed"),
  missing: z.array(z.string()).describe("Those of ids that name no signal"),
  resolved_at: z.string().describe('The stamp of this resolve, for undoing it; else ""'),
  warnings,
});

export function addResolve(app: App, core: Core): void {
  const response = { 200: outcome, 503: outcome.extend(failure.shape), default: failure };
  const schema = { summary: "Resolve or reopen signals", body, response };
  app.post("/resolve", { schema, config: { access: "operator or agent" } }, async ({ body, bearer }, reply) => {
    await core.catchUp();
    const view = narrowed(new View(core.backlog, bearer.caller.scope), body);
    const { signals, missing } = await signalsNamed(core, view, body);
    const { resolved, resolved_at: at } = body;
    const stamp = newStamp(core.clock(), signatureOf(bearer.caller), body.reason ?? "");
    const isUndone = ({ resolution }: Occurrence) => resolution?.at === at;
    const selection = select(view, signals, resolved ? isOpen : at ? isUndone : isResolved);
    const done = resolved
      ? await triage(core, selection, { type: "resolve", stamp })
      : await reopenAs(core, selection, stamp.by, at);

    const only = body.id ? signals[0]?.subject : undefined;
    const answer = {
      changed: done.entries,
      resolved,
      summary: only?.summary ?? mask(body.summary ?? ""),
      kind: only?.kind ?? body.kind ?? "",
      ids: [...done.signals.keys()].map(({ id }) => core.backlog.signals.shortId(id)),
      missing,
      resolved_at: resolved && done.entries > 0 ? stamp.at : "",
      warnings: warningsFor(core, bearer),
    };
    if (done.failures.length === 0) return answer;
    const error = done.failures.join("\n");
    core.log.error(error);
    return reply.code(503).send({ error: bearer.grant ? SEE_LOG : error, ...answer });
  });
}

async function signalsNamed(
  { themes }: Core,
  view: View,
  body: Body,
): Promise<{ signals: Signal[]; missing: string[] }> {
  const { summary, kind, id, ids, resolved, resolved_at } = body;
  if (resolved_at && resolved) throw new Refusal(400, 'resolved_at undoes a resolve, so it needs "resolved": false.');
  const ways = [summary, id, ids].filter(Boolean).length;
  if (ways > 1 || (ways === 0 && !resolved_at)) throw new Refusal(400, "Give exactly one of summary, id and ids.");
  if (summary) {
    return { signals: (kind ? [kind] : KINDS).flatMap((one) => view.named(one, summary) ?? []), missing: [] };
  }
  if (ways === 0) return { signals: view.signals().filter(({ resolution }) => resolution), missing: [] };

  const signals = new Map<Subject, Signal>();
  const missing: string[] = [];
  for (const given of new Set(ids ?? [id as string])) {
    const [named, other] = await themes.named(view, given);
    if (other) throw new Refusal(409, `${given} is the start of several ids. Give more digits.`);
    if (id && !named) throw new Refusal(404, `No signal has the id ${id}.`);
    if (!named) missing.push(given);
    for (const signal of named ?? []) signals.set(signal.subject, signal);
  }
  return { signals: [...signals.values()], missing };
}
