import { z } from "zod";
import { isSignatureOf } from "../../commands/callers.ts";
import { hold, pendingFor } from "../../commands/pending.ts";
import { filterSignals } from "../../src/backlog/filter.ts";
import type { Occurrence, Signal } from "../../src/backlog/signal.ts";
import { counted } from "../../src/backlog/tally.ts";
import { entriesIn, latestResolved, type Selection, selectionOf } from "../../src/backlog/triage.ts";
import { View } from "../../src/backlog/view.ts";
import type { Core } from "../../src/core.ts";
import type { App } from "./app.ts";
import type { Bearer } from "./auth.ts";
import { Refusal } from "./errors.ts";
import { askerOf, filterOf, filters, is } from "./query.ts";
import { failure, signalId } from "./shapes.ts";

const ids = z.array(signalId);

/** The ways in which a request names several signals. */
export const choosing = z.object({
  ids: ids.optional().describe("Several signals or themes, changed as one action"),
  selection: z
    .string()
    .regex(/^[0-9a-f]{24}$/, "expected what POST /selections returned")
    .optional()
    .describe("From POST /selections"),
  except: ids.default([]).describe("Signals to leave out"),
});
type Choosing = z.output<typeof choosing>;

const body = filters.extend({
  is,
  resolved: z.boolean().optional().describe("true includes what is resolved"),
  ids: ids.optional().describe("Only these signals or themes"),
  except: choosing.shape.except,
});

export const selected = z.object({
  selection: z.string().describe("Good for a day, and for this caller alone"),
  signals: z.int(),
  entries: z.int().describe("Those that a resolve would change, and those that a reopen would"),
  open: z.array(z.string()).describe("The ids of its open signals"),
  resolved: z.array(z.string()),
});

export function addSelections(app: App, core: Core): void {
  const summary = "Keep the entries that a filter shows now, to change exactly those later";
  const schema = { summary, body, response: { 200: selected, default: failure } };
  app.post("/selections", { schema }, async ({ body, bearer }) => {
    await core.catchUp();
    const [view, asker] = [new View(core.backlog), askerOf(core, bearer)];
    const signals = (await filterSignals(view, await filterOf(body, asker))).filter(isKept(view, body));
    const [open, resolved] = [signals.filter(({ open }) => open), signals.filter(({ open }) => !open)];
    const toResolve = open.flatMap(counted);
    const toReopen = resolved.flatMap((signal) => latestResolved([signal]));
    const held = await hold({ command: "", previewed: selectionOf(toResolve), resolved: selectionOf(toReopen) }, asker);
    return {
      selection: held,
      signals: signals.length,
      entries: toResolve.length + toReopen.length,
      open: open.map((signal) => view.shortId(signal)),
      resolved: resolved.map((signal) => view.shortId(signal)),
    };
  });
}

export function isKept(view: View, { except }: Pick<Choosing, "except">) {
  const leftOut = new Set(except.flatMap((id) => view.withId(id)).map(({ subject }) => subject));
  return ({ subject }: Signal | Occurrence) => !leftOut.has(subject);
}

/** What is left of a selection's entries: those that were open when it was made, and those that were resolved. */
export async function entriesSelected(core: Core, { caller }: Bearer, given: Choosing) {
  const held = await pendingFor(core.state, given.selection as string, core.clock());
  if (!held?.resolved || !isSignatureOf(caller, held.offeredTo)) {
    throw new Refusal(410, "That selection is unknown or has expired, so nothing changed. Select again.");
  }
  const kept = isKept(new View(core.backlog), given);
  const left = (selection: Selection = []) => entriesIn(core.backlog, selection).filter(kept);
  return { open: left(held.previewed), resolved: left(held.resolved) };
}

/** The signals with these ids or in these themes, and the ids that name nothing. */
export async function signalsWithIds({ themes }: Core, view: View, ids: readonly string[]) {
  const signals = new Map<Signal["subject"], Signal>();
  const missing: string[] = [];
  for (const given of new Set(ids)) {
    const [named, other] = await themes.named(view, given);
    if (other) throw new Refusal(409, `${given} is the start of several ids. Give more digits.`);
    if (!named) missing.push(given);
    for (const signal of named ?? []) signals.set(signal.subject, signal);
  }
  return { signals: [...signals.values()], missing };
}

/** For a change to whole signals. */
export async function subjectsChosen(core: Core, bearer: Bearer, given: Choosing) {
  if (!given.ids === !given.selection) throw new Refusal(400, "Give exactly one of ids and selection.");
  await core.catchUp();
  const view = new View(core.backlog);
  const chosen = given.ids
    ? (await signalsWithIds(core, view, given.ids)).signals.filter(isKept(view, given))
    : Object.values(await entriesSelected(core, bearer, given)).flat();
  return [...new Set(chosen.map(({ subject }) => subject))];
}
