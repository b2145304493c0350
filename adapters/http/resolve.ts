import { z } from "zod";
import { signatureOf } from "../../commands/callers.ts";
import { resolveAs } from "../../src/answers/decide.ts";
import { narrowed } from "../../src/backlog/filter.ts";
import type { Occurrence, Signal, Subject } from "../../src/backlog/signal.ts";
import { isOpen, isResolved, latestResolved, newStamp, reopenAs, selectionOf } from "../../src/backlog/triage.ts";
import { View } from "../../src/backlog/view.ts";
import type { Core } from "../../src/core.ts";
import { KINDS } from "../../src/ledger/entry.ts";
import { mask } from "../../src/text/secrets.ts";
import type { App } from "./app.ts";
import type { Bearer } from "./auth.ts";
import { Refusal, SEE_LOG } from "./errors.ts";
import { warningsFor } from "./problems.ts";
import { narrowings } from "./query.ts";
import { choosing, entriesSelected, isKept, signalsWithIds } from "./selections.ts";
import { failure, signalId, warnings } from "./shapes.ts";

const body = z.object({
  summary: z.string().trim().nullish().describe("The whole summary, exactly"),
  kind: z.enum([...KINDS, ""]).nullish(),
  id: signalId.optional(),
  ...choosing.shape,
  ...narrowings,
  reason: z.string().nullish(),
  resolved: z
    .boolean()
    .default(true)
    .describe("false reopens: all of a summary's entries, else those of the latest resolve"),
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
    const { entries, missing, only } = await entriesNamed(core, view, bearer, body);
    const { resolved, resolved_at: at } = body;
    const stamp = newStamp(core.clock(), signatureOf(bearer.caller), body.reason ?? "");
    const selection = selectionOf(entries);
    const done = resolved
      ? await resolveAs(core, selection, stamp, bearer.caller.agent === undefined)
      : await reopenAs(core, selection, stamp.by, at);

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

async function entriesNamed(
  core: Core,
  view: View,
  bearer: Bearer,
  body: Body,
): Promise<{ entries: Occurrence[]; missing: string[]; only?: Subject }> {
  const { summary, kind, id, ids, selection, resolved, resolved_at: at } = body;
  if (at && resolved) throw new Refusal(400, 'resolved_at undoes a resolve, so it needs "resolved": false.');
  const ways = [summary, id, ids, selection].filter(Boolean).length;
  if (ways > 1 || (ways === 0 && !at)) throw new Refusal(400, "Give exactly one of summary, id, ids and selection.");
  if (selection) {
    const held = await entriesSelected(core, bearer, body);
    const chosen = resolved ? held.open : held.resolved;
    const inView = new Set(view.of(new Set(chosen.map(({ subject }) => subject))).flatMap(({ entries }) => entries));
    return { entries: chosen.filter((entry) => inView.has(entry)), missing: [] };
  }

  const { signals, missing } = summary
    ? { signals: (kind ? [kind] : KINDS).flatMap((one) => view.named(one, summary) ?? []), missing: [] }
    : ways === 0
      ? { signals: view.signals(), missing: [] }
      : await signalsWithIds(core, view, ids ?? [id as string]);
  if (id && missing.length > 0) throw new Refusal(404, `No signal has the id ${id}.`);
  const entriesOf = (signal: Signal) => {
    if (resolved) return signal.entries.filter(isOpen);
    if (at) return signal.entries.filter(({ resolution }) => resolution?.at === at);
    return summary ? signal.entries.filter(isResolved) : latestResolved([signal]);
  };
  const entries = signals.filter(isKept(view, body)).flatMap(entriesOf);
  return { entries, missing, only: id ? signals[0]?.subject : undefined };
}
