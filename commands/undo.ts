import type { Resolution } from "../src/backlog/signal.ts";
import { reopenAs, restore, select, stillOpen } from "../src/backlog/triage.ts";
import { type Decision, traitsOf } from "../src/history/decisions.ts";
import { RESOLVES } from "../src/history/resolves.ts";
import { heading, type Reply, reply, rows, text } from "../src/reply.ts";
import { mask } from "../src/text/secrets.ts";
import { SECOND } from "../src/text/time.ts";
import { isSignatureOf, signatureOf } from "./callers.ts";
import type { Command, Context } from "./command.ts";
import { triagedReply } from "./outcome.ts";
import { andMore, PAGE_SIZE, plainRow } from "./rows.ts";
import { undoAlong } from "./theme-preview.ts";

export const undo: Command<{ at: string | undefined }> = {
  name: "undo",
  usage: "",
  about: "Takes back your last action",
  right: "triage",
  // The Undo button names its own resolve, which by then may not be the last.
  parse: (words) => (/^(at:\S+)?$/.test(words) ? { at: words.slice("at:".length) || undefined } : undefined),
  async run({ at }, context) {
    const stamps = stampsOfCaller(context);
    const last = at ? (stamps.get(at) ?? goneResolve(at, context)) : lastAction(context, stamps);
    const stamp = last && "at" in last ? stamps.get(last.at) : undefined;
    if (!stamp && last && "type" in last) return takeBack(last, context);
    if (!stamp) {
      const problem = at ? "That resolve has been undone already." : "You have nothing to undo.";
      return reply("failed", [text(problem)], { changed: 0, signals: [] });
    }
    const { view, core, caller } = context;
    const resolved = view.signals().filter(({ resolution }) => resolution);
    const selection = select(
      view,
      resolved,
      ({ resolution }) => resolution?.at === stamp.at && resolution.by === stamp.by,
    );
    const reopened = await reopenAs(core, selection, signatureOf(caller), stamp.at);
    if (reopened.failures.length === 0) await undoAlong(stamp.at, context);
    return undid("resolve", triagedReply("Reopened", reopened, [], context));
  },
};

const undid = (undone: string, answer: Reply): Reply => ({ ...answer, data: { undone, ...(answer.data as object) } });

/** The caller's stamps that entries still bear. */
function stampsOfCaller({ core, caller }: Context): Map<string, Resolution> {
  const all = new Set(core.backlog.occurrences().map(({ resolution }) => resolution));
  return new Map([...all].flatMap((stamp) => (stamp && isSignatureOf(caller, stamp.by) ? [[stamp.at, stamp]] : [])));
}

/** For a resolve whose stamp no entry bears: whether that is because its lines are gone, and not from a reopen. */
function outlivesItsLines({ at, time, signals }: Decision<"resolve">, { history, backlog }: Context["core"]): boolean {
  const resolves = history.fold(RESOLVES);
  return signals.some((id) => {
    const hasOlderEntry = backlog.signals.withFullId(id)?.entries.some((entry) => entry.time <= time);
    return !hasOlderEntry && resolves.get(id)?.some((past) => past.at === at);
  });
}

function goneResolve(at: string, { core, caller }: Context): Decision | undefined {
  return core.history.decisions.findLast(
    (one) => one.type === "resolve" && one.at === at && isSignatureOf(caller, one.by) && outlivesItsLines(one, core),
  );
}

/** The latest that is still in effect. An undo is passed over, so that each one goes further back. */
function lastAction(
  { core, caller, now }: Context,
  stamps: Map<string, Resolution>,
): Decision | Resolution | undefined {
  const own = core.history.decisions.filter(
    (decision) => isSignatureOf(caller, decision.by) && !(decision.type === "resolve" && decision.found),
  );
  const last = own.findLast((decision) => {
    if (traitsOf(decision).isFinal || core.history.isUndone(decision)) return false;
    if (decision.type === "resolve") return stamps.has(decision.at) || outlivesItsLines(decision, core);
    return decision.type !== "reopen" || (!decision.isUndo && stillOpen(core.backlog, decision).length > 0);
  });
  // A stamp that was made without the history has only its date, which is not believed if it lies in the future.
  const recorded = new Set(own.map((decision) => decision.type === "resolve" && decision.at));
  const unrecorded = [...stamps.values()].filter(({ at }) => !recorded.has(at)).sort((a, b) => b.time - a.time);
  return (
    unrecorded.find(({ time }) => time > (last?.time ?? -Infinity) && time < now + SECOND) ?? last ?? unrecorded[0]
  );
}

async function takeBack(decision: Decision, context: Context): Promise<Reply> {
  const { core, view, now } = context;
  const by = mask(signatureOf(context.caller));
  if (decision.type === "reopen")
    return undid("reopen", triagedReply("Resolved", await restore(core, decision, by), [], context));
  await core.history.record([{ type: "undo", undoes: decision.id, time: now, by, signals: [] }]);
  if (decision.type === "resolve") await undoAlong(decision.at, context);
  const signals = decision.signals.flatMap((id) => view.withId(id));
  const texts = "rules" in decision ? decision.rules.filter(({ type }) => type === "text") : [];
  return reply(
    "done",
    [
      heading(`Undid your ${decision.type}`),
      decision.type === "resolve" && text("Its entries have since left their ledger, so none was reopened."),
      rows(texts.map(({ label }) => ({ title: `Any summary with “${label}”`, notes: [] }))),
      rows(signals.slice(0, PAGE_SIZE).map((signal) => plainRow(signal, context))),
      andMore(signals.length - PAGE_SIZE),
    ],
    {
      undone: decision.type,
      changed: 0,
      signals: signals.map((signal) => ({ id: view.shortId(signal), summary: signal.subject.summary })),
    },
  );
}
