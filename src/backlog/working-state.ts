import type { FrictionSettings } from "../config/schema.ts";
import { SUMMARY_LIMIT } from "../ledger/entry.ts";
import { clipCodePoints, oneLine } from "../text/clip.ts";
import { inert } from "../text/inert.ts";
import type { Ranked } from "./rank.ts";
import type { Signal } from "./signal.ts";
import type { View } from "./view.ts";

/** Harnesses cut or set aside added context past this length. */
const LONGEST_BLOCK = 10_000;

export const showsWorkingState = (settings: FrictionSettings): boolean =>
  settings.enabled && settings.working_state && settings.working_state_limit > 0;

export const isPressing = ({ severity, count }: Ranked, settings: FrictionSettings): boolean =>
  severity === "major" || count >= settings.working_state_repeat_threshold;

/** The block that puts an agent's worst open friction in front of it; "" if there is none. `under` adds to a signal's line. */
export function workingStateOf(view: View, listed: readonly Signal[], under: (signal: Signal) => string): string {
  if (listed.length === 0) return "";
  let block = "OPEN FRICTION";
  for (const signal of listed) {
    const line = `\n- [${signal.severity}${bucket(signal.count)}] ${asLine(signal.subject.summary)} — ${nextStep(view, signal)}${under(signal)}`;
    if (block.length + line.length > LONGEST_BLOCK) break;
    block += line;
  }
  return block;
}

/** Ledger text as part of one line in a prompt, where a line break would let it pass for ours. */
export const asLine = (text: string): string => clipCodePoints(inert(oneLine(text)), SUMMARY_LIMIT);

/** An exact count would change the prompt, and spoil its cache, with every entry. */
function bucket(count: number): string {
  if (count < 10) return count === 1 ? "" : ` x${count}`;
  return ` x${count < 100 ? 10 : count < 1000 ? 100 : 1000}+`;
}

function nextStep(view: View, signal: Signal): string {
  if (signal.suggest) return `use ${asLine(signal.suggest)}`;
  return signal.tool ? `tool: ${asLine(signal.tool)}` : `resolve_friction id=${view.shortId(signal)} when fixed`;
}
