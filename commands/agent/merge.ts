import { ANSWERS } from "../../src/answers/answers.ts";
import { sureHints } from "../../src/answers/match.ts";
import { FrictionError } from "../../src/errors.ts";
import { mask } from "../../src/text/secrets.ts";
import * as decide from "../../src/themes/decide.ts";
import { signatureOf } from "../callers.ts";
import { anyId, isThemeId } from "../grammar.ts";
import { signalWithId, themeWithId } from "../target.ts";
import { type AgentContext, asCaller, catchUp, viewOf } from "./context.ts";
import { untoldHints } from "./known.ts";

export interface Merged {
  outcome: "merged" | "kept-apart" | "disabled";
  /** The hints of the theme that it has joined. */
  hints: string[];
}

/** The agent's word on its own signal: that it is the same problem as another of its own or, with null, a new one. */
export async function merge(context: AgentContext, id: string, sameAs: string | null): Promise<Merged> {
  if (!(await catchUp(context)).enabled) return { outcome: "disabled", hints: [] };
  const { core, agent } = context;
  const view = viewOf(context);
  await core.themes.ready();
  const { subject } = signalWithId(view, idIn(id));
  const decider = { by: mask(signatureOf(asCaller(agent))), byAgent: true };
  if (sameAs === null) {
    await decide.split(core, subject, decider);
    return { outcome: "kept-apart", hints: [] };
  }
  const other = idIn(sameAs);
  const members = isThemeId(other) ? themeWithId({ core, view }, other).signals : [signalWithId(view, other)];
  const partner = members.find((signal) => signal.subject !== subject);
  if (!partner) throw new FrictionError("same_as names this very signal. Give another's id, or null if it is new.");
  await decide.merge(core, [subject, partner.subject], decider);
  const signals = core.merges.setOf(subject).map((one) => one.id);
  const matches = sureHints([...core.history.fold(ANSWERS).hints.values()], signals);
  return { outcome: "merged", hints: await untoldHints(context, matches) };
}

function idIn(given: string): string {
  const id = anyId(given.trim().replace(/^\[(.*)\]$/, "$1"));
  if (!id) throw new FrictionError("That is not an id. Use one that record_friction or friction_review gave you.");
  return id;
}
