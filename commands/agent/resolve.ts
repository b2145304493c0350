import { type Item, itemsOf } from "../../src/backlog/list.ts";
import { matchText, tooWide } from "../../src/backlog/match.ts";
import type { Signal } from "../../src/backlog/signal.ts";
import { isOpen, newStamp, select, triage } from "../../src/backlog/triage.ts";
import type { View } from "../../src/backlog/view.ts";
import type { Core } from "../../src/core.ts";
import { FrictionError } from "../../src/errors.ts";
import { signatureOf } from "../callers.ts";
import { type AgentContext, asCaller, catchUp, problemsOf, viewOf } from "./context.ts";
import { openSignalsOf } from "./own-signals.ts";

export interface ResolveRequest {
  /** One signal with those merged with it, or a theme. It decides if both are given. */
  id?: string;
  /** Every open signal whose summary holds this text. */
  summary?: string;
  reason?: string;
}

export interface Resolved {
  outcome: "resolved" | "failed" | "already-resolved" | "no-match" | "too-wide" | "disabled";
  /** How many entries changed. */
  entries: number;
  /** The worst of those that changed or matched; with no match, of those that are open. */
  signals: Item[];
  total: number;
  /** Why the match is too wide, or which ledgers could not be written. */
  problems: string[];
}

const MOST_LISTED = 20;
const LONGEST_TEXT = 4000;

export async function resolve(context: AgentContext, request: ResolveRequest): Promise<Resolved> {
  const { enabled } = await catchUp(context);
  const view = viewOf(context);
  const answer = async (outcome: Resolved["outcome"], signals: Signal[], problems: string[] = [], entries = 0) => {
    const listed = await itemsOf(view, view.worst(signals, MOST_LISTED));
    return { outcome, entries, signals: listed, total: signals.length, problems };
  };
  if (!enabled) return answer("disabled", []);

  const { signals, objection } = await find(context.core, view, request);
  const open = signals.filter((signal) => signal.open);
  if (signals.length === 0) return answer("no-match", [...openSignalsOf(context)], problemsOf(context));
  if (open.length === 0) return answer("already-resolved", signals);
  const why = objection(open.length);
  if (why) return answer("too-wide", open, [why]);

  const { core, agent } = context;
  const by = signatureOf(asCaller(agent));
  const stamp = newStamp(core.clock(), by, request.reason);
  const result = await triage(core, select(view, open, isOpen), { type: "resolve", stamp });
  if (result.entries === 0 && result.failures.length === 0) return answer("already-resolved", signals);
  const changed = [...result.signals.keys()].flatMap(({ id }) => view.withId(id));
  return answer(result.failures.length > 0 ? "failed" : "resolved", changed, result.failures, result.entries);
}

async function find({ merges, themes }: Core, view: View, { id = "", summary = "" }: ResolveRequest) {
  if (id.length + summary.length > LONGEST_TEXT) throw new FrictionError("The text is over 4,000 characters long.");
  if (id.trim() !== "") {
    const digits = /^\[?(?:id[=:])?(t?[0-9a-f]{4,16})\]?$/i.exec(id.trim())?.[1];
    const [named = [], ...others] = digits ? await themes.named(view, digits) : [];
    const signals = merges.withMerged(view, [named, ...others].flat());
    return { signals, objection: () => (others.length > 0 ? "several ids start like that" : undefined) };
  }
  if (summary.trim() === "") throw new FrictionError("Give a signal's id, or some text from its summary.");
  const { needle, signals } = matchText(view, summary);
  return { signals, objection: (open: number) => tooWide(needle, open) };
}
